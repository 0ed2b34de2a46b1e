// State that the whole process shares.
#pragma once

namespace unwarp {

/// The one `T`. It is made on first use and never destroyed, so static constructors and destructors
/// may use it; and the dynamic linker merges it across copies of the static runtime.
template <class T> T &processWide() {
  static T *const Instance = new T;
  return *Instance;
}

} // namespace unwarp
