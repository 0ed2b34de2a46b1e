#include "Fallback/Check/Sites.h"

#include "Frontend/Sema/Kernels.h"

using namespace llvm;

namespace unwarp::checks {

static bool isMeetingPrimitive(const Function &Callee, const DeviceModule &Device) {
  const StringRef Name = Device.nameIn("primitive", Callee);
  return Name.contains_insensitive("barrier") ||
         is_contained({"warpSync", "shuffle", "ballot", "match"}, Name);
}

Author authorOf(const Function &Function, const DeviceModule &Device) {
  const clang::FunctionDecl *Declared = Device.declOf(Function);
  if (Function.isDeclaration() || !Declared)
    return Author::Unchecked;
  if (Device.isUsers(Function))
    return Author::User;
  if (!Device.File.isInRuntime(Declared->getLocation()))
    return Author::Library;
  const SourcePosition At = Device.File.position(Declared->getLocation());
  const StringRef Header = At.File;
  const bool IsOwn =
      isInNamespace(*Declared, "primitive") || isInNamespace(*Declared, "math") ||
      hasAnnotation(*Declared, "unwarp.fallback") || hasAnnotation(*Declared, "unwarp.opaque") ||
      Header.contains("/unwarp/texture/") || Header.ends_with("/unwarp/curand/poisson.h");
  return IsOwn ? Author::Unchecked : Author::Library;
}

Sites::Sites(DeviceModule &Device)
    : Device(Device), Meeting(callersOf(*Device.IR, [&](const Function &Each) {
        return isMeetingPrimitive(Each, Device);
      })) {
  for (const Function &Each : *Device.IR)
    if (Device.isUsers(Each))
      Users.insert(Each.getSubprogram());
    else if (Meeting.contains(&Each))
      Collectives.insert(Each.getSubprogram());
}

Site Sites::of(const Instruction &At) const {
  const DILocation *Innermost = At.getDebugLoc(), *Place = Innermost;
  bool IsCollective = false;
  for (; Place && !Users.contains(Place->getScope()->getSubprogram());
       Place = Place->getInlinedAt())
    IsCollective |= Collectives.contains(Place->getScope()->getSubprogram());
  return {Device.stringConstant((Place ? Place : Innermost)->getFilename()),
          ConstantInt::get(llvm::Type::getInt32Ty(At.getContext()),
                           Place ? Place->getLine() : Innermost->getLine() | InLibrary),
          IsCollective};
}

CallInst *Sites::callBefore(Instruction &At, StringRef Hook, ArrayRef<Value *> Arguments) const {
  const Site Place = of(At);
  SmallVector<Value *> All(Arguments);
  append_values(All, Place.File, Place.Line);
  IRBuilder<> Builder(&At);
  return Device.callHook(Builder, Hook, All);
}

Instruction *Sites::threadStateIn(Function &Owner) const {
  Instruction *&Known = ThreadStates[&Owner];
  if (!Known) {
    IRBuilder<> Builder(&Owner.getEntryBlock(), startOf(Owner));
    Known = Device.callHook(Builder, "ownState", {});
  }
  return Known;
}

Constant *Sites::number(uint64_t Value) const {
  return ConstantInt::get(llvm::Type::getInt64Ty(Device.IR->getContext()), Value);
}

} // namespace unwarp::checks
