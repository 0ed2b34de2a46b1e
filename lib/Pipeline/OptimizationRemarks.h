#pragma once

#include "Pipeline/Plan.h"

namespace unwarp {

/// Describes a scheduled version: its shape, its storage, each lane loop and each costly access.
void addOptimizationRemarks(const Version &Made, Kernel &K, std::vector<Remark> &Notes);

/// Whether a LaneLoop stands for a branch such as `if (threadIdx.x == 0)`.
bool runsOneLane(const Stmt &LaneLoop);

} // namespace unwarp
