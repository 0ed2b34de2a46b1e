/* Makers for the small structs of driver_types.h. */
#ifndef __DRIVER_FUNCTIONS_H__
#define __DRIVER_FUNCTIONS_H__

#include <unwarp/api/enter.h>

#include <driver_types.h>

static __inline__ struct cudaPitchedPtr make_cudaPitchedPtr(void *Pointer, size_t Pitch,
                                                            size_t Columns, size_t Rows) {
  struct cudaPitchedPtr Result = {Pointer, Pitch, Columns, Rows};
  return Result;
}

static __inline__ struct cudaPos make_cudaPos(size_t Column, size_t Row, size_t Slice) {
  struct cudaPos Result = {Column, Row, Slice};
  return Result;
}

static __inline__ struct cudaExtent make_cudaExtent(size_t Columns, size_t Rows, size_t Slices) {
  struct cudaExtent Result = {Columns, Rows, Slices};
  return Result;
}

#include <unwarp/api/leave.h>

#endif
