#include "Analysis/IndexedPointers.h"

#include "Analysis/Pointers.h"

#include "llvm/ADT/MapVector.h"

namespace unwarp {

std::optional<std::vector<IndexedPointer>> findIndexedPointers(const Block &Tree, const Kernel &K) {
  constexpr uint64_t MaxVariableSize = 1 << 30;
  const Pointers Memory(Tree, K);
  bool IsComplete = true;
  llvm::DenseMap<unsigned, uint64_t> Smallest;
  walkExprs(Tree, [&](const Expr *E) {
    if (E->Kind != Op::Element || E->arg(1)->isConstant())
      return;
    const Pointees Into = Memory.of(E);
    IsComplete &= !Into.Unknown;
    for (const unsigned Id : Into.Objects)
      if (const Variable *Object = K.variable(Id); Object->Where == Space::Global)
        IsComplete &= Object->Ty->Size != 0 && Object->Ty->Size <= MaxVariableSize;
    for (const unsigned Id : Into.Arguments) {
      uint64_t &Size = Smallest.try_emplace(Id, UINT64_MAX).first->second;
      Size = std::min(Size, E->Ty->Element->Size);
    }
  });

  llvm::MapVector<std::pair<unsigned, int64_t>, uint64_t> Found;
  walkExprs(Tree, [&](const Expr *E) {
    const Variable *From =
        E->Kind == Op::Load && E->Ty->isPointer() ? rootObject(E->arg(0)) : nullptr;
    if (!From || !Smallest.contains(From->Id))
      return;
    const std::optional<int64_t> Offset = constantOffset(E->arg(0));
    IsComplete &= Offset.has_value();
    Found[{From->ArgumentIndex, Offset.value_or(0)}] = Smallest.lookup(From->Id);
  });
  if (!IsComplete)
    return std::nullopt;
  std::vector<IndexedPointer> Result;
  for (const auto &[Place, Size] : Found)
    Result.push_back({Place.first, Place.second, Size});
  return Result;
}

} // namespace unwarp
