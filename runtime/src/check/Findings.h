// Prints what --check finds, once for each place, and fails the process at exit.
#pragma once

#include <unwarp/check.h>

#include <string>
#include <vector>

namespace unwarp {
struct Thread;
}

namespace unwarp::check {

struct Note {
  Site At;
  std::string Text;
};

struct Finding {
  /// The stable name of its kind, such as "race".
  const char *Kind;
  Site At;
  const Thread &By;
  std::string Text;
  std::vector<Note> Notes = {};
};

void report(const Finding &Found);

/// Like "4-byte read".
std::string describeAccess(size_t Size, unsigned How);
/// Like "8 bytes after" or "at offset 4 of", for an access near the object from `Start`.
std::string describeOffset(const void *Address, const void *Start, size_t Size);

} // namespace unwarp::check
