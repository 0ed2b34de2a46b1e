// The stable code of each kind of remark, and what the user can do about it.
#pragma once

#include "Support/Remark.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace unwarp {

enum class RemarkClass {
  Miss,     ///< Why a kernel does not run as lane loops.
  Cost,     ///< A slow pattern in lane loops.
  Decision, ///< What the lowering did.
};

struct RemarkInfo {
  RemarkKind Kind;
  RemarkClass Class;
  /// Reports and users' scripts depend on it, so it never changes. docs/remarks.md explains each.
  llvm::StringRef Code;
  llvm::StringRef Title;
  /// Empty for a decision.
  llvm::StringRef Advice;
};

llvm::ArrayRef<RemarkInfo> remarkCatalog();

const RemarkInfo &describe(RemarkKind Kind);

} // namespace unwarp
