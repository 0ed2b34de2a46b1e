#pragma once

#include "llvm/ADT/StringMap.h"

#include <string>

namespace unwarp {

/// Hands out identifiers, each as close to the wanted one as is still free.
class Names {
public:
  std::string claim(llvm::StringRef Wanted);
  /// `Otherwise` reads better than a numbered `Wanted`.
  std::string claim(llvm::StringRef Wanted, llvm::StringRef Otherwise);

private:
  /// The last number tried after each.
  llvm::StringMap<unsigned> Taken;
};

} // namespace unwarp
