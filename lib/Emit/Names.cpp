#include "Emit/Names.h"

namespace unwarp {

std::string Names::claim(llvm::StringRef Wanted) {
  // Library code has names that only the implementation may declare.
  Wanted = Wanted.starts_with("__") ? Wanted.drop_front() : Wanted;
  const std::string Stem = Wanted.empty() ? "unnamed" : Wanted.str();
  std::string Name = Stem;
  while (!Taken.try_emplace(Name, 1).second)
    Name = Stem + "_" + std::to_string(++Taken[Stem]);
  return Name;
}

std::string Names::claim(llvm::StringRef Wanted, llvm::StringRef Otherwise) {
  return claim(Taken.contains(Wanted) ? Otherwise : Wanted);
}

} // namespace unwarp
