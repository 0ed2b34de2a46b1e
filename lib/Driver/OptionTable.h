// Every option that unwarp knows: nvcc's and its own. The parser and `--help` both read this table.
//
// llvm::opt is not used because nvcc's grammar would need four of its entries for each name: any
// option takes one dash or two, and its value after a space or an equals sign.
#pragma once

#include "Driver/Options.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace unwarp {

enum class Treatment { Honoured, Ignored, Refused };

struct OptionSpec {
  /// Spellings, separated by spaces. One that ends in `*` may have its value joined to it.
  llvm::StringRef Names;
  /// Empty for a flag, `<name>` for any value, or `{a|b}` for a choice. A trailing `,...` makes it
  /// a list, and `[=...]` around it makes it optional.
  llvm::StringRef Value;
  /// For a refused option, the reason.
  llvm::StringRef Help = "";
  /// Called once for a flag, or for each value.
  void (*Apply)(Options &, llvm::StringRef) = nullptr;
};

struct OptionGroup {
  llvm::StringRef Title;
  Treatment How;
  llvm::ArrayRef<OptionSpec> Members;
};

llvm::ArrayRef<OptionGroup> optionGroups();

std::string helpText();

} // namespace unwarp
