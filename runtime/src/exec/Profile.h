// Collects what UNWARP_PROFILE reports at exit.
#pragma once

#include <unwarp/launch.h>

namespace unwarp {

struct GridRun;

bool profiling();

/// Records a grid that ran from `Start` until now.
void profileLaunch(const GridRun &Run, unsigned Workers, uint64_t Start);

/// Times a copy or a fill from construction to destruction. `Name` is a literal.
class ProfiledTransfer {
public:
  ProfiledTransfer(const char *Name, size_t Bytes, uint64_t StreamId);
  ProfiledTransfer(const ProfiledTransfer &) = delete;
  ProfiledTransfer &operator=(const ProfiledTransfer &) = delete;
  ~ProfiledTransfer();

private:
  const char *Name;
  size_t Bytes;
  uint64_t StreamId;
  uint64_t Start;
};

} // namespace unwarp
