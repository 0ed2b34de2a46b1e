// A key is a type that tells the instantiations of a template apart. The template's own text makes
// it from its parameters, and the end of the file makes the same type from the arguments. It is
// spelled alike in both views of a file, and so is a name that binds them.
#pragma once

#include "Frontend/Sema/Inventory.h"
#include "Frontend/Sema/Names.h"
#include "Host/Edits.h"

#include "llvm/ADT/DenseMap.h"

namespace unwarp {

/// The name of a function's or a template's parameter, made up from its place if it has none.
std::string parameterName(const clang::NamedDecl &Parameter, size_t Index);

/// The templates through which keys hold the file's template template arguments.
std::string declareShapes(const Inventory &Declared);

/// The key as the text within the scope spells it.
std::string keyInside(const clang::DeclContext &Scope);

/// The type that stands for the text of a kernel or a task, in either view. With a key, it stands
/// for one instantiation.
std::string familyOf(const clang::FunctionDecl &Entry);

class Keys {
public:
  /// Closures and local types have no names at the end of the file. `Out`, if there is one, gets
  /// the edits that give them some.
  Keys(View Side, Edits *Out);

  /// Nothing if one of the arguments cannot be named.
  Speller::Spelling keyOf(const clang::FunctionDecl &Instance);

  /// Tells the text of a lambda or a local type from any other, in either view.
  uint64_t placeOf(const clang::TagDecl &Local) const;

private:
  Speller::Spelling spellKey(const clang::DeclContext &Scope, bool IgnoreAccess);
  Speller::Spelling spellLocal(const clang::TagDecl &Local);
  bool christen(const clang::TagDecl &Local);

  const ParsedFile &File;
  Edits *Out;
  /// By their first tokens.
  llvm::DenseMap<unsigned, uint64_t> LambdaPlaces;
};

} // namespace unwarp
