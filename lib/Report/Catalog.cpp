#include "Report/Catalog.h"

#include "llvm/ADT/STLExtras.h"

namespace unwarp {
namespace {

using enum RemarkKind;
using enum RemarkClass;

constexpr RemarkInfo Catalog[] = {
    {Requested, Miss, "requested", "An option turns the lowering off", "build without that option"},
    {SpinWait, Miss, "spin-wait", "A loop may wait for a lane of its own warp",
     "keep warp operations out of the critical section, or replace the lock with an atomic"},
    {Recursion, Miss, "recursion", "A recursive call cannot be inlined",
     "write the recursion as a loop"},
    {IndirectCall, Miss, "indirect-call", "A virtual call, or a call through a pointer",
     "pass the function as a template argument or a functor, or choose it with a switch"},
    {UndefinedCallee, Miss, "undefined-callee", "A callee's body is not in this file",
     "define the function in a header that this file includes"},
    {Goto, Miss, "goto", "A jump into a branch or across another jump",
     "write the jump as a condition or a loop"},
    {DivergentBarriers, Miss, "divergent-barriers", "Threads may meet at different barriers",
     "move the barrier out of the branches, so that all threads reach the same statement"},
    {DivergentWarpSync, Miss, "divergent-warp-sync", "Lanes may meet at different warp operations",
     "choose the operands in the branches, and do one warp operation after them"},
    {WideSync, Miss, "wide-sync",
     "A named barrier that lanes may differ on, or a launch from device code",
     "give each warp one number and count, or launch the second kernel from the host"},
    {TooLarge, Miss, "too-large", "Inlining exceeds the limit on growth",
     "call large functions from one place, in a loop, or split the kernel"},
    {Unsupported, Miss, "unsupported", "A construct that lane loops cannot express",
     "write this in plainer C++, or move it to a kernel of its own"},
    {RejectedByCompiler, Miss, "rejected-by-compiler", "The host compiler refused the loops",
     "try another host compiler with -ccbin, and report this as a bug in unwarp"},
    {ScalarLoop, Cost, "scalar-loop", "A loop runs one lane at a time",
     "keep atomics and calls out of hot loops, and let neighbouring threads touch neighbouring "
     "elements"},
    {Gather, Cost, "gather", "Neighbouring threads load from scattered addresses",
     "lay the data out so that neighbouring threads read neighbouring elements"},
    {Scatter, Cost, "scatter", "Neighbouring threads store to scattered addresses",
     "lay the data out so that neighbouring threads write neighbouring elements"},
    {ContendedAtomic, Cost, "contended-atomic", "Cores compete for an atomic in global memory",
     "accumulate in __shared__ memory, and update global memory once per block"},
    {PrivateMemory, Cost, "private-memory", "A thread's own variable stays in memory",
     "keep no pointer to it, and give each field of an indexed array an array of its own"},
    {VectorLoop, Decision, "vector-loop", "A loop over lanes can be vectorized", ""},
    {Specialized, Decision, "specialized", "A version was made for a special case", ""},
    {PerThreadStorage, Decision, "per-thread-storage", "A value is stored for each thread", ""},
    {Transformed, Decision, "transformed", "The lowering reshaped this code", ""},
};

} // namespace

llvm::ArrayRef<RemarkInfo> remarkCatalog() { return Catalog; }

const RemarkInfo &describe(RemarkKind Kind) {
  const auto *Found = llvm::find_if(Catalog, [&](const auto &Info) { return Info.Kind == Kind; });
  if (Found == std::end(Catalog))
    llvm::report_fatal_error("a kind of remark is missing from the catalog");
  return *Found;
}

} // namespace unwarp
