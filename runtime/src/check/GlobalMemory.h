// Checks that an address outside shared memory is one that a GPU could use.
#pragma once

#include "check/SharedChecker.h"

namespace unwarp::check {

struct Region {
  uintptr_t Start = 0;
  size_t Size = 0;

  bool holds(const Access &Made) const {
    return Made.Size <= Size && uintptr_t(Made.Address) - Start <= Size - Made.Size;
  }
};

/// For the accesses of one launch, during which memory that the host allocated stays live.
class GlobalChecker {
public:
  explicit GlobalChecker(const GridRun &Run);

  /// Returns whether the access is safe to make.
  bool check(const Access &Made);

private:
  bool isArgument(const Access &Made) const;

  const GridRun &Run;
  std::array<Region, 8> Recent;
  unsigned Replaced = 0;
};

} // namespace unwarp::check
