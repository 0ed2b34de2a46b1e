#include "LaunchRecord.h"

#include "support/Sanitizers.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

using namespace unwarp;

namespace {

/// The arguments' addresses, followed by their values.
std::shared_ptr<void *> copyArguments(const Kernel &Launched, const void *const *Arguments) {
  std::span Parameters(Launched.Parameters, Launched.ParameterCount);
  size_t Size = Parameters.size() * sizeof(void *);
  for (const Parameter &Each : Parameters)
    Size += Each.Size + Each.Alignment;
  auto **Addresses = static_cast<void **>(::operator new(Size));

  auto *Free = reinterpret_cast<char *>(Addresses + Parameters.size());
  for (size_t I = 0; I < Parameters.size(); ++I) {
    const Parameter &Each = Parameters[I];
    Free += -uintptr_t(Free) & (Each.Alignment - 1);
    if (Each.Copy)
      Each.Copy(Free, Arguments[I]);
    else
      std::memcpy(Free, Arguments[I], Each.Size);
    Addresses[I] = std::exchange(Free, Free + Each.Size);
  }

  // Without anything to destroy, the record does not mind if the kernel's module is gone by then.
  if (std::ranges::none_of(Parameters, &Parameter::Destroy))
    Parameters = {};
  return {Addresses, [Parameters](void **Copies) {
            sanitizer::acquire(static_cast<void *>(Copies));
            for (size_t I = 0; I < Parameters.size(); ++I)
              if (Parameters[I].Destroy)
                Parameters[I].Destroy(Copies[I]);
            ::operator delete(static_cast<void *>(Copies));
          }};
}

} // namespace

LaunchRecord::LaunchRecord(const Kernel &Launched, const LaunchConfiguration &Configuration,
                           const void *const *Arguments)
    : Launched(&Launched), Configuration(Configuration),
      Arguments(copyArguments(Launched, Arguments)) {}

LaunchRecord::~LaunchRecord() {
  if (Arguments)
    sanitizer::release(static_cast<void *>(Arguments.get()));
}
