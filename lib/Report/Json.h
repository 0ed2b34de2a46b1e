// JSON pieces that the report formats share.
#pragma once

#include "Report/Report.h"

#include "llvm/Support/JSON.h"

namespace unwarp {

llvm::json::Object toJson(const ReportedKernel &Kernel);

std::string prettyJson(const llvm::json::Value &Document);

/// Reads `{"version": 1, "kernels": [...]}`, the outline of reports and profiles alike.
llvm::Error
readKernelList(llvm::StringRef Text,
               llvm::function_ref<bool(const llvm::json::Value &, llvm::json::Path)> ReadKernel);

} // namespace unwarp
