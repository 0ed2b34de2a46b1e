// A report as JSON, SARIF and HTML. docs/reports.md describes each.
#pragma once

#include "Report/Report.h"

namespace unwarp {

std::string renderJson(const Report &Kernels);

/// Appends the kernels of a report that `renderJson` wrote.
llvm::Error readJson(Report &Kernels, llvm::StringRef Text);

std::string renderSarif(const Report &Kernels);

/// One page that needs no other file. It quotes the sources as they are now.
std::string renderHtml(const Report &Kernels);

} // namespace unwarp
