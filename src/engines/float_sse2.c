#include "base/engine.h"

#if defined(CB_X86)
#define REAL_BITS 32
#define ENGINE cb_float_sse2
#define ENGINE_SIMD CLOSEBY_SIMD_SSE2

#include "base/real.h"
#include "simd/sse2.h"
#include "engines/engine.h"
#endif
