#include "Fallback/Passes.h"
#include "Frontend/Sema/Kernels.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace unwarp {

static constexpr StringLiteral GridConstantMark = "unwarp.grid_constant";

/// Clang marks each annotated parameter's variable, in order, once it has its value.
static SmallVector<IntrinsicInst *> gridConstantMarks(Function &Kernel) {
  SmallVector<IntrinsicInst *> Marks;
  for (Instruction &Each : Kernel.getEntryBlock()) {
    auto *Mark = dyn_cast<IntrinsicInst>(&Each);
    if (StringRef Text; Mark && Mark->getIntrinsicID() == Intrinsic::var_annotation &&
                        getConstantStringInfo(Mark->getArgOperand(1), Text) &&
                        Text == GridConstantMark)
      Marks.push_back(Mark);
  }
  return Marks;
}

void shareGridConstants(DeviceModule &Device) {
  for (Function *Kernel : to_vector(make_pointer_range(*Device.IR))) {
    const clang::FunctionDecl *Declared = Device.declOf(*Kernel);
    if (!Declared || Kernel->isDeclaration() || !hasAnnotation(*Declared, "unwarp.global") ||
        !Declared->getBody(Declared))
      continue;
    const auto IsShared = [](const clang::ParmVarDecl *Parameter) {
      return hasAnnotation(*Parameter, GridConstantMark);
    };
    for (const auto [Parameter, Mark] :
         zip(make_filter_range(Declared->parameters(), IsShared), gridConstantMarks(*Kernel))) {
      IRBuilder<> Builder(Mark);
      Value *Shared = Device.callHook(Builder, "argument",
                                      Builder.getInt32(Parameter->getFunctionScopeIndex()));
      Mark->getArgOperand(0)->replaceUsesWithIf(Shared, [After = Mark](const Use &Each) {
        const auto *Using = cast<Instruction>(Each.getUser());
        return Using->getParent() != After->getParent() || After->comesBefore(Using);
      });
    }
  }
}

} // namespace unwarp
