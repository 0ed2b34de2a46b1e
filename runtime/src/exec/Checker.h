// The run-time half of --check, as the executor sees it.
#pragma once

#include "Block.h"

namespace unwarp {

/// A checked kernel has been registered.
void startChecking();

/// Gives a block that has been assigned to a checked grid its observer.
void attachChecker(Block &Checked);

/// Like " (scan.cu:12)" for the call that a checked thread is in; otherwise empty.
std::string describeCallSite(const Thread &Of);

/// The running thread has made its earlier accesses visible.
void noteFence(bool ToOtherBlocks);

/// Whether the caller is in a library's loop whose items the checker follows, on this thread alone.
bool isInCheckedLoop();

/// For the handler of bad accesses: whether host code has hit a page that the checker protects, so
/// that the access is worth another try.
bool explainsHostFault(void *Address, void *Context);

/// Whether nothing has changed for so long that a stalled block has been reported as deadlocked.
bool waitsForever(Block &Stalled);

/// A checked grid has stopped early, so the process is to exit with a failure.
void noteFailure();

} // namespace unwarp
