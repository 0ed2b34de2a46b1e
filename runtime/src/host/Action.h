// What a node of a graph does, whether a capture recorded it or the program described it.
#pragma once

#include "host/Events.h"
#include "host/GraphMemory.h"

#include <cuda.h>

#include <map>

namespace unwarp {

/// Only the driver API has a name for it.
inline constexpr auto ValueNodeType =
    static_cast<cudaGraphNodeType>(CU_GRAPH_NODE_TYPE_BATCH_MEM_OP);

/// Which fields count depends on the type.
struct Action {
  cudaGraphNodeType Type = cudaGraphNodeTypeEmpty;
  Work Described = {};
  std::shared_ptr<Event> Signal = nullptr;
  std::shared_ptr<GraphMemory> Memory = nullptr;
  std::shared_ptr<std::atomic<unsigned>> Selector = nullptr;
  cudaGraphConditionalNodeType Control = cudaGraphCondTypeIf;
  /// The attributes of a kernel node that are only hints.
  std::map<cudaLaunchAttributeID, cudaLaunchAttributeValue> Hints = {};
  std::shared_ptr<std::vector<CUstreamBatchMemOpParams>> ValueOperations = nullptr;
};

/// What a node should do from now on, or why it cannot.
struct Planned {
  cudaError_t Status = cudaSuccess;
  Action Does = {};
};

/// Calls `Describe` to fill in an action.
template <class Describer> Planned planned(cudaGraphNodeType Type, Describer Describe) {
  Action Does = {Type};
  cudaError_t Status = Describe(Does);
  return {Status, std::move(Does)};
}

inline Planned planAllocation(int Device, size_t Bytes) {
  return planned(cudaGraphNodeTypeMemAlloc,
                 [&](Action &Does) { return GraphMemory::create(Device, Bytes, Does.Memory); });
}

inline Planned planFree(const void *Pointer) {
  return planned(cudaGraphNodeTypeMemFree, [&](Action &Does) {
    Does.Memory = GraphMemory::find(Pointer);
    return require(Does.Memory != nullptr);
  });
}

} // namespace unwarp
