// Checks accesses to one block's shared memory: for bounds, for races, and for a value to read.
#pragma once

#include "check/Findings.h"
#include "check/Ordering.h"
#include "support/Mapping.h"

namespace unwarp::check {

struct Access {
  const Thread &By;
  char *Address;
  size_t Size;
  unsigned How;
  Site At;
};

class SharedChecker {
public:
  SharedChecker(Block &Checked, const Ordering &Order);

  void blockStarts();
  /// Marks new variables as never written. It must run before the kernel can reach them.
  void variablesAdded();
  /// Returns whether the access is in bounds.
  bool check(const Access &Made);
  /// Decides on a write whose value was not yet known when it was checked.
  void settle();

private:
  struct Record {
    const char *File;
    uint32_t Line;
    uint32_t How;
    Moment When;
  };

  /// What has happened to one byte.
  struct History {
    /// The last plain one, and the last that was volatile or atomic.
    Record Writes[2];
    Record Reads[2];
  };

  struct Overwrite {
    Access Made;
    Record Earlier;
    std::string Before;
    std::string Variable;
  };

  History &historyOf(const char *Address) const;
  bool conflicts(const Record &Earlier, const Access &Made) const;
  bool isUninitialized(const Access &Made) const;
  void findRace(const Access &Made, const SharedArena::Placed &In);
  void remember(const Access &Made);
  void reportRace(const Access &Made, const Record &Earlier, const std::string &Variable) const;
  void reportBounds(const Access &Made) const;

  Block &Checked;
  const Ordering &Order;
  Mapping Histories;
  uint32_t FirstPhase = 0;
  size_t Marked = 0;
  std::optional<Overwrite> Undecided;
};

} // namespace unwarp::check
