// The twins that calls bind to in files built with a default stream per thread; see
// unwarp/api/base.h. Each makes the plain call with the null stream meaning the thread's own.

#include "host/Context.h"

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

// A friend defined in a template is the one way to define a plain function whose parameters are a
// pack. Taking its address has it emitted.
#define UNWARP_ORDERED_CALL(name)                                                                  \
  extern "C" decltype(name) name##_ptsz;                                                           \
  template <class Signature> struct name##Twin;                                                    \
  template <class Result, class... Params> struct name##Twin<Result(Params...)> {                  \
    friend Result name##_ptsz(Params... Values) {                                                  \
      return withPerThreadStream([&] { return name(Values...); });                                 \
    }                                                                                              \
  };                                                                                               \
  template struct name##Twin<decltype(name)>;                                                      \
  __attribute__((used)) static auto *const name##Emitted = name##_ptsz;
#include <unwarp/api/ordered_calls.def>
#undef UNWARP_ORDERED_CALL
