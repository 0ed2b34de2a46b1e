#include "FloatMode.h"

#include <atomic>
#include <utility>

#ifdef __x86_64__
#include <fpu_control.h>
#include <xmmintrin.h>
#endif

namespace unwarp {
namespace {

constinit std::atomic<bool> HostChangesFloatMode = false;
/// What holds the thread's own settings, if those are not the default ones.
constinit thread_local const DeviceFloatMode *SavedHostMode = nullptr;

#ifdef __x86_64__
// Saving and loading the whole environment would take as long as a small launch.
bool saveIfDefault(fenv_t &Saved) {
  fpu_control_t Control = 0;
  _FPU_GETCW(Control);
  Saved.__mxcsr = _mm_getcsr();
  return Control == _FPU_DEFAULT && (Saved.__mxcsr & ~_MM_EXCEPT_MASK) == _MM_MASK_MASK;
}

void restoreFlags(const fenv_t &Saved) {
  if (_mm_getcsr() != Saved.__mxcsr)
    _mm_setcsr(Saved.__mxcsr);
}
#else
bool saveIfDefault(fenv_t & /*Saved*/) { return false; }
void restoreFlags(const fenv_t & /*Saved*/) {}
#endif

} // namespace

DeviceFloatMode::DeviceFloatMode() noexcept : Differs(!saveIfDefault(Saved)) {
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
    restoreFlags(Saved);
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
