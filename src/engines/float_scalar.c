#include "base/engine.h"

#define REAL_BITS 32
#define ENGINE cb_float_scalar
#define ENGINE_SIMD CLOSEBY_SIMD_SCALAR

#include "base/real.h"
#include "simd/scalar.h"
#include "engines/engine.h"
