// Objects of the program's that live as long as it, a graph or a launch holds them.

#include "graph/Graph.h"
#include "support/HandleTable.h"

#include <cuda_runtime_api.h>

using namespace unwarp;

namespace unwarp {

/// What a handle stands for. The lock of the graphs guards it.
struct UserReferences {
  std::weak_ptr<UserObject> Object;
  Holding Held;
};

using UserObjectTable = HandleTable<cudaUserObject_t, UserReferences>;

struct UserObject {
  UserObject(Context &Owner, cudaHostFn_t Destroy, void *Pointer)
      : Owner(Owner), Destroy(Destroy), Pointer(Pointer) {}
  UserObject(const UserObject &) = delete;
  UserObject &operator=(const UserObject &) = delete;

  /// On another thread, since whoever lets go last may hold a lock that the destructor wants.
  ~UserObject() {
    UserObjectTable::remove(Handle);
    auto Aside = std::make_shared<Stream>(Owner, Stream::Origin::Created, cudaStreamNonBlocking);
    auto Call = [Destroy = Destroy, Pointer = Pointer](const WorkSite &) { Destroy(Pointer); };
    schedule(*Aside, Task{Call, Task::Callback});
  }

  Context &Owner;
  const cudaHostFn_t Destroy;
  void *const Pointer;
  cudaUserObject_t Handle = nullptr;
};

} // namespace unwarp

namespace {

/// Calls `Use` with the object and the program's own hold on it.
template <class User> cudaError_t withObject(cudaUserObject_t Handle, unsigned Count, User Use) {
  UNWARP_TRY(checkNotForked());
  GraphLock Lock = lockGraphs();
  std::shared_ptr<UserReferences> Found = UserObjectTable::find(Handle);
  std::shared_ptr<UserObject> Object = Found ? Found->Object.lock() : nullptr;
  UNWARP_TRY(require(Object && Count && Count <= INT_MAX));
  return Use(Object, Found->Held);
}

cudaError_t hold(Holding &Held, const std::shared_ptr<UserObject> &Object, unsigned Count) {
  Held = {Object, Held.Count + Count};
  return cudaSuccess;
}

cudaError_t letGo(Holding &Held, unsigned Count) {
  UNWARP_TRY(require(Count <= Held.Count));
  Held.Count -= Count;
  if (!Held.Count)
    Held.Object.reset();
  return cudaSuccess;
}

} // namespace

cudaError_t cudaUserObjectCreate(cudaUserObject_t *Object, void *Pointer, cudaHostFn_t Destroy,
                                 unsigned References, unsigned Flags) {
  UNWARP_TRY(enter());
  UNWARP_TRY(require(Object && Destroy && References && References <= INT_MAX &&
                     Flags == cudaUserObjectNoDestructorSync));
  auto Made = std::make_shared<UserObject>(currentContext(), Destroy, Pointer);
  Made->Handle = UserObjectTable::add(
      std::make_shared<UserReferences>(UserReferences{Made, {Made, References}}));
  return answer(Object, Made->Handle);
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t Object, unsigned Count) {
  return withObject(Object, Count,
                    [&](const auto &Found, Holding &Own) { return hold(Own, Found, Count); });
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t Object, unsigned Count) {
  return withObject(Object, Count, [&](const auto &, Holding &Own) { return letGo(Own, Count); });
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t Graph, cudaUserObject_t Object, unsigned Count,
                                      unsigned Flags) {
  return withObject(Object, Count, [&](const auto &Found, Holding &Own) {
    unwarp::Graph *Owner = nullptr;
    UNWARP_TRY(findGraph(Graph, Owner));
    UNWARP_TRY(require(Flags <= cudaGraphUserObjectMove));
    if (Flags)
      UNWARP_TRY(letGo(Own, Count));
    return hold(Owner->Objects[Object], Found, Count);
  });
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t Graph, cudaUserObject_t Object, unsigned Count) {
  return withObject(Object, Count, [&](const auto &, Holding &) {
    unwarp::Graph *Owner = nullptr;
    UNWARP_TRY(findGraph(Graph, Owner));
    return letGo(Owner->Objects[Object], Count);
  });
}
