// `--strict`: refuses what nvcc 13 refuses, and what the rest of the front end lets pass.
#pragma once

#include "Frontend/Views.h"

namespace unwarp {

/// Reports each line that nvcc would refuse. `Request.Strict` must be set.
void checkStrictly(const ViewRequest &Request, const Views &Read, llvm::UniqueStringSaver &Strings,
                   Diagnostics &Report);

/// Reports those of Clang's complaints that would be repaired, and that nvcc would make too.
void refuseRepairs(const ParsedFile &File, bool ServesHost, const StrictOptions &Options,
                   Diagnostics &Report);

} // namespace unwarp
