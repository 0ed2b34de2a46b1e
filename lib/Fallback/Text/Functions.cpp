#include "Fallback/Text/Functions.h"

#include "Fallback/Text/Expressions.h"
#include "Support/Symbols.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace unwarp::text {
namespace {

/// A longer expression gets a variable.
constexpr size_t MaxExpression = 160;

bool isHint(const Instruction &Operation) {
  const auto *Call = dyn_cast<IntrinsicInst>(&Operation);
  return Call && Call->getType()->isVoidTy() &&
         (Call->isAssumeLikeIntrinsic() ||
          is_contained({Intrinsic::prefetch, Intrinsic::stackrestore}, Call->getIntrinsicID()) ||
          Call->getCalledFunction()->getName().ends_with(".pause"));
}

bool isFixedVariable(const Value &Object) {
  const auto *Variable = dyn_cast<AllocaInst>(&Object);
  return Variable && Variable->isStaticAlloca();
}

bool isScalarVariable(const AllocaInst &Variable) {
  return !Variable.isArrayAllocation() && !Variable.getAllocatedType()->isAggregateType();
}

class FunctionPrinter : ExpressionPrinter {
public:
  FunctionPrinter(const Function &Owner, const DeviceModule &Device, NameTable &Names,
                  Diagnostics &Report)
      : ExpressionPrinter(Names), Owner(Owner), Device(Device), Report(Report) {}

  std::string print() {
    if (const DISubprogram *Described = Owner.getSubprogram())
      Place = {Described->getFilename().str(), Described->getLine()};
    const std::string Start = Place.File.empty() ? "" : lineDirective();
    for (const Instruction &Each : Owner.getEntryBlock())
      if (isFixedVariable(Each))
        declare(cast<AllocaInst>(Each));
    SmallVector<std::string> Parameters;
    for (const Argument &Parameter : Owner.args())
      Parameters.push_back(Locals[&Parameter] =
                               Names.claim((Parameter.getName() + "_in").str(), Scope));
    for (const auto [Number, Each] : enumerate(Owner))
      Labels[&Each] = "b" + utostr(Number);
    for (const BasicBlock &Each : Owner)
      printBlock(Each);
    return Start + specifiersOf(Owner, Device) +
           Names.signature(*Owner.getFunctionType(), Owner.getAttributes(), Names.global(Owner),
                           Parameters) +
           " {" + Declarations + Body + " }\n";
  }

private:
  struct Pending {
    std::string Text;
    bool Reads;
  };

  std::string lineDirective() const {
    return formatv("#line {0} {1}\n", Place.Line, stringLiteral(Place.File));
  }

  void declare(const AllocaInst &Variable) {
    StringRef Wanted = Variable.getName();
    Wanted.consume_back(".addr");
    const std::string &Name = Locals[&Variable] = Names.claim(Wanted, Scope);
    llvm::Type *Type = Variable.getAllocatedType();
    if (!isScalarVariable(Variable) || Variable.getAlign() > Names.layout().getABITypeAlign(Type))
      Declarations += formatv(" alignas({0})", Variable.getAlign().value());
    if (isScalarVariable(Variable))
      Declarations += formatv(" {0} {1};", Names.type(Type), Name);
    else
      Declarations += formatv(" char {0}[{1}];", Name,
                              std::max<uint64_t>(*Variable.getAllocationSize(Names.layout()), 1));
  }

  /// The variable for an instruction's result. A jump may pass no initialization.
  std::string variableFor(const Value &Result) {
    const auto [Known, IsNew] = Locals.try_emplace(&Result, "v" + utostr(Locals.size() + 1));
    if (IsNew)
      Declarations += formatv(isa<PHINode>(Result) ? " {0} {1}, {1}_next;" : " {0} {1};",
                              Names.type(Result.getType()), Known->second);
    return Known->second;
  }

  std::string local(const Value &Local) override {
    if (auto *Waiting = Unwritten.find(&Local); Waiting != Unwritten.end()) {
      UsedLoad |= Waiting->second.Reads;
      return Waiting->second.Text;
    }
    const auto *Parameter = dyn_cast<Argument>(&Local);
    if (isFixedVariable(Local) || (Parameter && Parameter->hasByValAttr()))
      return "ptr(&" + Locals.lookup(&Local) + ")";
    return variableFor(Local);
  }

  Text variableAt(const Value &Address, const llvm::Type &Type) override {
    if (!isFixedVariable(Address) || !isScalarVariable(cast<AllocaInst>(Address)) ||
        cast<AllocaInst>(Address).getAllocatedType() != &Type)
      return std::nullopt;
    return Locals.lookup(&Address);
  }

  void write(const Twine &Statement) {
    if (std::exchange(Moved, false))
      Body += "\n" + lineDirective() + " ";
    Body += (std::exchange(Label, "") + " " + Statement).str();
  }

  /// Gives variables to the expressions that wait for their uses: to all, or to those that load.
  void writePending(bool OnlyLoads) {
    for (const auto &[Result, Waiting] : Unwritten.takeVector())
      if (OnlyLoads && !Waiting.Reads)
        Unwritten.insert({Result, Waiting});
      else
        write(variableFor(*Result) + " = " + Waiting.Text + ";");
  }

  void moveTo(const Instruction &Next) {
    const DILocation *At = Next.getDebugLoc();
    if (!At || At->getLine() == 0 ||
        (At->getLine() == Place.Line && At->getFilename() == Place.File))
      return;
    writePending(/*OnlyLoads=*/true);
    Place = {At->getFilename().str(), At->getLine()};
    Moved = true;
  }

