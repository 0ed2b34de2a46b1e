// Copies to and from arrays, as copies of the memory behind them.
#include "host/Arrays.h"
#include "host/Status.h"

#include <cuda_runtime_api.h>

using namespace unwarp;

namespace {

enum class Role { Source, Target };

/// A place in an array's first slice.
struct Place {
  char *Address = nullptr;
  size_t Pitch = 0;
  /// From here to the end of the row, and to the end of the slice.
  size_t RowBytes = 0, Rows = 0, Bytes = 0;

  cudaError_t find(cudaArray_const_t Array, size_t X, size_t Y, cudaMemcpyKind Kind, Role As) {
    UNWARP_TRY(enter());
    const cudaMemcpyKind WithHost =
        As == Role::Target ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
    UNWARP_TRY(
        require(Kind == WithHost || Kind == cudaMemcpyDeviceToDevice || Kind == cudaMemcpyDefault,
                cudaErrorInvalidMemcpyDirection));
    const std::optional<ArrayLayout> Layout = arrayLayout(Array);
    if (!Layout)
      return fail(cudaErrorInvalidResourceHandle);
    UNWARP_TRY(require(X <= Layout->Pitch && Y < Layout->Height));
    Pitch = Layout->Pitch;
    Address = Layout->Base + Y * Pitch + X;
    RowBytes = Pitch - X;
    Rows = Layout->Height - Y;
    Bytes = Rows * Pitch - X;
    return cudaSuccess;
  }

  cudaError_t findRectangle(cudaArray_const_t Array, size_t X, size_t Y, size_t Width,
                            size_t Height, cudaMemcpyKind Kind, Role As) {
    UNWARP_TRY(find(Array, X, Y, Kind, As));
    return require(Width <= RowBytes && Height <= Rows);
  }

  /// A run goes on from the end of one row to the start of the next.
  cudaError_t findRun(cudaArray_const_t Array, size_t X, size_t Y, size_t Length,
                      cudaMemcpyKind Kind, Role As) {
    UNWARP_TRY(find(Array, X, Y, Kind, As));
    return require(Length <= Bytes);
  }
};

} // namespace

cudaError_t cudaMemcpy2DToArray(cudaArray_t To, size_t X, size_t Y, const void *From, size_t Pitch,
                                size_t Width, size_t Height, cudaMemcpyKind Kind) {
  Place Target;
  UNWARP_TRY(Target.findRectangle(To, X, Y, Width, Height, Kind, Role::Target));
  return cudaMemcpy2D(Target.Address, Target.Pitch, From, Pitch, Width, Height, Kind);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t To, size_t X, size_t Y, const void *From,
                                     size_t Pitch, size_t Width, size_t Height, cudaMemcpyKind Kind,
                                     cudaStream_t Stream) {
  Place Target;
  UNWARP_TRY(Target.findRectangle(To, X, Y, Width, Height, Kind, Role::Target));
  return cudaMemcpy2DAsync(Target.Address, Target.Pitch, From, Pitch, Width, Height, Kind, Stream);
}

cudaError_t cudaMemcpy2DFromArray(void *To, size_t Pitch, cudaArray_const_t From, size_t X,
                                  size_t Y, size_t Width, size_t Height, cudaMemcpyKind Kind) {
  Place Source;
  UNWARP_TRY(Source.findRectangle(From, X, Y, Width, Height, Kind, Role::Source));
  return cudaMemcpy2D(To, Pitch, Source.Address, Source.Pitch, Width, Height, Kind);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *To, size_t Pitch, cudaArray_const_t From, size_t X,
                                       size_t Y, size_t Width, size_t Height, cudaMemcpyKind Kind,
                                       cudaStream_t Stream) {
  Place Source;
  UNWARP_TRY(Source.findRectangle(From, X, Y, Width, Height, Kind, Role::Source));
  return cudaMemcpy2DAsync(To, Pitch, Source.Address, Source.Pitch, Width, Height, Kind, Stream);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t To, size_t ToX, size_t ToY, cudaArray_const_t From,
                                     size_t FromX, size_t FromY, size_t Width, size_t Height,
                                     cudaMemcpyKind Kind) {
  Place Source;
  UNWARP_TRY(Source.findRectangle(From, FromX, FromY, Width, Height, Kind, Role::Source));
  return cudaMemcpy2DToArray(To, ToX, ToY, Source.Address, Source.Pitch, Width, Height, Kind);
}

cudaError_t cudaMemcpyToArray(cudaArray_t To, size_t X, size_t Y, const void *From, size_t Bytes,
                              cudaMemcpyKind Kind) {
  Place Target;
  UNWARP_TRY(Target.findRun(To, X, Y, Bytes, Kind, Role::Target));
  return cudaMemcpy(Target.Address, From, Bytes, Kind);
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t To, size_t X, size_t Y, const void *From,
                                   size_t Bytes, cudaMemcpyKind Kind, cudaStream_t Stream) {
  Place Target;
  UNWARP_TRY(Target.findRun(To, X, Y, Bytes, Kind, Role::Target));
  return cudaMemcpyAsync(Target.Address, From, Bytes, Kind, Stream);
}

cudaError_t cudaMemcpyFromArray(void *To, cudaArray_const_t From, size_t X, size_t Y, size_t Bytes,
                                cudaMemcpyKind Kind) {
  Place Source;
  UNWARP_TRY(Source.findRun(From, X, Y, Bytes, Kind, Role::Source));
  return cudaMemcpy(To, Source.Address, Bytes, Kind);
}

cudaError_t cudaMemcpyFromArrayAsync(void *To, cudaArray_const_t From, size_t X, size_t Y,
                                     size_t Bytes, cudaMemcpyKind Kind, cudaStream_t Stream) {
  Place Source;
  UNWARP_TRY(Source.findRun(From, X, Y, Bytes, Kind, Role::Source));
  return cudaMemcpyAsync(To, Source.Address, Bytes, Kind, Stream);
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t To, size_t ToX, size_t ToY, cudaArray_const_t From,
                                   size_t FromX, size_t FromY, size_t Bytes, cudaMemcpyKind Kind) {
  Place Source;
  UNWARP_TRY(Source.findRun(From, FromX, FromY, Bytes, Kind, Role::Source));
  return cudaMemcpyToArray(To, ToX, ToY, Source.Address, Bytes, Kind);
}
