// Compilers vectorize strided bytes badly or not at all, so the fields of a `uchar4` or a `half2`
// are loaded and stored as one word.
#include "Transforms/Passes.h"

#include "Analysis/Affine.h"
#include "Analysis/Dependence.h"
#include "Analysis/Displacement.h"

namespace unwarp {
namespace {

constexpr uint64_t WordSize = 4;

/// A narrow field of a record that is made of whole words.
struct FieldOfWord {
  const Expr *Word;
  /// In bytes.
  uint64_t Offset;
  /// Whether the word is known to start at a multiple of its size.
  bool Aligned;
};

class FieldPacker {
public:
  FieldPacker(const Block &Tree, Kernel &K, const BlockShape &Shape)
      : K(K), Analysis(Tree, Shape, K) {}

  void packStores(Block &Stmts) {
    Block Result;
    for (size_t Next = 0; Next < Stmts.size();) {
      Stmt &S = Stmts[Next];
      packStores(S.Body);
      packStores(S.Else);
      const size_t Length = storesOneWord(llvm::ArrayRef(Stmts).drop_front(Next));
      if (Length == 0)
        Result.push_back(std::move(S));
      else
        storeWord(llvm::ArrayRef(Stmts).slice(Next, Length), Result);
      Next += std::max<size_t>(Length, 1);
    }
    Stmts = std::move(Result);
  }

  const Expr *packLoad(const Expr *E) {
    const std::optional<FieldOfWord> Field =
        E->Kind == Op::Load && !E->HasVolatile ? fieldAt(E->arg(0)) : std::nullopt;
    if (!Field)
      return E;
    return K.cast(K.binary(Op::Shr, K.load(Field->Word), 8 * Field->Offset), E->Ty);
  }

  /// `low | high << 16`, as programs load a word that is aligned to only two bytes.
  void joinHalves(Block &Stmts) {
    for (auto [Position, S] : llvm::enumerate(Stmts)) {
      joinHalves(S.Body);
      joinHalves(S.Else);
      if (!S.is(StmtKind::Assign))
        continue;
      const Stmt *Before = Position != 0 ? &Stmts[Position - 1] : nullptr;
      S.Args[0] = K.rewrite(S.value(), [&](const Expr *E) {
        if (E->Kind == Op::BitOr && E->Ty->Size == WordSize)
          for (const unsigned Low : {0, 1})
            if (const Expr *Word = wordOf(E->arg(Low), E->arg(1 - Low), Before))
              return K.cast(K.load(K.castToPointer(Word, K.uint32())), E->Ty);
        return E;
      });
    }
  }

private:
  /// The address of an unsigned 16-bit load that was widened to a word, or null.
  const Expr *halfIn(const Expr *E) const {
    while (E->isIntCast() && E->Ty->Size == WordSize)
      E = E->arg(0);
    const bool IsHalf = E->Kind == Op::Load && !E->HasVolatile && E->Ty == K.integer(2, false);
    return IsHalf && isStridedNarrow(E->arg(0)) ? E->arg(0) : nullptr;
  }

  const Expr *wordOf(const Expr *Low, const Expr *High, const Stmt *Before) {
    if (Before && Before->is(StmtKind::Assign) && Low == K.read(Before->Target) &&
        !readsAny(Before->value(), assignedIn(*Before)))
      Low = Before->value();
    if (High->isIntCast() && High->arg(0)->Ty->Size == WordSize)
      High = High->arg(0);
    const Expr *First = halfIn(Low);
    const Expr *Second =
        High->Kind == Op::Shl && High->arg(1)->isInt(16) ? halfIn(High->arg(0)) : nullptr;
    if (!First || !Second || constantDistance(First, Second, K) != 2 ||
        splitDisplacement(Second, K).MayWrap)
      return nullptr;
    return First;
  }