  void forgetOperands(const Instruction &Operation) {
    for (const Value *Used : Operation.operand_values())
      Unwritten.erase(Used);
  }

  void refuse(const Instruction &Operation) {
    const auto *Call = dyn_cast<CallBase>(&Operation);
    const StringRef What = !Call                 ? Operation.getOpcodeName()
                           : Call->isInlineAsm() ? "asm"
                           : isa<CallInst>(Call) ? Call->getCalledOperand()->getName()
                                                 : "try";
    Report.error({Place.File, Place.Line, 1},
                 "a translation cannot hold this construct of device code (" + What +
                     "); compile the file to an object, without sanitizers or coverage");
  }

  void printOperation(const Instruction &Operation) {
    UsedLoad = false;
    const Text Computed = expression(Operation);
    forgetOperands(Operation);
    if (!Computed || Names.type(Operation.getType()).empty())
      return refuse(Operation);
    const auto *User = Operation.hasOneUse() ? cast<Instruction>(Operation.user_back()) : nullptr;
    if (Operation.mayHaveSideEffects() || isa<AllocaInst>(Operation))
      writePending(/*OnlyLoads=*/true);
    else if (Operation.use_empty() && !Operation.mayReadFromMemory())
      return;
    else if (User && User->getParent() == Operation.getParent() && !isa<PHINode>(User) &&
             Computed->size() <= MaxExpression) {
      const bool IsName =
          all_of(*Computed, [](char Letter) { return isAlnum(Letter) || Letter == '_'; });
      Unwritten.insert({&Operation,
                        {IsName ? *Computed : "(" + *Computed + ")",
                         UsedLoad || Operation.mayReadFromMemory()}});
      return;
    }
    write((Operation.use_empty() ? "" : variableFor(Operation) + " = ") + *Computed + ";");
  }

  std::string jump(const BasicBlock &From, const BasicBlock *To) {
    std::string Copies;
    for (const PHINode &Merged : To->phis())
      Copies +=
          variableFor(Merged) + "_next = " + operand(Merged.getIncomingValueForBlock(&From)) + "; ";
    const std::string Jump = "goto " + Labels.lookup(To) + ";";
    return Copies.empty() ? Jump : "{ " + Copies + Jump + " }";
  }

  void printExit(const Instruction &Exit) {
    const BasicBlock &From = *Exit.getParent();
    if (const auto *Branch = dyn_cast<BranchInst>(&Exit)) {
      write(Branch->isUnconditional() ? jump(From, Branch->getSuccessor(0))
                                      : "if (" + operand(Branch->getCondition()) + ") " +
                                            jump(From, Branch->getSuccessor(0)) + " else " +
                                            jump(From, Branch->getSuccessor(1)));
    } else if (const auto *Switch = dyn_cast<SwitchInst>(&Exit)) {
      write("switch (" + operand(Switch->getCondition()) + ") {");
      for (const auto &Case : Switch->cases())
        write("case " + operand(Case.getCaseValue()) + ": " + jump(From, Case.getCaseSuccessor()));
      write("default: " + jump(From, Switch->getDefaultDest()) + " }");
    } else if (isa<ReturnInst>(Exit)) {
      write(Exit.getNumOperands() == 0 ? "return;" : "return " + operand(Exit.getOperand(0)) + ";");
    } else if (isa<UnreachableInst>(Exit)) {
      write("__builtin_unreachable();");
    } else {
      refuse(Exit);
    }
    Unwritten.clear();
  }

  void printBlock(const BasicBlock &Block) {
    if (!pred_empty(&Block))
      Label = " " + Labels.lookup(&Block) + ":";
    for (const Instruction &Each : Block) {
      if (isFixedVariable(Each) || isHint(Each))
        continue;
      moveTo(Each);
      if (isa<PHINode>(Each))
        write(formatv("{0} = {0}_next;", variableFor(Each)));
      else if (Each.isTerminator())
        printExit(Each);
      else
        printOperation(Each);
    }
  }

  const Function &Owner;
  const DeviceModule &Device;
  Diagnostics &Report;
  StringSet<> Scope;
  DenseMap<const Value *, std::string> Locals, Labels;
  /// The results that have one use, in this block, where their expressions will stand.
  MapVector<const Value *, Pending> Unwritten;
  bool UsedLoad = false;
  SourcePosition Place;
  /// What the next statement must be preceded by.
  bool Moved = false;
  std::string Label;
  std::string Declarations, Body;
};

} // namespace

std::string specifiersOf(const Function &Declared, const DeviceModule &Device) {
  if (Declared.isDeclaration())
    return Declared.doesNotAccessMemory() ? "extern \"C\" __attribute__((const)) "
                                          : "extern \"C\" ";
  const bool IsOwn = Declared.hasLocalLinkage() || Declared.getName().starts_with(SymbolPrefix);
  return std::string(!IsOwn                                         ? "extern \"C\" "
                     : Declared.hasFnAttribute(Attribute::NoInline) ? "static "
                                                                    : "static inline ") +
         (Declared.isWeakForLinker() ? "__attribute__((weak)) " : "") +
         (Device.isUsers(Declared) ? "UNWARP_KERNEL_TARGET " : "UNWARP_LIBRARY_CODE ");
}

std::string printFunction(const Function &Defined, const DeviceModule &Device, NameTable &Names,
                          Diagnostics &Report) {
  return FunctionPrinter(Defined, Device, Names, Report).print();
}

} // namespace unwarp::text
