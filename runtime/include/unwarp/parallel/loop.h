// The parallel loop under the libraries' algorithms.
#ifndef UNWARP_PARALLEL_LOOP_H
#define UNWARP_PARALLEL_LOOP_H

#include <device_launch_parameters.h>
#include <unwarp/enqueue.h>
#include <unwarp/float_mode.h>
#include <unwarp/launch.h>
#include <unwarp/marks.h>
#include <unwarp/workers.h>

namespace unwarp::parallel {

using Index = int64_t;

// Marks the calling thread as doing a library's work, in which it must not wait for the device.
class WorkScope {
public:
  WorkScope() { ++LibraryWorkDepth; }
  WorkScope(const WorkScope &) = delete;
  WorkScope &operator=(const WorkScope &) = delete;
  ~WorkScope() { --LibraryWorkDepth; }

private:
  DeviceFloatMode Arithmetic;
};

// The stream that a null handle means in this file.
static inline cudaStream_t resolve(cudaStream_t Stream) {
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
  return Stream ? Stream : cudaStreamPerThread;
#else
  return Stream;
#endif
}

// Calls Body(First, Last) over pieces of [0, Count).
template <class Function> void forRanges(Index Count, Index Grain, Function Body) {
  if (Count <= 0)
    return;
  auto Piece = [&](Index First, Index Last) {
    enterPiece(First, Count);
    marks::beginItem(First);
    WorkScope Scope;
    Body(First, Last);
  };
  const auto Run = [](void *Context, uint64_t First, uint64_t Last) {
    (*static_cast<decltype(Piece) *>(Context))(static_cast<Index>(First), static_cast<Index>(Last));
  };
  marks::beginParallelLoop(Count);
  if (Count <= Grain || insideKernel())
    Piece(0, Count);
  else
    parallelFor(Count, Grain, Run, &Piece);
  marks::endParallelLoop();
}

template <class Function> void forEach(Index Count, Index Grain, Function Body) {
  forRanges(Count, Grain, [&](Index First, Index Last) {
    // A copy cannot alias what it writes, which lets the loop vectorize.
    Function Own = Body;
    for (Index I = First; I < Last; ++I) {
      marks::beginItem(I);
      Own(I);
    }
  });
}

// For items of unknown cost, a few of which may be worth a core each.
template <class Function> void forEach(Index Count, Function Body) {
  forEach(Count, Count / 256 + 1, Body);
}

// Work is cut at fixed places, so that rounding does not depend on the number of workers.
struct Tiles {
  Index Items, Size = 8192;

  Index count() const { return (Items + Size - 1) / Size; }

  // Calls Body(Tile, First, Last).
  template <class Function> void each(Function Body) const {
    forEach(count(), 1, [&](Index Tile) {
      Body(Tile, Tile * Size, (Tile + 1) * Size < Items ? (Tile + 1) * Size : Items);
    });
  }
};

} // namespace unwarp::parallel

#endif
