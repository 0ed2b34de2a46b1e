// Cooperative groups: blocks, grids, tiles and the lanes that are active.
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_

#if defined(__cplusplus) && defined(__CUDACC__)
#include <unwarp/libcu/implied.h>
#include <unwarp/threads/groups.h>
#include <unwarp/threads/tiles.h>
#endif

#endif
