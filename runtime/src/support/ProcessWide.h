// State that the whole process shares.
#pragma once

#include "support/Sanitizers.h"

namespace unwarp {

/// The one `T`. It is made on first use and never destroyed, so static constructors and destructors
/// may use it; and the dynamic linker merges it across copies of the static runtime.
template <class T> T &processWide() {
  static constinit char Made = 0;
  static T *const Instance = [] {
    T *New = new T;
    sanitizer::release(&Made);
    return New;
  }();
  sanitizer::acquire(&Made);
  return *Instance;
}

} // namespace unwarp
