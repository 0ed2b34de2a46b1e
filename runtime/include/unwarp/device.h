// The device functions through which threads meet: barriers, fences, warp functions and atomics.
#ifndef UNWARP_DEVICE_H
#define UNWARP_DEVICE_H

#include <unwarp/threads/atomics.h>
#include <unwarp/threads/block.h>
#include <unwarp/threads/cluster.h>
#include <unwarp/threads/scoped_atomics.h>
#include <unwarp/threads/warp.h>

#endif
