// What nvcc's assembler refuses: too much memory, functions that nothing defines, and instructions
// that the architecture lacks. It sees only the code that is left after optimization.
#include "Frontend/Ptx/PtxFunction.h"
#include "Frontend/Strict/Rules.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringExtras.h"

#include <map>

using namespace clang;

namespace unwarp::strict {
namespace {

constexpr uint64_t MaxConstantBytes = 64 << 10, MaxStaticSharedBytes = 48 << 10;

/// Reports the variable with which these come to take more than `Limit`.
void checkTotalSize(ArrayRef<const VarDecl *> Variables, uint64_t Limit, const Twine &Owner,
                    StringRef Memory, const Review &R) {
  const ASTContext &Context = R.File.context();
  const VarDecl *First = nullptr;
  uint64_t Bytes = 0;
  for (const VarDecl *Variable : Variables) {
    // Sizes are multiples of most alignments, and nvcc may order the variables to pad less.
    Bytes += Context.getTypeSizeInChars(Variable->getType()).getQuantity();
    if (!First && Bytes > Limit && R.isUsers(Variable->getLocation()))
      First = Variable;
  }
  if (First)
    R.error(First->getLocation(), Owner + " has " + Twine(Bytes) + " bytes of " + Memory +
                                      " memory, and may have " + Twine(Limit));
}

void checkConstantMemory(const Review &R) {
  std::vector<const VarDecl *> Constants;
  for (const VarDecl *Variable : R.Declared.Variables)
    if (memorySpaceOf(*Variable) == MemorySpace::Constant && !Variable->isTemplated() &&
        Variable->isThisDeclarationADefinition())
      Constants.push_back(Variable);
  checkTotalSize(Constants, MaxConstantBytes, "this file", "constant", R);
}

void checkSharedMemory(const FunctionDecl &Kernel, const Review &R) {
  llvm::SetVector<const VarDecl *> Used;
  llvm::DenseSet<const Stmt *> Stores;
  const auto Visit = [&](const Stmt &Statement) {
    // A variable that is only ever stored to is dropped.
    if (const auto *Store = dyn_cast<BinaryOperator>(&Statement);
        Store && Store->getOpcode() == BO_Assign) {
      const Expr *Target = Store->getLHS();
      while (const auto *Element = dyn_cast<ArraySubscriptExpr>(Target))
        Target = Element->getBase()->IgnoreParenImpCasts();
      Stores.insert(Target);
    }
    const auto *Name = dyn_cast<DeclRefExpr>(&Statement);
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    if (Variable && !Stores.contains(Name) && !Variable->hasExternalStorage() &&
        memorySpaceOf(*Variable) == MemorySpace::Shared)
      Used.insert(Variable);
  };
  for (const FunctionDecl *Function : reachedFrom(&Kernel, Branches::Live, R))
    forEachEvaluated(*Function, Branches::Live, Visit);
  checkTotalSize(Used.getArrayRef(), MaxStaticSharedBytes, quoted(Kernel), "static shared", R);
}

void checkCallee(const Stmt &Call, const Review &R) {
  const FunctionDecl *Callee = calleeOf(Call);
  if (!Callee)
    return;
  if (R.File.isInRuntime(Callee->getLocation()) &&
      llvm::is_contained({"__ballot", "__any", "__all"}, identifierOf(*Callee)))
    R.error(Call.getBeginLoc(), "CUDA 13 has only '" + Callee->getName() + "_sync'");
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  const FunctionDecl *Pattern = Callee->getTemplateInstantiationPattern(/*ForDefinition=*/true);
  const bool IsDefined = Callee->isDefined() || Callee->isDefaulted() ||
                         (Pattern && Pattern->isDefined()) || (Method && Method->isVirtual());
  // NVIDIA's own library defines names that start with underscores.
  if (!IsDefined && !R.Request.Relocatable && !identifierOf(*Callee).starts_with("__") &&
      R.isUsers(Callee->getCanonicalDecl()->getLocation()) &&
      llvm::is_contained({ExecutionSpace::Device, ExecutionSpace::HostDevice}, R.spaceOf(*Callee)))
    R.error(Call.getBeginLoc(),
            quoted(*Callee) + " is not defined in this file, so calling it needs -rdc=true");
}

/// The first architecture that has an instruction, which ends in a dot here.
unsigned archOfInstruction(StringRef Spelled) {
  static const NameSet Since90 =
      "{stmatrix,elect,mapa,getctarank,griddepcontrol,wgmma,setmaxnreg,cp.async.bulk}.* "
      "*.cluster.* *::cluster.* mbarrier.{try_wait,*expect_tx,complete_tx}.* fence.proxy.async* "
      "{add,sub,mul,set,setp,ex2,tanh,atom,red}.*bf16* {atom,red}.*.v[248].* "
      "mma.*.m16n8k*.f64.*";
  static const NameSet Since89 = "*.e{4m3,5m2}*";
  static const NameSet Since80 =
      "{cp.async,mbarrier,redux,createpolicy,discard,applypriority,mma.sp}* *.{bf16,tf32}* "
      "*.{NaN,relu,L2::cache_hint,L2::256B}.* {min,max}.*f16* cvt.*f16x2.f32. {mma,wmma}.*.f64.* "
      "mma.*.m16n8k{16,32,64,128,256}.*";
  return Since90.contains(Spelled)   ? 900
         : Since89.contains(Spelled) ? 890
         : Since80.contains(Spelled) ? 800
                                     : 0;
}

/// The tokens between the parentheses, if the statement is what an `asm` has become.
ArrayRef<Token> asmBehind(const Stmt &Statement, const Review &R) {
  const std::optional<unsigned> Origin =
      isa<CompoundStmt>(Statement) ? R.originOf(Statement.getBeginLoc()) : std::nullopt;
  if (!Origin || !R.Written[*Origin].isOneOf("asm", "__asm", "__asm__"))
    return {};
  const ArrayRef<Token> Rest = R.Written.drop_front(*Origin).drop_until(std::mem_fn(&Token::opens));
  return Rest.slice(1, matchingBracket(Rest, 0).value_or(1) - 1);
}

void checkInstructions(const Stmt &Statement, const Review &R) {
  std::string Text;
  for (const Token &Literal : asmBehind(Statement, R).take_while([](const Token &Word) {
         return Word.Kind == TokenKind::Literal;
       }))
    Text += join(llvm::split(join(llvm::split(Literal.Text.trim('"'), "\\n"), " "), "\\t"), " ");
  SmallVector<StringRef> Words;
  llvm::SplitString(Text, Words, " \t\n;,{}[]()");
  for (const StringRef Word : Words) {
    if (!Word.contains('.') || !llvm::isAlpha(Word.front()))
      continue;
    if ((Word.starts_with("shfl.") || Word.starts_with("vote.")) && !Word.contains(".sync"))
      R.error(Statement.getBeginLoc(), "CUDA 13 has '" + Word + "' only with '.sync'");
    R.requireArch(Statement.getBeginLoc(), "'" + Word + "'", archOfInstruction(Word.str() + "."));
  }
}

void checkOperands(const Stmt &Statement, const Review &R) {
  // The registers by their constraints: the size, and whether they hold floating point.
  static const std::map<StringRef, std::pair<int64_t, bool>> Registers = {
      {"h", {2, false}}, {"r", {4, false}}, {"l", {8, false}}, {"f", {4, true}}, {"d", {8, true}}};
  const ArrayRef<Token> Asm = asmBehind(Statement, R);
  llvm::StringMap<StringRef> Constraints;
  for (unsigned At = 1; At < Asm.size(); ++At)
    if (Asm[At].is("(")) {
      const std::string Name = ptx::argumentName(Constraints.size());
      const StringRef Constraint = Asm[At - 1].Text.trim('"');
      Constraints[Constraint.find_first_of("=+") == 0 ? Name + "_out" : Name] =
          Constraint.ltrim("=+&");
      At = matchingBracket(Asm, At).value_or(At);
    }
  if (Constraints.empty())
    return;
  for (const Stmt *Child : Statement.children()) {
    const auto *Declaration = dyn_cast<DeclStmt>(Child);
    const auto *Operand = Declaration ? dyn_cast<VarDecl>(*Declaration->decl_begin()) : nullptr;
    const auto Register =
        Operand ? Registers.find(Constraints.lookup(Operand->getName())) : Registers.end();
    if (Register == Registers.end())
      continue;
    const QualType Type = Operand->getType().getNonReferenceType();
    if (Register->second !=
        std::pair(R.File.context().getTypeSizeInChars(Type).getQuantity(), Type->isFloatingType()))
      R.error(Statement.getBeginLoc(), "the constraint \"" + Register->first +
                                           "\" does not suit an operand of type '" +
                                           Type.getCanonicalType().getAsString() + "'");
  }
}

} // namespace

void checkAssembly(const Review &R) {
  const Functions Emitted = compiledForDevice(Branches::Live, R);
  for (const FunctionDecl *Function : Emitted)
    if (R.isUsers(Function->getLocation()))
      forEachEvaluated(*Function, Branches::Live, [&](const Stmt &Statement) {
        checkOperands(Statement, R);
        // nvcc leaves a module to be assembled when it is loaded.
        if (R.Request.HasHost) {
          checkInstructions(Statement, R);
          checkCallee(Statement, R);
        }
      });
  if (!R.Request.HasHost)
    return;
  checkConstantMemory(R);
  if (R.Options.HasLargeStaticShared)
    return;
  for (const FunctionDecl *Kernel : R.Declared.Kernels)
    if (Emitted.contains(Kernel))
      checkSharedMemory(*Kernel, R);
}

} // namespace unwarp::strict
