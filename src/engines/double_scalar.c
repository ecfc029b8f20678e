#include "base/engine.h"

#define REAL_BITS 64
#define ENGINE cb_double_scalar
#define ENGINE_SIMD CLOSEBY_SIMD_SCALAR

#include "base/real.h"
#include "simd/scalar.h"
#include "engines/engine.h"
