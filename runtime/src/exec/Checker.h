// The run-time half of --check, as the executor sees it.
#pragma once

#include "Block.h"

namespace unwarp {

std::unique_ptr<BlockObserver> makeChecker(Block &Checked);

/// Like " (scan.cu:12)" for the call that a checked thread is in; otherwise empty.
std::string describeCallSite(const Thread &Of);

/// The running thread has made its earlier accesses visible.
void noteFence();

/// Whether nothing has changed for so long that a stalled block has been reported as deadlocked.
bool waitsForever(Block &Stalled);

/// A checked grid has stopped early, so the process is to exit with a failure.
void noteFailure();

} // namespace unwarp
