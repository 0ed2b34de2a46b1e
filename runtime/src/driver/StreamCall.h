// A call on a stream that the program created needs no current context: the stream has one.
#pragma once

#include "driver/Call.h"

namespace unwarp {

inline bool isCreatedStream(CUstream Stream) {
  return Stream && Stream != cudaStreamLegacy && Stream != cudaStreamPerThread;
}

template <class Other> bool isCreatedStream(const Other &) { return false; }

/// `Body` is the call, and a stream may be among its `Arguments`.
template <class Function, class... Passed> CUresult onStream(Function Body, Passed... Arguments) {
  return !ThisThread.Current && (... || isCreatedStream(Arguments)) ? anyContext(Body)
                                                                    : inContext(Body);
}

} // namespace unwarp
