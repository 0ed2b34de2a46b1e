// Collects what UNWARP_PROFILE reports at exit.
#pragma once

#include <unwarp/launch.h>

namespace unwarp {

struct GridRun;

bool profiling();

/// Records a grid that ran from `Start` until now.
void profileLaunch(const GridRun &Run, unsigned Workers, uint64_t Start);

/// Times a copy or a fill, or with no bytes a library's call, from construction to destruction.
class ProfiledWork {
public:
  ProfiledWork(const char *Name, size_t Bytes, uint64_t StreamId);
  ProfiledWork(const ProfiledWork &) = delete;
  ProfiledWork &operator=(const ProfiledWork &) = delete;
  ~ProfiledWork();

private:
  const char *Name;
  size_t Bytes;
  uint64_t StreamId;
  uint64_t Start;
};

} // namespace unwarp
