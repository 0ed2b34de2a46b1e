// What generated vector code calls, on every instruction set.
#ifndef UNWARP_SIMD_OPERATIONS_H
#define UNWARP_SIMD_OPERATIONS_H

#include <unwarp/simd/arithmetic.h>
#include <unwarp/simd/memory.h>
#include <unwarp/simd/nearby.h>
#include <unwarp/simd/rows.h>
#include <unwarp/simd/sums.h>
#include <unwarp/simd/tiles.h>

#endif
