#include "Checker.h"

namespace unwarp {
std::unique_ptr<BlockObserver> makeChecker(Block &) { return nullptr; }
std::string describeCallSite(const Thread &) { return {}; }
void noteFence() {}
void checkProgress(Block &) {}
void noteFinding() {}
} // namespace unwarp
