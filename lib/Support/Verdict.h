// How one instantiated kernel will run, and why.
#pragma once

#include "Support/Remark.h"

namespace unwarp {

enum class Way {
  LaneLoops,  ///< Generated loops, with the lanes innermost.
  ThreadLoop, ///< A plain loop around the fallback.
  Fibers,     ///< A fiber per thread around the fallback.
};

struct Verdict {
  std::string Name; ///< Qualified, with template arguments.
  SourcePosition Position;
  Way How = Way::Fibers;
  /// Lane loops, or a thread loop that the user did not force.
  bool Optimized = false;
  unsigned Barriers = 0;
  unsigned Loops = 0;
  unsigned VectorLoops = 0;
  /// Why not lane loops; empty for those.
  std::vector<Remark> Reasons;
  /// Costly patterns and decisions.
  std::vector<Remark> Details;
  /// The generated C++; empty unless lane loops.
  std::string Code;
};

} // namespace unwarp
