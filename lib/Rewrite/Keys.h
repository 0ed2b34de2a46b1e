// A key is a type that tells the instantiations of a template apart. The template's own text makes
// it from its parameters, and the end of the file makes the same type from the arguments.
#pragma once

#include "Frontend/Sema/Inventory.h"
#include "Rewrite/Edits.h"

#include "llvm/ADT/DenseMap.h"

namespace clang {
class CXXRecordDecl;
class NamedDecl;
class QualType;
} // namespace clang

namespace unwarp {

/// The name of a function's or a template's parameter, made up from its place if it has none.
std::string parameterName(const clang::NamedDecl &Parameter, size_t Index);

struct InstanceKey {
  std::string Type;
  /// Closure types have no names. `Type` has `Closure0`, `Closure1`... in their places.
  unsigned Closures = 0;
};

class Keys {
public:
  Keys(const ParsedFile &File, const Inventory &Declared, Edits &Out);

  /// The key as the function's own text spells it.
  static std::string keyInside(const clang::FunctionDecl &Function);

  /// The key of an instantiation, if its arguments can be named. Tags each lambda among them, so
  /// that its closure differs visibly from the others.
  std::optional<InstanceKey> keyOf(const clang::FunctionDecl &Instance);

  /// Makes the host compiler lay out each closure within the type as Clang did, if it can.
  bool fixLayout(clang::QualType Type);

private:
  std::optional<std::string> spellKey(const clang::FunctionDecl &Instance, unsigned &Closures);
  std::optional<std::string> spellClosure(const clang::CXXRecordDecl &Closure, unsigned &Closures);
  bool fixCaptures(const clang::CXXRecordDecl &Closure);

  const ParsedFile &File;
  Edits &Out;
  /// The closures that each lambda gives rise to, by its first token.
  llvm::DenseMap<unsigned, std::vector<const clang::CXXRecordDecl *>> ClosuresAt;
  llvm::DenseMap<const clang::CXXRecordDecl *, bool> Layouts;
};

} // namespace unwarp
