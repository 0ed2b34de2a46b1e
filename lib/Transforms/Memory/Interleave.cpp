// Element `i` of all lanes is then one contiguous run, which a uniform `i` loads as a vector.
#include "Transforms/Passes.h"

#include "Analysis/Displacement.h"
#include "Analysis/PrivateAccesses.h"

#include "llvm/ADT/SetVector.h"

namespace unwarp {

namespace {

/// What an element of the object's interleaved form would be, or null if it can have none.
const Type *wordFor(llvm::ArrayRef<const Expr *> Addresses, Kernel &K) {
  const auto SizeAt = [](const Expr *Address) { return Address->Ty->Element->Size; };
  if (!llvm::all_of(Addresses, [&](const Expr *Each) { return wordIndex(Each, SizeAt(Each), K); }))
    return nullptr;
  if (!llvm::all_equal(llvm::map_range(Addresses, SizeAt)))
    return K.uint32();
  const Type *Accessed = Addresses.back()->Ty->Element;
  return Accessed->isBool() ? K.byte() : Accessed;
}

/// Turns accesses of any size into those of whole words.
class WordAccessor {
public:
  explicit WordAccessor(Kernel &K) : K(K) {}

  const Expr *load(const Variable *Array, const Expr *Address) {
    const Type *Ty = Address->Ty->Element;
    const Expr *Word = K.load(wordAt(Array, Address));
    if (Ty->Size < Word->Ty->Size)
      Word = K.cast(K.binary(Op::Shr, Word, shiftOf(Address)), K.integer(Ty->Size, false));
    else if (Ty->Size > Word->Ty->Size)
      Word = K.binary(
          Op::BitOr, K.cast(Word, K.integer(8, false)),
          K.binary(Op::Shl, K.cast(K.load(wordAt(Array, Address, 1)), K.integer(8, false)), 32));
    return K.bitCast(Word, Ty);
  }

  void store(const Variable *Array, Stmt S, Block &Out) {
    const Type *Word = Array->Ty->Element;
    const uint64_t Size = S.value()->Ty->Size;
    const Expr *To = wordAt(Array, S.address());
    if (Size == Word->Size) {
      S.Args = {To, K.bitCast(S.value(), Word)};
      return Out.push_back(std::move(S));
    }
    const Expr *Bits = K.bitCast(S.value(), K.integer(Size, false));
    if (Size < Word->Size)
      return storePart(To, Bits, shiftOf(S.address()), S.Origin, Out);
    // The index may be loaded from the word that is stored first.
    const Expr *Index = K.spill("word", wordIndex(S.address(), Word->Size, K), S.Origin, Out);
    Bits = K.spill("bits", Bits, S.Origin, Out);
    for (const int64_t Half : {0, 1})
      Out.push_back(makeStore(S.Origin, K.element(firstWord(Array), K.binary(Op::Add, Index, Half)),
                              K.cast(K.binary(Op::Shr, Bits, 32 * Half), Word)));
  }

private:
  const Expr *firstWord(const Variable *Array) {
    return K.castToPointer(K.addressOf(Array), Array->Ty->Element);
  }

  const Expr *wordAt(const Variable *Array, const Expr *Address, int64_t Later = 0) {
    const uint64_t Size = std::min(Address->Ty->Element->Size, Array->Ty->Element->Size);
    const Expr *Index = K.binary(Op::Shr, wordIndex(Address, Size, K),
                                 llvm::Log2_64(Array->Ty->Element->Size / Size));
    return K.element(firstWord(Array), K.binary(Op::Add, Index, Later));
  }

  const Expr *shiftOf(const Expr *Address) {
    const auto Size = static_cast<int64_t>(Address->Ty->Element->Size);
    const Expr *Part = K.binary(Op::BitAnd, wordIndex(Address, Size, K), 4 / Size - 1);
    return K.cast(K.binary(Op::Mul, Part, 8 * Size), K.uint32());
  }

  /// Stores to the parts of one word, one after another, become a single one.
  void storePart(const Expr *To, const Expr *Bits, const Expr *Shift, unsigned Origin, Block &Out) {
    const Expr *Mask =
        K.binary(Op::Shl, K.constant(K.uint32(), (1U << Bits->Ty->bits()) - 1), Shift);
    Bits = K.binary(Op::Shl, K.cast(Bits, K.uint32()), Shift);
    if (!Out.empty() && Out.back().is(StmtKind::Store) && Out.back().address() == To &&
        Out.back().value() == Last.Word && !To->HasLoad && !Bits->HasLoad && Mask->isConstant() &&
        Last.Mask->isConstant() && (Mask->Bits & Last.Mask->Bits) == 0) {
      Out.pop_back();
      Mask = K.binary(Op::BitOr, Last.Mask, Mask);
      Bits = K.binary(Op::BitOr, Last.Bits, Bits);
    }
    const Expr *Kept = K.binary(Op::BitAnd, K.load(To), K.binary(Op::BitXor, Mask, UINT32_MAX));
    Last = {Mask, Bits, K.binary(Op::BitOr, Kept, Bits)};
    Out.push_back(makeStore(Origin, To, Last.Word));
  }

  Kernel &K;
  struct {
    const Expr *Mask, *Bits, *Word;
  } Last{};
};

} // namespace

void interleaveArrays(Block &Tree, Kernel &K, Remarks &Notes) {
  llvm::DenseMap<const Variable *, const Variable *> Arrays;
  for (const auto &[Object, Addresses] : findPrivateAccesses(Tree)) {
    const Type *Word = wordFor(Addresses, K);
    if (!Word)
      continue;
    Variable *Array =
        K.addVariable(Object->Name, K.arrayOf(Word, llvm::divideCeil(Object->Ty->Size, Word->Size)),
                      Space::Interleaved);
    Arrays[Object] = Array;
    Notes.push_back(K.remark(RemarkKind::PerThreadStorage, Object->Origin,
                             "'" + Object->Name +
                                 "' is kept as one array per element, with the "
                                 "lanes side by side"));
  }

  WordAccessor Words(K);
  K.rewriteAll(Tree, [&](const Expr *E) {
    const Variable *Array = E->Kind == Op::Load ? Arrays.lookup(rootObject(E->arg(0))) : nullptr;
    return Array ? Words.load(Array, E->arg(0)) : E;
  });
  expand(Tree, [&](Stmt S, Block &Out) {
    if (const Variable *Array =
            S.is(StmtKind::Store) ? Arrays.lookup(rootObject(S.address())) : nullptr)
      Words.store(Array, std::move(S), Out);
    else
      Out.push_back(std::move(S));
  });

  llvm::SetVector<const Variable *> Left;
  walkExprs(Tree, [&](const Expr *E) {
    if (E->Kind == Op::AddressOf && E->Var->Where == Space::Private && Left.insert(E->Var))
      Notes.push_back(
          K.remark(RemarkKind::PrivateMemory, E->Var->Origin,
                   "'" + E->Var->Name +
                       "' stays in memory, one copy per thread: its "
                       "address is kept, or it is indexed and has parts that are not aligned"));
  });
}

} // namespace unwarp
