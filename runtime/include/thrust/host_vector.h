// A vector in host memory.
#ifndef UNWARP_THRUST_HOST_VECTOR_H
#define UNWARP_THRUST_HOST_VECTOR_H

#include <unwarp/thrust/vector.h>

#include <memory>

THRUST_NAMESPACE_BEGIN
UNWARP_THRUST_VECTOR(host_vector, std::allocator<T>)
THRUST_NAMESPACE_END

#endif
