// `--report` and `--merge-reports`.
#pragma once

#include "Driver/Job.h"
#include "Support/Verdict.h"

namespace unwarp {

/// Refuses an unknown format before any work is done.
llvm::Error checkReportNames(const Options &Opts);

/// `Output` replaces `%o` in the reports' names.
llvm::Error writeReports(const Job &J, llvm::ArrayRef<Verdict> Verdicts, llvm::StringRef Output);

llvm::Error mergeReports(const Job &J);

} // namespace unwarp
