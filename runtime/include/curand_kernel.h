// cuRAND's device API. It needs no library.
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include <curand.h>
#include <unwarp/curand/distributions.h>

#endif
