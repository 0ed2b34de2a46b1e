// The run-time half of --check, as the executor sees it.
#pragma once

#include "Block.h"

namespace unwarp {

std::unique_ptr<BlockObserver> makeChecker(Block &Checked);

/// Like " (scan.cu:12)" for the call that a checked thread is in; otherwise empty.
std::string describeCallSite(const Thread &Of);

/// The running thread has made its earlier accesses visible.
void noteFence();

/// Fails the grid of a stalled block if nothing has changed for a long time.
void checkProgress(Block &Stalled);

/// Makes the process exit with a failure.
void noteFinding();

} // namespace unwarp
