// cuRAND's device API. It needs no library.
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include <unwarp/api/enter.h>

#include <curand.h>
#include <device_launch_parameters.h>
#include <string.h>
#include <unwarp/curand/poisson.h>

#include <unwarp/api/leave.h>

#endif
