// The device's view as code that runs a thread at a time. Clang lowers it to LLVM's IR, where a few
// passes give every instantiation of every template a GPU's meaning. It names none of the user's
// types, and its symbols are its own.
#pragma once

#include "Frontend/Diagnostics.h"
#include "Frontend/Sema/DeviceCode.h"
#include "Frontend/Sema/Subnormals.h"

#include "llvm/ADT/BitVector.h"

namespace clang {
class ValueDecl;
} // namespace clang

namespace unwarp {

enum class DebugInfo : uint8_t { None, Lines, Full };

struct FallbackOptions {
  bool Relocatable = false; ///< `-rdc=true`
  bool Check = false;       ///< `--check`
  bool Debugger = false;    ///< `-G`
  FloatRules Floats;
  DebugInfo Debug = DebugInfo::None;
  unsigned Optimization = 3;
  /// The instructions that kernels may use, and the CPU to tune for, by LLVM's names.
  std::vector<std::string> Features;
  std::string Tuning;
  /// An object is quicker to make and better to debug. Text goes to the host compiler.
  bool MakeObject = true, MakeText = false;
};

struct FallbackRequest {
  View Device;
  const DeviceCode &Code;
  llvm::StringRef Input;
  /// False for a module, which holds all its variables itself.
  bool HasHost = true;
  /// Some file tested `__CUDA_ARCH__`, so the host's unit may give a variable another value.
  bool ViewsMayDiffer = false;
  /// The canonical declarations of the device variables that the host's unit holds.
  llvm::DenseSet<const clang::VarDecl *> OnHost{};
  /// The variables whose addresses other units need.
  std::vector<const clang::VarDecl *> Exposed{};
  /// For each kernel, whether the time to compile it counts for more than its speed.
  llvm::BitVector Hasty{};
};

struct Fallback {
  /// Empty if there is no device code.
  std::string Object, Text;
  /// What it reaches through the addresses that the host's unit offers.
  std::vector<const clang::ValueDecl *> Imports;
  /// The kernels that have a `Part::Launcher`.
  llvm::BitVector Launched;
  /// It defines the `InitializerSymbol`.
  bool Initializes = false;
};

/// Defines a `Part::Thread` for each kernel and a `Part::Task` for each task. Changes the AST, so
/// it comes after every other reader of that.
Fallback makeFallback(const FallbackRequest &Request, const FallbackOptions &Options,
                      Diagnostics &Report);

} // namespace unwarp