  bool isStridedNarrow(const Expr *Address) const {
    const Variable *Object = rootObject(Address);
    const Type *Ty = Address->Ty->Element;
    return Ty->isInt() && Ty->Size < WordSize && !(Object && Object->isPerThread()) &&
           classifyAccess(Address, Analysis.Lanes) >= Access::Strided;
  }

  std::optional<FieldOfWord> fieldAt(const Expr *Address) {
    if (Address->Kind != Op::Field || !isStridedNarrow(Address))
      return std::nullopt;
    uint64_t Offset = 0;
    const Expr *Record = Address;
    for (; Record->Kind == Op::Field; Record = Record->arg(0))
      Offset += Record->Bits;
    const Type *Whole = Record->Ty->Element;
    if (Whole->Size % WordSize != 0 || Offset >= Whole->Size ||
        Offset % Address->Ty->Element->Size != 0)
      return std::nullopt;
    return FieldOfWord{
        K.element(K.castToPointer(Record, K.uint32()), K.constant(K.int32(), Offset / WordSize)),
        Offset % WordSize, Whole->Align >= WordSize};
  }

  /// How many statements it takes to store all of one word, from its first byte up; 0 if they do
  /// not.
  size_t storesOneWord(llvm::ArrayRef<Stmt> Stmts) {
    const auto IsCandidate = [&](const Stmt &S) {
      return S.is(StmtKind::Store) && !S.Volatile && !S.address()->HasLoad &&
             isStridedNarrow(S.address());
    };
    if (!IsCandidate(Stmts.front()))
      return 0;
    const Displacement Start = splitDisplacement(Stmts.front().address(), K);
    const std::optional<FieldOfWord> First = fieldAt(Stmts.front().address());
    const bool Aligned = First && First->Aligned && First->Offset == 0;
    uint64_t Stored = 0;
    for (const auto &[Position, S] : llvm::enumerate(Stmts)) {
      if (!IsCandidate(S))
        return 0;
      const Displacement Place = splitDisplacement(S.address(), K);
      // The earlier stores come late, so only a load of other bytes of some word is safe.
      const auto SeesStored = [&](const Expr *E) {
        if (E->Kind != Op::Load || Stored == 0)
          return false;
        const std::optional<FieldOfWord> Field = fieldAt(E->arg(0));
        return !Aligned || !Field || !Field->Aligned || Field->Offset < Stored;
      };
      if (Place.Base != Start.Base || Place.MayWrap || S.value()->HasVolatile ||
          Place.Bytes != Start.Bytes + static_cast<int64_t>(Stored) ||
          contains(S.value(), SeesStored))
        return 0;
      if ((Stored += S.value()->Ty->Size) >= WordSize)
        return Stored == WordSize ? Position + 1 : 0;
    }
    return 0;
  }

  void storeWord(llvm::ArrayRef<Stmt> Stores, Block &Out) {
    const Expr *Word = K.constant(K.uint32(), 0);
    int64_t Shift = 0;
    for (const Stmt &S : Stores) {
      const Expr *Bits = K.cast(S.value(), K.integer(S.value()->Ty->Size, false));
      Word = K.binary(Op::BitOr, Word, K.binary(Op::Shl, K.cast(Bits, K.uint32()), Shift));
      Shift += S.value()->Ty->bits();
    }
    const Stmt &First = Stores.front();
    const std::optional<FieldOfWord> Field = fieldAt(First.address());
    Out.push_back(makeStore(
        First.Origin,
        Field && Field->Offset == 0 ? Field->Word : K.castToPointer(First.address(), K.uint32()),
        Word));
  }

  Kernel &K;
  const LaneAnalysis Analysis;
};

} // namespace

void packNarrowFields(Block &Tree, Kernel &K, const BlockShape &Shape) {
  FieldPacker Packer(Tree, K, Shape);
  Packer.packStores(Tree);
  Packer.joinHalves(Tree);
  removeDeadCode(Tree);
  K.rewriteAll(Tree, [&](const Expr *E) { return Packer.packLoad(E); });
}

} // namespace unwarp
