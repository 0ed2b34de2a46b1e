// The memory of allocation nodes. Its address is fixed when the node is made; it is live from a
// launch of that node until a free, and exists as long as it is live or a graph names it.
#pragma once

#include "host/Scheduler.h"

namespace unwarp {

class GraphMemory : public std::enable_shared_from_this<GraphMemory> {
public:
  static cudaError_t create(int Device, size_t Size, std::shared_ptr<GraphMemory> &Made);
  static std::shared_ptr<GraphMemory> find(const void *Base);

  GraphMemory(int Device, char *Base, size_t Size) : Device(Device), Base(Base), Size(Size) {}
  GraphMemory(const GraphMemory &) = delete;
  GraphMemory &operator=(const GraphMemory &) = delete;
  ~GraphMemory();

  bool isLive() const;
  /// Returns whether it was live before.
  bool setLive(bool Live);

  const int Device;
  char *const Base;
  const size_t Size;
  /// Whether the graph that allocates it has a node that frees it, and whether another has.
  bool FreedByOwner = false, FreedByOther = false;

private:
  std::shared_ptr<GraphMemory> WhileLive;
};

/// Frees it after the work in `After`, or at once if that is null. False unless it was live.
bool freeGraphMemory(void *Pointer, Stream *After);

} // namespace unwarp
