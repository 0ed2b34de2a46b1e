// A vector in device memory.
#ifndef UNWARP_THRUST_DEVICE_VECTOR_H
#define UNWARP_THRUST_DEVICE_VECTOR_H

#include <unwarp/thrust/vector.h>

#include <thrust/device_allocator.h>
#include <thrust/host_vector.h>

THRUST_NAMESPACE_BEGIN
UNWARP_THRUST_VECTOR(device_vector, device_allocator<T>)
THRUST_NAMESPACE_END

#endif
