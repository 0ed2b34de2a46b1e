// Cooperative groups: blocks, grids, tiles and the lanes that are active.
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_

#if defined(__cplusplus) && defined(__CUDACC__)
// Programs count on this header to declare these.
#include <cassert>
#include <cfloat>
#include <chrono>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>

#include <unwarp/threads/groups.h>
#include <unwarp/threads/tiles.h>
#endif

#endif
