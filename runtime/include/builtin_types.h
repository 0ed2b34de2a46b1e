/* All of the CUDA runtime's types. */
#ifndef UNWARP_BUILTIN_TYPES_H
#define UNWARP_BUILTIN_TYPES_H

#include <driver_types.h>
#include <surface_types.h>
#include <vector_types.h>

#endif
