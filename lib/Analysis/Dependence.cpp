#include "Analysis/Dependence.h"

#include "Analysis/Displacement.h"

namespace unwarp {

std::optional<int64_t> constantDistance(const Expr *From, const Expr *To, ExprPool &Pool) {
  const Displacement Start = splitDisplacement(From, Pool), End = splitDisplacement(To, Pool);
  return Start.Base == End.Base ? std::optional(End.Bytes - Start.Bytes) : std::nullopt;
}

bool liesBeside(const Expr *First, const Expr *Second, ExprPool &Pool) {
  const std::optional<int64_t> Distance = constantDistance(First, Second, Pool);
  return Distance && (*Distance >= static_cast<int64_t>(First->Ty->Element->Size) ||
                      -*Distance >= static_cast<int64_t>(Second->Ty->Element->Size));
}

bool provedApart(const Expr *First, const Expr *Second, const Pointers &Memory, const Kernel &K) {
  for (const Variable *Object : {rootObject(First), rootObject(Second)})
    if (Object && Object->isReadOnly())
      return true;
  const Pointees One = Memory.of(First), Other = Memory.of(Second);
  const auto IsRestricted = [&](const Pointees &Set) {
    return Set.Objects.empty() && Set.Arguments.count() == 1 &&
           K.variable(Set.Arguments.find_first())->Restrict;
  };
  return !Memory.mayOverlap(One, Other) ||
         (!One.Unknown && !Other.Unknown && !One.Arguments.intersects(Other.Arguments) &&
          (IsRestricted(One) || IsRestricted(Other)));
}

} // namespace unwarp
