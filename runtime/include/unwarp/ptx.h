// What translated inline PTX calls. The translator includes this where a file needs it.
#ifndef UNWARP_PTX_H
#define UNWARP_PTX_H

#include <cuda_runtime.h>
#include <unwarp/marks.h>
#include <unwarp/matrix.h>
#include <unwarp/ptx/arithmetic.h>
#include <unwarp/ptx/registers.h>
#include <unwarp/ptx/warp.h>
#include <unwarp/shared.h>
#include <unwarp/threads/mbarrier.h>

#endif
