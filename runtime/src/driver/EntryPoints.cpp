// Finds the driver's calls by name.

#include "driver/Call.h"

#include <cudaProfiler.h>

#include <string_view>

using namespace unwarp;

#define UNWARP_ORDERED_CALL(name) extern "C" decltype(name) name##_ptsz;
#include <unwarp/api/ordered_calls.def>
#undef UNWARP_ORDERED_CALL

namespace {

template <class Function> void *addressOf(Function *Address) {
  return reinterpret_cast<void *>(Address);
}

void *perThreadTwinOf(void *Function) {
  static const std::pair<void *, void *> Twins[] = {
#define UNWARP_ORDERED_CALL(name) {addressOf(name), addressOf(name##_ptsz)},
#include <unwarp/api/ordered_calls.def>
#undef UNWARP_ORDERED_CALL
  };
  for (auto [Plain, Twin] : Twins)
    if (Plain == Function)
      return Twin;
  return Function;
}

cudaDriverEntryPointQueryResult findEntryPoint(std::string_view Name, unsigned Version,
                                               void *&Function) {
  static const struct {
    const char *Name;
    unsigned Since;
    void *Function;
  } Entries[] = {
#define UNWARP_ENTRY_AS(name, version, function) {#name, version, addressOf(function)},
#include <unwarp/api/entry_points.def>
  };
  Function = nullptr;
  bool IsKnown = false;
  for (const auto &Each : Entries) {
    IsKnown |= Each.Name == Name;
    if (Each.Name == Name && Each.Since <= Version)
      Function = Each.Function;
  }
  return Function  ? cudaDriverEntryPointSuccess
         : IsKnown ? cudaDriverEntryPointVersionNotSufficent
                   : cudaDriverEntryPointSymbolNotFound;
}

cudaError_t lookUp(const char *Name, void **Function, unsigned Version, unsigned long long Flags,
                   cudaDriverEntryPointQueryResult *Outcome) {
  UNWARP_TRY(require(Name && Function && Version <= CUDA_VERSION &&
                     Flags <= cudaEnablePerThreadDefaultStream));
  cudaDriverEntryPointQueryResult Result = findEntryPoint(Name, Version, *Function);
  if (Flags == cudaEnablePerThreadDefaultStream || (!Flags && ThisThread.NullStreamIsPerThread))
    *Function = perThreadTwinOf(*Function);
  return Outcome ? answer(Outcome, Result) : cudaSuccess;
}

} // namespace

cudaError_t cudaGetDriverEntryPointByVersion(const char *Name, void **Function, unsigned Version,
                                             unsigned long long Flags,
                                             cudaDriverEntryPointQueryResult *Outcome) {
  // As after any call of the runtime, the driver needs no cuInit.
  UNWARP_TRY(checkDevice(0));
  return lookUp(Name, Function, Version, Flags, Outcome);
}

cudaError_t cudaGetDriverEntryPoint(const char *Name, void **Function, unsigned long long Flags,
                                    cudaDriverEntryPointQueryResult *Outcome) {
  return cudaGetDriverEntryPointByVersion(Name, Function, CUDART_VERSION, Flags, Outcome);
}

// This is how programs find cuInit.
CUresult cuGetProcAddress(const char *Name, void **Function, int Version, cuuint64_t Flags,
                          CUdriverProcAddressQueryResult *Outcome) {
  KeepLastError Quietly;
  return toResult(lookUp(Name, Function, Version, Flags,
                         reinterpret_cast<cudaDriverEntryPointQueryResult *>(Outcome)));
}
