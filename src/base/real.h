// The `real` type. Define REAL_BITS as 32 or 64 first.
#include "base/compiler.h"

#include <float.h>
#include <math.h>

#if REAL_BITS == 32
typedef float real;
typedef uint32_t real_bits;
#define REAL_MAX FLT_MAX
#define REAL_EPSILON FLT_EPSILON
#define REAL_SMALLEST FLT_MIN
#define REAL_MAX_CELL 0x1p30f
/// Gaps below this may vanish when they are squared.
#define REAL_TINY 0x1p-62f
#define real_sqrt sqrtf
#define real_abs fabsf
#else
typedef double real;
typedef uint64_t real_bits;
#define REAL_MAX DBL_MAX
#define REAL_EPSILON DBL_EPSILON
#define REAL_SMALLEST DBL_MIN
#define REAL_MAX_CELL 0x1p50
#define REAL_TINY 0x1p-510
#define real_sqrt sqrt
#define real_abs fabs
#endif

#define REAL_INFINITY ((real)INFINITY)

/// For |value| below 2^62.
KERNEL int64_t real_floor(real value)
{
    return REAL_BITS == 32 ? (int64_t)floorf((float)value) : (int64_t)floor(value);
}
