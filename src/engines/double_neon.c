#include "base/engine.h"

#if defined(CB_ARM)
#define REAL_BITS 64
#define ENGINE cb_double_neon
#define ENGINE_SIMD CLOSEBY_SIMD_NEON

#include "base/real.h"
#include "simd/neon.h"
#include "engines/engine.h"
#endif
