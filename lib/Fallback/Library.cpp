#include "Fallback/Passes.h"
#include "Fallback/Text/Text.h"

using namespace llvm;

namespace unwarp {
namespace {

Function *findDeviceVersion(StringRef Name, FunctionType &Type, bool IsOurs, DeviceModule &Device) {
  Function *Found = Device.Options.Floats.FastFunctions
                        ? Device.findHook({"math", "fast"}, Name, &Type)
                        : nullptr;
  if (Found || IsOurs)
    return Found;
  if (Name == "printf")
    return Device.findHook({"fallback"}, "devicePrintf", &Type);
  if (Device.Options.Floats.Flushes)
    Found = Device.findHook({"math", "flushed"}, Name, &Type);
  Found = Found ? Found : Device.findHook({"math"}, Name, &Type);
  return Found ? Found : Device.findHook({"fallback", "library"}, Name, &Type);
}

Function *deviceVersionOf(Function &Callee, DeviceModule &Device) {
  FunctionType &Type = *Callee.getFunctionType();
  if (const StringRef Name = Device.nameIn("math", Callee); !Name.empty())
    return findDeviceVersion(Name, Type, /*IsOurs=*/true, Device);
  if (Callee.isIntrinsic())
    return findDeviceVersion(mathFunctionOf(Callee), Type, /*IsOurs=*/false, Device);
  const clang::FunctionDecl *Declared = Device.declOf(Callee);
  if (!Callee.isDeclaration() || (Declared && !Declared->isExternC()))
    return nullptr;
  // The system's headers may have given it another symbol.
  return findDeviceVersion(Declared ? Declared->getName() : Callee.getName(), Type,
                           /*IsOurs=*/false, Device);
}

/// A library's scratch memory is not the program's, and does not count against the heap's limit.
void useDeviceHeap(Function &Operator, const clang::FunctionDecl &Declared, DeviceModule &Device) {
  for (User *Each : to_vector(Operator.users())) {
    auto *Call = dyn_cast<CallInst>(Each);
    if (!Call)
      continue;
    IRBuilder<> Builder(Call);
    if (Call->getType()->isVoidTy()) {
      Device.callHook(Builder, "removeFromDeviceHeap", Call->getArgOperand(0));
    } else if (Device.isUsers(*Call->getFunction())) {
      const bool IsAligned =
          Call->arg_size() > 1 && Call->getArgOperand(1)->getType()->isIntegerTy();
      Call->replaceAllUsesWith(Device.callHook(
          Builder, "allocate",
          {Call->getArgOperand(0), IsAligned ? Call->getArgOperand(1) : Builder.getInt64(0),
           Builder.getInt32(Declared.getOverloadedOperator() == clang::OO_Array_New)}));
      Call->eraseFromParent();
    }
  }
}

} // namespace

void useDeviceLibrary(DeviceModule &Device) {
  for (Function *Callee : to_vector(make_pointer_range(*Device.IR))) {
    if (const clang::FunctionDecl *Declared = Device.declOf(*Callee);
        Declared && Callee->isDeclaration() && Declared->isReplaceableGlobalAllocationFunction())
      useDeviceHeap(*Callee, *Declared, Device);
    // The runtime's versions may themselves rest on the library's.
    const auto IsInDeviceCode = [&](const Use &Each) {
      const auto *Using = dyn_cast<Instruction>(Each.getUser());
      return !Using || !Device.isPlainCxx(*Using->getFunction());
    };
    if (any_of(Callee->uses(), IsInDeviceCode))
      if (Function *Own = deviceVersionOf(*Callee, Device))
        Callee->replaceUsesWithIf(Own, IsInDeviceCode);
  }
}

} // namespace unwarp
