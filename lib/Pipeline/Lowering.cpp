#include "Pipeline/PassTable.h"

#include "llvm/ADT/StringMap.h"

namespace unwarp {

/// The numbers in the head of a listing.
template <class State, class Visitor> static void forEachSetting(State &L, Visitor Visit) {
  Visit("x", L.Shape.Size[0]);
  Visit("y", L.Shape.Size[1]);
  Visit("z", L.Shape.Size[2]);
  Visit("lanes", L.Shape.Lanes);
  Visit("whole_rows", L.Shape.WholeRows);
  Visit("transposed", L.Shape.Transposed);
  Visit("fibers", L.Shape.Fibers);
  Visit("likely", L.Shape.Likely);
  Visit("jammed_rows", L.Shape.JammedRows);
  Visit("target", L.Shape.Machine);
  Visit("may_require", L.MayRequire);
  Visit("smallest_indexed", L.SmallestIndexedElement);
}

Lowering::Lowering(Kernel &K, std::string Name, Block Imported) : K(K), Name(std::move(Name)) {
  Provided = K.truth(true);
  Tree = std::move(Imported);
}

llvm::Expected<Lowering> Lowering::fromListing(Listing Listed, Kernel &K) {
  Lowering L(K, std::move(Listed.Name), std::move(Listed.Tree));
  L.At = Listed.At;
  L.Provided = Listed.Provided;
  L.Levels.Levels = std::move(Listed.Levels);
  for (const auto &Given : Listed.Settings) {
    bool IsKnown = false;
    const auto Set = [&]<class T>(llvm::StringRef Setting, T &Value) {
      IsKnown |= Setting == Given.first;
      Value = Setting == Given.first ? static_cast<T>(Given.second) : Value;
    };
    forEachSetting(L, Set);
    K.ProcessorFlushes |= Given.first == "flushes" && Given.second != 0;
    if (!IsKnown && Given.first != "flushes")
      return llvm::createStringError("unknown setting '" + Given.first + "'");
  }
  return L;
}

Listing Lowering::toListing() const {
  Listing Listed{.Name = Name, .At = At, .Provided = Provided, .Tree = Tree};
  Listed.Levels = Levels.Levels;
  llvm::StringMap<uint64_t> Defaults;
  const Lowering Blank(K, "", {});
  forEachSetting(Blank,
                 [&](llvm::StringRef Setting, uint64_t Value) { Defaults[Setting] = Value; });
  forEachSetting(*this, [&](llvm::StringRef Setting, uint64_t Value) {
    if (Value != Defaults[Setting])
      Listed.Settings.emplace_back(Setting, Value);
  });
  if (K.ProcessorFlushes)
    Listed.Settings.emplace_back("flushes", 1);
  return Listed;
}

} // namespace unwarp
