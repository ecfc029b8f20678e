#include "base/engine.h"

#if defined(CB_X86)
#define REAL_BITS 64
#define ENGINE cb_double_avx512
#define ENGINE_SIMD CLOSEBY_SIMD_AVX512

#include "base/real.h"

#include <immintrin.h>

BEGIN_TARGET(AVX512_FEATURES)
#include "simd/avx512.h"
#include "engines/engine.h"
END_TARGET
#endif
