// Keeps a launch for later.
#pragma once

#include <unwarp/launch.h>

#include <memory>

namespace unwarp {

/// A launch with its own copy of the arguments, for a stream or a graph to run later, any number of
/// times. Copies share the arguments, which never change.
class LaunchRecord {
public:
  LaunchRecord(const Kernel &Launched, const LaunchConfiguration &Configuration,
               const void *const *Arguments);
  LaunchRecord(const LaunchRecord &) = default;
  LaunchRecord(LaunchRecord &&) = default;
  LaunchRecord &operator=(const LaunchRecord &) = default;
  LaunchRecord &operator=(LaunchRecord &&) = default;
  /// Tells ThreadSanitizer that its use of the arguments comes before another thread frees them.
  ~LaunchRecord();

  const Kernel &kernel() const { return *Launched; }
  const LaunchConfiguration &configuration() const { return Configuration; }
  const void *const *arguments() const { return Arguments.get(); }

private:
  const Kernel *Launched;
  LaunchConfiguration Configuration;
  std::shared_ptr<void *> Arguments;
};

} // namespace unwarp
