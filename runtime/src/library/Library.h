// What the math libraries share.
#pragma once

#include "host/Status.h"
#include "library/Operands.h"

#include <library_types.h>
#include <unwarp/parallel/loop.h>

#include <cstdio>
#include <cstdlib>
#include <new>

namespace unwarp {

/// Puts a library's work on a stream, and leaves the runtime's last error alone.
template <class Task> bool submit(const char *Library, cudaStream_t Stream, Task Work) {
  KeepLastError Keep;
  return cudaSuccess == enqueue(
                            Stream,
                            [Library, Work = std::move(Work)]() mutable {
                              try {
                                Work();
                              } catch (const std::bad_alloc &) {
                                // The call may have returned long ago, and nothing else could
                                // report that it did not work.
                                std::fprintf(stderr, "unwarp: %s ran out of memory\n", Library);
                                std::abort();
                              }
                            },
                            Library);
}

inline bool versionPart(libraryPropertyType Part, const int (&Version)[3], int *Value) {
  if (!Value || Part < MAJOR_VERSION || Part > PATCH_LEVEL)
    return false;
  *Value = Version[Part];
  return true;
}

} // namespace unwarp
