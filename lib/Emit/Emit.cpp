#include "Emit/Emit.h"

#include "Emit/Function.h"
#include "Support/Sources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace unwarp {

void EmitContext::markLines(const Stmt &S, Writer &Out) const {
  if (!MarksLines)
    return;
  const SourcePosition At = K.position(S.Origin);
  Out.markLines(llvm::formatv("#line {0} {1}\n", At.Line, stringLiteral(At.File)));
}

static std::string functionName(const BlockShape &Shape) {
  if (!Shape.Likely)
    return "general";
  if (Shape.threads() == 0)
    return "likely";
  return llvm::formatv("block_{0}x{1}x{2}", Shape.Size[0], Shape.Size[1], Shape.Size[2]);
}

/// Empty if the version fits every launch.
static std::string fitsLaunch(const Version &Made) {
  const BlockShape &Shape = Made.Shape;
  llvm::SmallVector<std::string> Tests;
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    if (Shape.Size[Axis] != 0)
      Tests.push_back(llvm::formatv("launch.BlockDim.{0} == {1}", "xyz"[Axis], Shape.Size[Axis]));
  if (Shape.Size[0] == 0 && Shape.Lanes != 0 && Shape.WholeRows)
    Tests.push_back(llvm::formatv("launch.BlockDim.x % {0} == 0", Shape.Lanes));
  if (Shape.Likely)
    Tests.push_back(llvm::formatv("launch.GridDim.x <= {0}", Shape.maxGridX()));
  if (Shape.mayLackSlots())
    Tests.push_back(llvm::formatv("lanes::slotsFor(launch.BlockDim, {0}) <= {1}",
                                  Shape.target().Lanes, Shape.paddedSlots()));
  if (!Made.Provided->isTrue())
    Tests.push_back(functionName(Shape) + "_fits(launch)");
  return llvm::join(Tests, " && ");
}

static std::string refuseLargeAllocations(const Plan &Planned, uint64_t SmallestElement) {
  const auto RefuseIf = [](const std::string &Operands) {
    return "  if (lanes::indexMayWrap(launch, " + Operands + "))\n    return nullptr;\n";
  };
  if (!Planned.Indexed)
    return RefuseIf(std::to_string(SmallestElement));
  std::string Text;
  for (const IndexedPointer &Each : *Planned.Indexed)
    Text += RefuseIf(llvm::formatv("{0}, {1}, {2}", std::max(SmallestElement, Each.SmallestElement),
                                   Each.ArgumentIndex, Each.Offset));
  return Text;
}

static bool mayLockMemory(const Stmt &S) {
  if (S.is(StmtKind::Atomic) || S.is(StmtKind::CombinedAtomic))
    return S.Scope == AtomicScope::Locked;
  return S.is(StmtKind::Call) && S.Function->Kind == Callee::Opaque && S.Function->SharedByRow == 0;
}

static std::string printSelect(const Plan &Planned, const Kernel &Owner) {
  std::string Text =
      "UNWARP_GLUE static ::unwarp::RunBlocks select(const ::unwarp::Grid &launch) {\n";
  uint64_t Smallest = UINT64_MAX;
  for (const Version &Made : Planned.Versions)
    Smallest = std::min(Smallest, Made.SmallestIndexedElement);
  if (Smallest != UINT64_MAX)
    Text += refuseLargeAllocations(Planned, Smallest);
  const auto Sums = [](const Version &Made) {
    return contains(Made.Tree, [](const Stmt &S) { return S.Scope >= AtomicScope::Summed; });
  };
  const bool OnlySums = llvm::none_of(
      Planned.Versions, [](const Version &Made) { return contains(Made.Tree, mayLockMemory); });
  for (const Version &Made : Planned.Versions) {
    const std::string Test = fitsLaunch(Made);
    std::string Run = "lanes::forEachBlock<" + functionName(Made.Shape) + ">";
    if (Owner.ProcessorFlushes)
      Run = "lanes::flushing<" + Run + ">";
    if (Sums(Made) || (Made.Shape.Likely && Sums(Planned.Versions.back())))
      Run = "lanes::withSums<" + Run + (OnlySums ? ", true>" : ", false>");
    if (Made.Shape.Fibers != BlockShape::None)
      Run = llvm::formatv("lanes::onFibers(launch, ::unwarp::FiberUnit::{0}, {1})",
                          Made.Shape.Fibers == BlockShape::ForEachWarp ? "Warp" : "Block", Run);
    Text += (Test.empty() ? "" : "  if (" + Test + ")\n  ") + "  return " + Run + ";\n";
  }
  return Text + (fitsLaunch(Planned.Versions.back()).empty() ? "" : "  return nullptr;\n") + "}\n";
}

static std::string printVectorFunctions(const Plan &Planned, EmitContext &Shared) {
  const BlockShape &Shape = Planned.Versions.front().Shape;
  const auto Trees = llvm::map_range(
      Planned.Versions, [](const Version &Made) { return LeveledTree(&Made.Tree, &Made.Levels); });
  Shared.Calls = vectorizeCalls(llvm::to_vector(Trees), Shape.target(), Shared.K);
  Names Free;
  std::string Text;
  for (const VectorFunction &Function : Shared.Calls.Functions) {
    // The C library may have a macro of the function's own name.
    const std::string Name = Free.claim(Function.Name + "_of");
    Shared.FunctionNames[&Function] = Name;
    Text += printVectorFunction(Function, Shape.Machine, Shared);
    Shared.FunctionNames[&Function] = "math::" + Name;
  }
  return Text.empty() ? "" : "namespace math {\n" + Text + "} // namespace math\n\n";
}

EmittedKernel emitKernel(const Plan &Planned, llvm::StringRef Namespace, bool MarksLines,
                         Kernel &Owner) {
  EmitContext Shared{Owner};
  std::string Functions = printVectorFunctions(Planned, Shared);
  Shared.MarksLines = MarksLines;
  for (const Version &Made : llvm::reverse(Planned.Versions)) {
    const std::string Name = functionName(Made.Shape);
    Functions +=
        printBlockFunction(Made, Name, Shared) + (MarksLines ? "#line 1 \"<unwarp>\"\n" : "\n");
    if (!Made.Provided->isTrue())
      Functions += printLaunchTest(Made.Provided, Name + "_fits", Shared) + "\n";
  }
  std::string Text =
      "UNWARP_BEGIN_LOOPS\nnamespace {\nnamespace " + Namespace.str() +
      " {\nnamespace gpu = ::unwarp::gpu;\nnamespace lanes = ::unwarp::lanes;\n" +
      (Planned.Versions.front().Shape.target().hasVectors() ? "namespace simd = ::unwarp::simd;\n\n"
                                                            : "\n") +
      Shared.Types.definitions() + Functions + printSelect(Planned, Owner) + "} // namespace " +
      Namespace.str() + "\n} // namespace\nUNWARP_END_LOOPS\n";
  return {std::move(Text), Shared.OutOfLineCalls};
}

} // namespace unwarp
