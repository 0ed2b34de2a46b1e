// The runtime passes a kernel's arguments as an array of their addresses.
#include "Fallback/Passes.h"
#include "Support/Symbols.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/CodeGen/CGFunctionInfo.h"
#include "clang/CodeGen/CodeGenABITypes.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace unwarp {
namespace {

/// How the calling convention passes one parameter.
struct Passing {
  clang::QualType Type;
  uint64_t Size = 0;
  Align Alignment;
  /// By its address, as the one argument.
  bool IsIndirect = false;
  /// The arguments that hold its bytes, each with its offset.
  SmallVector<std::pair<unsigned, uint64_t>, 2> Pieces{};
};

std::vector<Passing> passingOf(const clang::FunctionDecl &Kernel, Generator &Source,
                               const DataLayout &Layout) {
  const clang::ASTContext &Context = Kernel.getASTContext();
  const clang::CodeGen::CGFunctionInfo &Convention = clang::CodeGen::arrangeFreeFunctionType(
      Source.clang().CGM(),
      Kernel.getType()->getCanonicalTypeUnqualified().castAs<clang::FunctionProtoType>());
  std::vector<Passing> All;
  unsigned Next = 0;
  for (const auto [Parameter, Argument] : zip_equal(Kernel.parameters(), Convention.arguments())) {
    const clang::CodeGen::ABIArgInfo &How = Argument.info;
    const clang::TypeInfoChars Shape = Context.getTypeInfoInChars(Parameter->getType());
    Passing &Made = All.emplace_back(Parameter->getType(), Shape.Width.getQuantity(),
                                     Shape.Align.getAsAlign(), How.isIndirect());
    if (How.isIgnore())
      continue;
    assert((How.isIndirect() || How.isDirect() || How.isExtend()) && "an unknown convention");
    const uint64_t Start = How.isIndirect() ? 0 : How.getDirectOffset();
    auto *Record = How.isDirect() ? dyn_cast<StructType>(How.getCoerceToType()) : nullptr;
    if (!Record || !How.getCanBeFlattened())
      Made.Pieces.emplace_back(Next++, Start);
    else
      for (const TypeSize Offset : Layout.getStructLayout(Record)->getMemberOffsets())
        Made.Pieces.emplace_back(Next++, Start + Offset);
  }
  return All;
}

/// A register may be wider than what is left of the object.
Value *roomFor(const Passing &Parameter, IRBuilderBase &Builder) {
  AllocaInst *Room = Builder.CreateAlloca(
      ArrayType::get(Builder.getInt8Ty(), alignTo(Parameter.Size, 8)), nullptr, "argument");
  Room->setAlignment(std::max(Parameter.Alignment, Align(8)));
  return Room;
}

bool isReadOnly(clang::QualType Type) {
  const clang::CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Type.isConstQualified() && !(Class && Class->hasMutableFields());
}

/// Clang counts on the alignment of a slot in the stack, and the launch's argument has its type's.
void limitAlignment(Argument &Object, Align Most) {
  Object.removeAttr(Attribute::Alignment);
  for (Instruction &Each : instructions(*Object.getParent())) {
    if (auto *Load = dyn_cast<LoadInst>(&Each);
        Load && getUnderlyingObject(Load->getPointerOperand(), 0) == &Object)
      Load->setAlignment(std::min(Load->getAlign(), Most));
    if (auto *Copy = dyn_cast<MemTransferInst>(&Each);
        Copy && getUnderlyingObject(Copy->getSource(), 0) == &Object)
      Copy->setSourceAlignment(std::min(Copy->getSourceAlign().valueOrOne(), Most));
  }
}

/// As on a GPU, a thread's copy of an argument has no constructor or destructor run.
void addThread(Function &Kernel, ArrayRef<Passing> Parameters, size_t Number,
               DeviceModule &Device) {
  Function &Thread = Device.addEntry(symbolOf(Part::Thread, Number));
  IRBuilder<> Builder(&Thread.getEntryBlock());
  SmallVector<Value *> Arguments;
  for (const auto [Index, Parameter] : enumerate(Parameters)) {
    if (Parameter.Pieces.empty())
      continue;
    Value *Object =
        Builder.CreateLoad(Builder.getPtrTy(),
                           Builder.CreateConstGEP1_64(Builder.getPtrTy(), Thread.getArg(0), Index));
    if (!Parameter.IsIndirect || !isReadOnly(Parameter.Type)) {
      Value *Copy = roomFor(Parameter, Builder);
      Builder.CreateMemCpy(Copy, Parameter.Alignment, Object, Align(), Parameter.Size);
      Object = Copy;
    }
    for (const auto &[Position, Offset] : Parameter.Pieces) {
      Kernel.removeParamAttr(Position, Attribute::ByVal);
      if (Parameter.IsIndirect) {
        limitAlignment(*Kernel.getArg(Position), Parameter.Alignment);
        Arguments.push_back(Object);
        continue;
      }
      llvm::Type *Wanted = Kernel.getArg(Position)->getType();
      Value *Piece =
          Builder.CreateAlignedLoad(Wanted->isIntegerTy(1) ? Builder.getInt8Ty() : Wanted,
                                    Builder.CreatePtrAdd(Object, Builder.getInt64(Offset)),
                                    commonAlignment(Align(8), Offset));
      Arguments.push_back(Wanted->isIntegerTy(1) ? Builder.CreateIsNotNull(Piece) : Piece);
    }
  }
  CallInst *Call = Builder.CreateCall(&Kernel, Arguments);
  for (unsigned Position = 0; Position < Kernel.arg_size(); ++Position)
    for (const Attribute::AttrKind Extension : {Attribute::SExt, Attribute::ZExt})
      if (Kernel.hasParamAttribute(Position, Extension))
        Call->addParamAttr(Position, Extension);
  Builder.CreateRetVoid();
}

/// To other device code, a kernel is a function that launches it, like the host's stub.
void addLauncher(Function &Kernel, ArrayRef<Passing> Parameters, size_t Number,
                 DeviceModule &Device) {
  Function &Launcher = *Function::Create(Kernel.getFunctionType(), GlobalValue::InternalLinkage,
                                         "launch", *Device.IR);
  Launcher.setAttributes(Kernel.getAttributes());
  Kernel.replaceAllUsesWith(&Launcher);
  Device.offerAddress(symbolOf(Part::Launcher, Number), Launcher);
  if (!Device.Request.HasHost && Device.Options.Relocatable) {
    Launcher.takeName(&Kernel);
    Launcher.setLinkage(Kernel.getLinkage());
    Kernel.setName("kernel");
  }

  IRBuilder<> Builder(BasicBlock::Create(Kernel.getContext(), "", &Launcher));
  Value *Addresses = Builder.CreateAlloca(ArrayType::get(Builder.getPtrTy(), Parameters.size() + 1),
                                          nullptr, "arguments");
  for (const auto [Index, Parameter] : enumerate(Parameters)) {
    Value *Object = Parameter.IsIndirect ? Launcher.getArg(Parameter.Pieces.front().first)
                                         : roomFor(Parameter, Builder);
    if (!Parameter.IsIndirect)
      for (const auto &[Position, Offset] : Parameter.Pieces) {
        Value *Piece = Launcher.getArg(Position);
        Builder.CreateAlignedStore(Piece->getType()->isIntegerTy(1)
                                       ? Builder.CreateZExt(Piece, Builder.getInt8Ty())
                                       : Piece,
                                   Builder.CreatePtrAdd(Object, Builder.getInt64(Offset)), Align());
      }
    Builder.CreateStore(Object, Builder.CreateConstGEP1_64(Builder.getPtrTy(), Addresses, Index));
  }
  Device.callHook(
      Builder, "launch",
      {Device.IR->getOrInsertGlobal(symbolOf(Part::Description, Number), Builder.getInt8Ty()),
       Addresses});
  Builder.CreateRetVoid();
}

} // namespace

