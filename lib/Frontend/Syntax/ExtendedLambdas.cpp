#include "Frontend/Syntax/ExtendedLambdas.h"

#include "Frontend/Patch.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace unwarp {

Tokens markExtendedLambdas(Tokens Code) {
  if (none_of(Code, [](const Token &Word) { return Word.is("IsExtendedLambda"); }))
    return Code;
  Patch Marks;
  for (unsigned Close = 1; Close + 1 < Code.size(); ++Close) {
    // Desugaring has left a lambda's keywords, and no others, to the output alone.
    if (!Code[Close].is("]") || Code[Close + 1].For != Audience::Output)
      continue;
    bool OnHost = false, OnDevice = false, SaysResult = false;
    unsigned Body = Close + 1;
    for (; Body + 1 < Code.size() && !Code[Body].is("{"); ++Body) {
      OnHost |= Code[Body].is("__host__");
      OnDevice |= Code[Body].is("__device__");
      SaysResult |= Code[Body].is("->");
      if (Code[Body].opens())
        Body = matchingBracket(Code, Body).value_or(Body);
    }
    const StringRef Call = OnHost ? "::unwarp::extended<::unwarp::ForBothSides>"
                           : SaysResult
                               ? "::unwarp::extended<::unwarp::ForDevice | ::unwarp::SaysResult>"
                               : "::unwarp::extended<::unwarp::ForDevice>";
    if (OnDevice)
      Marks.wrap({*matchingBracket(Code, Close), *matchingBracket(Code, Body)}, {Call, "("}, ")");
  }
  return Marks.applied(Code);
}

} // namespace unwarp
