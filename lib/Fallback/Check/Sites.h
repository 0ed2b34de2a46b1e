// What the passes for --check share: whose code an instruction is, and where a finding belongs.
#pragma once

#include "Fallback/Passes.h"

#include "llvm/IR/DebugInfoMetadata.h"

namespace unwarp::checks {

/// The constants of the same names in <unwarp/check.h>.
enum AccessBits : unsigned {
  Reads = 1,
  Writes = 2,
  Volatile = 4,
  Atomic = 8,
  Swaps = 16,
  MayUseHost = 32,
  Peeks = 64,
  InCollective = 128,
  NamesShared = 256
};
constexpr unsigned InLibrary = 1U << 31, ShortcutCount = 256;

enum class Author : uint8_t {
  User,
  Library,
  /// The runtime's primitives, samplers and distributions, which work on memory of its own.
  Unchecked
};

Author authorOf(const llvm::Function &Function, const DeviceModule &Device);

struct Site {
  llvm::Constant *File, *Line;
  /// It lies in a library's function in which threads meet.
  bool IsCollective = false;
};

/// It must be made before any function is inlined.
class Sites {
public:
  explicit Sites(DeviceModule &Device);

  /// The innermost of the user's lines that lead to the instruction, which must have a location.
  Site of(const llvm::Instruction &At) const;
  /// Calls a hook with the arguments, and then the file and the line.
  llvm::CallInst *callBefore(llvm::Instruction &At, llvm::StringRef Hook,
                             llvm::ArrayRef<llvm::Value *> Arguments) const;
  llvm::Constant *number(uint64_t Value) const;
  /// The running thread's `ThreadState`, which a function asks for at its start.
  llvm::Instruction *threadStateIn(llvm::Function &Owner) const;

  DeviceModule &Device;
  /// The functions in which threads may meet.
  const llvm::DenseSet<const llvm::Function *> Meeting;

private:
  llvm::DenseSet<const llvm::DISubprogram *> Users, Collectives;
  mutable llvm::DenseMap<const llvm::Function *, llvm::Instruction *> ThreadStates;
};

/// Inlines small functions, so that fewer accesses need a check, and the libraries' functions, so
/// that what they do is found at the user's own line. Counts the frames of recursive calls.
void inlineForChecks(const Sites &Lines);

/// A copy of an atomic primitive that takes no lock, for shared memory, which one OS thread has to
/// itself.
llvm::Function *withoutLock(llvm::Function &Primitive);

/// Turns a function's own variables into values, as far as they have not had a check.
void splitVariables(llvm::Function &Owner);

/// The check of a plain access that covers a few whole words, or lies within one.
struct QuickCheck {
  llvm::CallInst *Call;
  uint64_t Size;
  llvm::Align Alignment;
  bool Writes, IsShared;
};

bool hasQuickCheck(uint64_t Size, llvm::Align Alignment);
bool isSharedVariable(const llvm::Value &Object, const DeviceModule &Device);
/// Whether a shared variable is seen to flow into the pointer. A wrong guess costs only time.
bool mayNameShared(const llvm::Value &Pointer, const DeviceModule &Device);

/// Has the common case settled without a call, for as many as compile time allows.
void inlineQuickChecks(llvm::MutableArrayRef<QuickCheck> Checks, const Sites &Lines);

/// A debugger and gcov must see the user's functions as they are written.
inline bool keepsUsersCode(const DeviceModule &Device) {
  return Device.Options.Debugger || Device.Options.MakeText;
}

} // namespace unwarp::checks
