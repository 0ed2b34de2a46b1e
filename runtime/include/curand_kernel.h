// cuRAND's device API. It needs no library.
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include <unwarp/api/hide_macros.h>

#include <curand.h>
#include <unwarp/curand/distributions.h>

#include <unwarp/api/restore_macros.h>

#endif
