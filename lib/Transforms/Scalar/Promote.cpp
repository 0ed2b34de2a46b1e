// Accesses that overlap, as in a union or a memcpy, cut the object at each of their edges and are
// put together again with shifts.
#include "Transforms/Passes.h"

#include "Analysis/PrivateAccesses.h"

#include <map>
#include <set>

namespace unwarp {
namespace {

/// The registers of one object, by offset.
using Pieces = std::map<int64_t, const Variable *>;

struct Bytes {
  int64_t Begin, End;

  auto operator<=>(const Bytes &) const = default;
  bool overlaps(const Bytes &Other) const { return Begin < Other.End && Other.Begin < End; }
};

Bytes bytesAt(const Expr *Address) {
  const int64_t Begin = constantOffset(Address).value_or(0);
  return {Begin, Begin + static_cast<int64_t>(Address->Ty->Element->Size)};
}

/// The member that an address with a variable index lies in, if that is an array.
const Expr *indexedMember(const Expr *Address) {
  while (!constantOffset(Address) || (Address->isOffset() && Address->Kind != Op::Field))
    Address = Address->arg(0);
  return Address->Kind == Op::Field && Address->Ty->Element->isArray() ? Address : nullptr;
}

/// Leaves out the accesses that a variable index may meet. Programs do run on from one member into
/// the next, so of what follows an indexed array, only a pointer after numbers is out of its reach.
void keepPromotable(llvm::SmallVector<const Expr *> &Addresses) {
  constexpr int64_t Far = std::numeric_limits<int64_t>::max();
  std::set<Bytes> InMemory;
  int64_t FirstIndexed = Far;
  for (const Expr *Address : Addresses) {
    if (constantOffset(Address))
      continue;
    const Expr *Member = indexedMember(Address);
    if (!Member)
      return Addresses.clear();
    const Bytes Array = bytesAt(Member);
    InMemory.insert({Array.Begin, Address->Ty->Element->isPointer() ? Far : Array.End});
    FirstIndexed = std::min(FirstIndexed, Array.Begin);
  }
  for (size_t Known = 0; std::exchange(Known, InMemory.size()) != InMemory.size();)
    llvm::erase_if(Addresses, [&](const Expr *Address) {
      if (!constantOffset(Address))
        return true;
      const Bytes Own = bytesAt(Address);
      const bool Stays =
          (Own.End > FirstIndexed && !Address->Ty->Element->isPointer()) ||
          llvm::any_of(InMemory, [&](const Bytes &Other) { return Own.overlaps(Other); });
      if (Stays)
        InMemory.insert(Own);
      return Stays;
    });
}

Pieces cut(const Variable &Object, llvm::ArrayRef<const Expr *> Addresses, Kernel &K) {
  std::set<int64_t> Edges;
  for (const Expr *Address : Addresses)
    Edges.insert({bytesAt(Address).Begin, bytesAt(Address).End});

  // For each piece, its size and an access to just that piece. A float or a pointer says more than
  // the integer that a copy moves it as.
  std::map<int64_t, std::pair<uint64_t, const Expr *>> Found;
  for (const Expr *Address : Addresses) {
    const Bytes Whole = bytesAt(Address);
    for (int64_t At = Whole.Begin; At < Whole.End;) {
      auto &[Size, Model] = Found[At];
      Size = llvm::bit_floor(static_cast<uint64_t>(*Edges.upper_bound(At) - At));
      if (Size == Address->Ty->Element->Size && (!Model || Model->Ty->Element->isInt()))
        Model = Address;
      At += static_cast<int64_t>(Size);
    }
  }

  Pieces Result;
  for (const auto &[Offset, Piece] : Found) {
    const auto &[Size, Model] = Piece;
    // A byte that is also read as a bool may hold more than 0 or 1.
    const bool Typed = Model && (!Model->Ty->Element->isBool() ||
                                 llvm::all_of(Addresses, [&, &Offset = Offset](const Expr *Other) {
                                   return Other->Ty->Element->isBool() ||
                                          bytesAt(Other).End <= Offset ||
                                          bytesAt(Other).Begin > Offset;
                                 }));
    Variable *Register = K.addVariable(Model ? accessName(Model) : Object.Name,
                                       Typed ? Model->Ty->Element : K.integer(Size, false));
    Register->Temporary = Object.Temporary;
    Result[Offset] = Register;
  }
  return Result;
}

auto piecesAt(const Pieces &All, const Expr *Address) {
  return llvm::make_range(All.find(bytesAt(Address).Begin), All.lower_bound(bytesAt(Address).End));
}

const Type *wordFor(const Type *Ty, Kernel &K) {
  return K.integer(std::max<uint64_t>(Ty->Size, 4), false);
}

const Expr *toWord(const Expr *Value, const Type *Word, Kernel &K) {
  return K.cast(K.bitCast(Value, K.integer(Value->Ty->Size, false)), Word);
}

const Expr *fromWord(const Expr *Word, const Type *Ty, Kernel &K) {
  return K.bitCast(K.cast(Word, K.integer(Ty->Size, false)), Ty);
}

const Expr *readPieces(const Pieces &All, const Expr *Address, Kernel &K) {
  const Type *Ty = Address->Ty->Element;
  const Expr *Word = K.constant(wordFor(Ty, K), 0);
  for (const auto &[Offset, Register] : piecesAt(All, Address)) {
    if (Register->Ty->Size == Ty->Size)
      return K.bitCast(K.read(Register), Ty);
    const Expr *Part = toWord(K.read(Register), Word->Ty, K);
    Word =
        K.binary(Op::BitOr, Word, K.binary(Op::Shl, Part, (Offset - bytesAt(Address).Begin) * 8));
  }
  return fromWord(Word, Ty, K);
}

void assignPieces(const Pieces &All, const Stmt &Store, Kernel &K, Block &Out) {
  const Expr *Word = nullptr;
  for (const auto &[Offset, Register] : piecesAt(All, Store.address())) {
    const Expr *Value = Store.value();
    if (Register->Ty->Size == Value->Ty->Size) {
      Out.push_back(makeAssign(Store.Origin, Register, K.bitCast(Value, Register->Ty)));
      return;
    }
    if (!Word)
      Word = K.spill("bits", toWord(Value, wordFor(Value->Ty, K), K), Store.Origin, Out);
    const Expr *Part = K.binary(Op::Shr, Word, (Offset - bytesAt(Store.address()).Begin) * 8);
    Out.push_back(makeAssign(Store.Origin, Register, fromWord(Part, Register->Ty, K)));
  }
}

} // namespace

bool promoteObjects(Block &Tree, Kernel &K) {
  llvm::DenseMap<const Variable *, Pieces> Promoted;
  for (auto &[Object, Addresses] : findPrivateAccesses(Tree)) {
    keepPromotable(Addresses);
    if (!Addresses.empty())
      Promoted[Object] = cut(*Object, Addresses, K);
  }
  if (Promoted.empty())
    return false;

  const auto PiecesOf = [&](const Expr *Address) -> const Pieces * {
    const auto Found = Promoted.find(rootObject(Address));
    const bool IsPromoted = Found != Promoted.end() && constantOffset(Address) &&
                            Found->second.contains(bytesAt(Address).Begin);
    return IsPromoted ? &Found->second : nullptr;
  };
  K.replaceAll(Tree, [&](const Expr *E) -> const Expr * {
    const Pieces *All = E->Kind == Op::Load ? PiecesOf(E->arg(0)) : nullptr;
    return All ? readPieces(*All, E->arg(0), K) : nullptr;
  });
  expand(Tree, [&](Stmt S, Block &Out) {
    if (const Pieces *All = S.is(StmtKind::Store) ? PiecesOf(S.address()) : nullptr)
      assignPieces(*All, S, K, Out);
    else
      Out.push_back(std::move(S));
  });
  return true;
}

} // namespace unwarp
