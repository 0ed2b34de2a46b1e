// What the translator has to say about a place in the user's source.
#pragma once

#include <string>
#include <vector>

namespace unwarp {

/// A position in the user's own file, after `#line` directives.
struct SourcePosition {
  std::string File;
  unsigned Line = 0;
  unsigned Column = 0;

  bool operator==(const SourcePosition &) const = default;
};

struct CallSite {
  std::string Callee;
  SourcePosition Position;
};

/// Every kind of remark. Report/ gives each its stable code and its advice.
enum class RemarkKind {
  // Why a kernel does not run as lane loops.
  Requested,          ///< `-G`, `--check`, a sanitizer or the like.
  SpinWait,           ///< A loop may wait for a lane of its own warp.
  Recursion,          ///< A recursive call cannot be inlined.
  IndirectCall,       ///< A virtual call, or a call through a pointer.
  UndefinedCallee,    ///< The callee's body is in another file, or is a host function.
  Goto,               ///< A jump into a branch, or across another jump.
  DivergentBarriers,  ///< Threads may meet at different barrier statements.
  DivergentWarpSync,  ///< Lanes may meet at different warp operations.
  WideSync,           ///< A named barrier that lanes differ on, or a device-side launch.
  TooLarge,           ///< Inlining exceeds the limit on growth.
  Unsupported,        ///< A construct that the kernel tree cannot express.
  RejectedByCompiler, ///< The host compiler refused the generated loops.
  // Costly patterns in lane loops.
  ScalarLoop,
  Gather,
  Scatter,
  ContendedAtomic,
  PrivateMemory,
  // Decisions, for `-Minfo=all`.
  VectorLoop,
  Specialized,
  PerThreadStorage,
  Transformed,
};

struct Remark {
  RemarkKind Kind;
  SourcePosition Position;
  std::string Message;
  /// The calls that lead from the kernel to `Position`, outermost first.
  std::vector<CallSite> Calls;
};

} // namespace unwarp
