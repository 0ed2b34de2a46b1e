// Runs unwarp on a program that exists only in memory.
#pragma once

#include <nvrtc.h>

#include <map>
#include <span>
#include <string>
#include <vector>

namespace unwarp {

struct RuntimeSource {
  std::string Name, Text;
  /// Each header's text, by the name it is included with.
  std::map<std::string, std::string> Headers = {};
  /// Kernels and variables to instantiate, and to find the mangled names of.
  std::vector<std::string> NameExpressions = {};
};

struct RuntimeBuild {
  nvrtcResult Status = NVRTC_SUCCESS;
  /// -dlto makes an object file in place of a module.
  std::string Log = {}, Image = {}, Object = {};
  std::map<std::string, std::string> LoweredNames = {};
  /// It was built for a `compute_` architecture, which has no cubin.
  bool IsVirtual = false;
};

RuntimeBuild compileAtRuntime(const RuntimeSource &Source, std::span<const char *const> Options);
RuntimeBuild linkAtRuntime(std::span<const std::string> Objects);

} // namespace unwarp
