// The unit that describes a file's kernels and variables to the runtime, and has the lane loops.
#pragma once

#include "Support/Verdict.h"
#include "Target/Target.h"

#include "llvm/ADT/ArrayRef.h"

#include <optional>

namespace unwarp {

struct DescribedKernel {
  struct Parameter {
    uint64_t Size, Alignment;
  };

  std::string LinkName;
  /// Where its lane loops, if it has any, define `select`.
  std::string Namespace;
  std::vector<Parameter> Parameters;
  uint64_t StaticSharedSize = 0;
  std::optional<unsigned> MaxThreadsPerBlock;
  bool MayWait = false, CallsHost = false, NeedsClusters = false, HasLauncher = false;
};

struct DescribedVariable {
  std::string Name, LinkName, AddressSymbol;
  /// One of the runtime's `VariableSpace`s.
  std::string Space;
  uint64_t Size = 0;
};

struct DeviceUnit {
  /// `#define` lines that say "this is CUDA".
  std::vector<std::string> Identity;
  /// The headers and the address symbols that lane loops use.
  std::vector<std::string> Headers, Addresses;
  std::vector<DescribedKernel> Kernels;
  std::vector<DescribedVariable> Variables;
  unsigned Architecture = 0;
  Target::Id Machine = Target::Portable;
  /// Those of the CPU, separated by commas.
  std::string Features;
  bool Checked = false, Initializes = false;

  bool empty() const { return Kernels.empty() && Variables.empty() && !Initializes; }
};

/// There is a verdict for each kernel.
std::string printDeviceUnit(const DeviceUnit &Unit, llvm::ArrayRef<Verdict> Verdicts);

/// The same kernels' lane loops for a newer CPU, which take over where the machine has it.
struct Upgrade {
  Target::Id Machine = Target::Portable;
  std::string Features;
  std::vector<Verdict> Verdicts = {};
};

std::string printUpgradeUnit(DeviceUnit Unit, const Upgrade &Newer);

} // namespace unwarp
