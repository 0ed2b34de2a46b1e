// Arithmetic on halves is done in floats. A result that only goes on to more arithmetic need be
// rounded, but not packed.
#include "Transforms/Passes.h"

#include "Analysis/Casts.h"
#include "Analysis/Liveness.h"

namespace unwarp {

static bool callsCodec(const Expr *E, llvm::StringRef Name) {
  llvm::StringRef Called = E->Kind == Op::Call ? llvm::StringRef(E->Function->Name) : "";
  return Called.consume_front("::unwarp::narrow::") && Called == Name;
}

/// The registers that hold nothing but results of encodeHalf.
static VariableSet findEncoded(const Definitions &Defined) {
  VariableSet Found;
  for (const auto &[Register, Assignments] : Defined.Of)
    if (Register->Ty->isInt() && Register->Ty->Size >= 2 && !Defined.MaybeUnset.test(Register->Id))
      Found.set(Register->Id);
  const auto Encodes = [&](const Stmt *S) {
    const Expr *Value = S->is(StmtKind::Assign) ? withoutCodeCasts(S->value()) : nullptr;
    return Value && !Value->HasVolatile &&
           (callsCodec(Value, "encodeHalf") || Value->isConstant() ||
            (Value->Kind == Op::Read && Found.test(Value->Var->Id)));
  };
  for (bool Shrank = true; std::exchange(Shrank, false);)
    for (const auto &[Register, Assignments] : Defined.Of)
      if (Found.test(Register->Id) && !llvm::all_of(Assignments, Encodes)) {
        Found.reset(Register->Id);
        Shrank = true;
      }
  return Found;
}

void widenHalves(Block &Tree, Kernel &K, const BlockShape &Shape) {
  const Callee *Decode = nullptr;
  walkExprs(Tree,
            [&](const Expr *E) { Decode = callsCodec(E, "decodeHalf") ? E->Function : Decode; });
  if (!Decode || !Shape.target().ConvertsHalves)
    return;
  const Type *Float = K.real(4);
  llvm::DenseMap<const Variable *, const Variable *> Wide;
  for (const unsigned Id : findEncoded(findDefinitions(Tree)))
    Wide[K.variable(Id)] = K.addVariable(K.variable(Id)->Name, Float);
  const auto Widened = [&](const Expr *Code) -> const Expr * {
    Code = withoutCodeCasts(Code);
    return Code->Kind == Op::Read && Wide.contains(Code->Var) ? K.read(Wide[Code->Var]) : nullptr;
  };

  // The float comes first, since both may read their own old values.
  expand(Tree, [&](Stmt S, Block &Out) {
    if (const Variable *Twin = S.Target ? Wide.lookup(S.Target) : nullptr) {
      const Expr *Code = K.cast(K.cast(S.value(), K.integer(2, false)), K.uint32());
      const Expr *Value = K.spill("rounded", K.call(Decode, Float, Code), S.Origin, Out);
      const Stmt &Placed = Out.emplace_back(std::move(S));
      Out.push_back(makeAssign(Placed.Origin, Twin, Value));
    } else {
      Out.push_back(std::move(S));
    }
  });
  K.rewriteAll(Tree, [&](const Expr *E) {
    const bool Decodes = callsCodec(E, "decodeHalf");
    const Expr *Value = Decodes || callsCodec(E, "widenHalf") ? Widened(E->arg(0)) : nullptr;
    if (!Value || Decodes)
      return Value ? Value : E;
    return K.select(K.binary(Op::Eq, Value, Value), Value, K.constant(Float, INT32_MAX));
  });
  removeDeadCode(Tree);
  inlineTemporaries(Tree, K);
}

} // namespace unwarp
