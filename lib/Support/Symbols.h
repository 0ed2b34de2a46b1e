// The names by which the units of one file know each other. See <unwarp/units.h>.
#pragma once

#include "llvm/ADT/Twine.h"

namespace unwarp {

/// Once the units are joined, symbols that begin like this are local to the object.
inline constexpr llvm::StringLiteral SymbolPrefix = "unwarp_device_";

/// The function that gives the variables their first values.
inline constexpr llvm::StringLiteral InitializerSymbol = "unwarp_device_initialize";

/// What there is for each kernel and each task, by its number.
enum class Part {
  Description, ///< The runtime's `Kernel`.
  Thread,      ///< The function that runs one thread of a kernel.
  Launcher,    ///< A pointer to the function by which device code launches a kernel.
  Task,        ///< The function that runs a library's algorithm.
};

inline std::string symbolOf(Part Which, size_t Number) {
  constexpr llvm::StringLiteral Names[] = {"kernel_", "thread_", "launcher_", "task_"};
  return (SymbolPrefix + Names[static_cast<size_t>(Which)] + llvm::Twine(Number)).str();
}

} // namespace unwarp
