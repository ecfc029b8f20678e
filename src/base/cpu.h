// Which instruction sets this CPU and its operating system can run.
#ifndef CLOSEBY_BASE_CPU_H
#define CLOSEBY_BASE_CPU_H

#include "closeby.h"

/// The last usable set in closeby_simd's list that is no later than `cap`.
/// CLOSEBY_SIMD_BEST is no cap.
closeby_simd cb_best_simd(closeby_simd cap);

#endif
