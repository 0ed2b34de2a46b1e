// Lets libraries put work of their own on a stream.
#ifndef UNWARP_ENQUEUE_H
#define UNWARP_ENQUEUE_H

#include <driver_types.h>
#include <functional>
#include <unwarp/operands.h>

namespace unwarp {

// Runs Task in stream order: at once on an idle default stream, else later on another thread. Under
// capture it becomes a node that runs at each launch of the graph. It is skipped after a kernel has
// faulted, and must not wait for the device, as cudaFree and cudaMemcpy do. A profile counts its
// time under the name Library, if there is one.
cudaError_t enqueue(cudaStream_t Handle, std::function<void()> Task, const char *Library = nullptr);

// Lives as long as work that a library does on the calling thread, for --check and, if it
// has a name, for a profile.
class ProfiledCall {
public:
  ProfiledCall(cudaStream_t Handle, const char *Library);
  ProfiledCall(const ProfiledCall &) = delete;
  ProfiledCall &operator=(const ProfiledCall &) = delete;
  ~ProfiledCall();

private:
  struct State;
  State *Own = nullptr;
};

} // namespace unwarp

#endif
