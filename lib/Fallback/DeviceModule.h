// The fallback's IR, the declarations that it comes from, and the calls that passes add to it.
#pragma once

#include "Fallback/Generator.h"

#include "clang/AST/Decl.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueMap.h"

namespace unwarp {

class DeviceModule {
public:
  DeviceModule(const FallbackRequest &Request, const FallbackOptions &Options,
               std::unique_ptr<llvm::Module> Generated, Generator &Source,
               const clang::CodeGenOptions &HookOptions);

  const FallbackRequest &Request;
  const FallbackOptions &Options;
  const ParsedFile &File;
  const std::unique_ptr<llvm::Module> IR;

  /// Null for what the compiler made up.
  template <class Kind> const Kind *declOf(const llvm::GlobalValue &Global) const {
    return llvm::dyn_cast_or_null<Kind>(Declarations.lookup(&Global));
  }
  const clang::FunctionDecl *declOf(const llvm::Function &Function) const {
    return declOf<clang::FunctionDecl>(Function);
  }
  /// The function's name in the source, if it is directly in a namespace of this name.
  llvm::StringRef nameIn(llvm::StringRef Namespace, const llvm::Function &Function) const;
  bool isUsers(const llvm::Function &Function) const;
  /// Lane loops call it as the host compiler builds it, so it has C++'s meaning and not a GPU's.
  bool isPlainCxx(const llvm::Function &Function) const;

  /// Calls a function of `unwarp::fallback`, converting integers to its parameters' widths.
  llvm::CallInst *callHook(llvm::IRBuilderBase &Builder, const llvm::Twine &Name,
                           llvm::ArrayRef<llvm::Value *> Arguments);
  /// The function of that name and type in a namespace within `unwarp`, if there is one.
  llvm::Function *findHook(llvm::ArrayRef<llvm::StringRef> Namespaces, llvm::StringRef Name,
                           const llvm::FunctionType *Type = nullptr);
  /// Adds the definitions of the hooks, which no pass may see. False after an error.
  bool linkHooks();

  /// A new function that other units may call with an array of addresses.
  llvm::Function &addEntry(const llvm::Twine &Symbol);
  /// Lets other units reach `Target` through a pointer of this name.
  void offerAddress(const llvm::Twine &Symbol, llvm::Constant &Target);
  llvm::Constant *stringConstant(llvm::StringRef Text);
  void removeUnused();

private:
  /// An entry goes with its global, and stays behind if another takes that one's place.
  struct StaysBehind : llvm::ValueMapConfig<const llvm::Value *> {
    static constexpr bool FollowRAUW = false;
  };

  llvm::ValueMap<const llvm::Value *, const clang::Decl *, StaysBehind> Declarations;
  Generator Hooks;
  llvm::StringMap<llvm::Constant *> Strings;
};

/// The functions that call, directly or not, one for which `Holds`, and those themselves.
llvm::DenseSet<const llvm::Function *>
callersOf(llvm::Module &IR, llvm::function_ref<bool(const llvm::Function &)> Holds);

/// Where a function's own code begins, after its variables.
llvm::BasicBlock::iterator startOf(llvm::Function &Function);

/// Calls `Enter` before the call and `Leave` after it, with a frame that lasts in between.
void surroundCall(llvm::CallInst &Call, llvm::StringRef Enter,
                  llvm::ArrayRef<llvm::Value *> Arguments, llvm::StringRef Leave,
                  DeviceModule &Device);

/// A part of a variable's first value that is known only at run time.
struct LateValue {
  uint64_t Offset;
  llvm::Constant *Value;
};

/// Takes each part that leads to one of the `Late` globals out of the variable's initializer.
std::vector<LateValue> takeLateValues(llvm::GlobalVariable &Variable,
                                      const llvm::SetVector<llvm::GlobalValue *> &Late);
void storeLateValues(llvm::ArrayRef<LateValue> Values, llvm::Value &Object,
                     llvm::IRBuilderBase &Builder);

/// Has each function that uses the global compute its address once, at its start.
void replaceByAddress(llvm::GlobalValue &Global,
                      llvm::function_ref<llvm::Value *(llvm::IRBuilderBase &)> Compute);

} // namespace unwarp
