#include "base/engine.h"

#if defined(CB_WASM)
#define REAL_BITS 32
#define ENGINE cb_float_wasm
#define ENGINE_SIMD CLOSEBY_SIMD_WASM

#include "base/real.h"
#include "simd/wasm.h"
#include "engines/engine.h"
#endif