BitVector addEntries(DeviceModule &Device, Generator &Source) {
  // These would keep every annotated function alive.
  for (const StringRef List : {"llvm.global.annotations", "llvm.used", "llvm.compiler.used"})
    if (GlobalVariable *Marks = Device.IR->getNamedGlobal(List))
      Marks->eraseFromParent();
  const auto Find = [&](const clang::FunctionDecl *Declared) -> Function & {
    return *Device.IR->getFunction(Source.clang().GetMangledName(clang::GlobalDecl(Declared)));
  };

  BitVector Launched(Device.Request.Code.Kernels.size());
  for (const auto [Number, Facts] : enumerate(Device.Request.Code.Kernels)) {
    Function &Kernel = Find(Facts.Kernel);
    const std::vector<Passing> Parameters =
        passingOf(*Facts.Kernel, Source, Kernel.getDataLayout());
    Kernel.removeDeadConstantUsers();
    // A module's kernels are known by their launchers' addresses.
    Launched[Number] = !Kernel.use_empty() || !Device.Request.HasHost;
    if (Launched[Number])
      addLauncher(Kernel, Parameters, Number, Device);
    Kernel.setLinkage(GlobalValue::InternalLinkage);
    addThread(Kernel, Parameters, Number, Device);
  }
  for (const auto [Number, Task] : enumerate(Device.Request.Device.Declared.Tasks)) {
    Function &Entry = Device.addEntry(symbolOf(Part::Task, Number));
    IRBuilder<> Builder(&Entry.getEntryBlock());
    Builder.CreateCall(&Find(Task), Entry.getArg(0));
    Builder.CreateRetVoid();
  }
  return Launched;
}

} // namespace unwarp
