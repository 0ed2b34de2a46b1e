// The twins that calls bind to in files built with a default stream per thread; see
// unwarp/api/base.h. Each makes the plain call with the null stream meaning the thread's own.

#include "host/Context.h"
#include "support/DefineCall.h"

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <utility>

namespace {

template <class Call> auto withPerThreadStream(Call Plain) {
  bool Outer = std::exchange(unwarp::ThisThread.NullStreamIsPerThread, true);
  auto Status = Plain();
  unwarp::ThisThread.NullStreamIsPerThread = Outer;
  return Status;
}

} // namespace

#define UNWARP_ORDERED_CALL(name)                                                                  \
  UNWARP_DEFINE_CALL_LIKE(name, name##_ptsz, withPerThreadStream([&] { return name(Values...); }))
#include <unwarp/api/ordered_calls.def>
#undef UNWARP_ORDERED_CALL
