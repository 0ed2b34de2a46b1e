#include "FloatMode.h"

#include "target/Processor.h"

#include <atomic>
#include <utility>

namespace unwarp {
namespace {

constinit std::atomic<bool> HostChangesFloatMode = false;
/// What holds the thread's own settings, if those are not the default ones.
constinit thread_local const DeviceFloatMode *SavedHostMode = nullptr;

} // namespace

DeviceFloatMode::DeviceFloatMode() noexcept : Differs(!processor::saveIfDefault(Saved)) {
  if (!Differs)
    return;
  fegetenv(&Saved);
  fesetenv(FE_DFL_ENV);
  if (!SavedHostMode)
    SavedHostMode = this;
  if (!hostChangesFloatMode())
    HostChangesFloatMode = true;
}

DeviceFloatMode::~DeviceFloatMode() {
  if (!Differs) {
    processor::restoreFlags(Saved);
    return;
  }
  fesetenv(&Saved);
  if (SavedHostMode == this)
    SavedHostMode = nullptr;
}

HostFloatMode::HostFloatMode() : Undone(SavedHostMode) {
  if (Undone)
    fesetenv(&Undone->Saved);
}

HostFloatMode::~HostFloatMode() {
  if (Undone)
    fesetenv(FE_DFL_ENV);
}

bool hostChangesFloatMode() { return HostChangesFloatMode.load(std::memory_order_relaxed); }

} // namespace unwarp
