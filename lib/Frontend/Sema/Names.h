// Spells the user's entities so that they can be named from the end of the file.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>
#include <string>

namespace clang {
class APValue;
class DeclContext;
class NamedDecl;
class QualType;
class TagDecl;
class TemplateArgument;
class ValueDecl;
} // namespace clang

namespace unwarp {

/// The template parameter that a spelling depends on once it has a local type in it. That puts off
/// the lookup until the type's function has been instantiated.
inline constexpr llvm::StringLiteral LateParameter = "UnwarpLate";

inline bool isLate(llvm::StringRef Spelling) { return Spelling.contains(LateParameter); }

/// Each function gives nothing for what has no such name.
class Speller {
public:
  using Spelling = std::optional<std::string>;
  using LocalSpeller = llvm::function_ref<Spelling(const clang::TagDecl &)>;

  Speller() = default;
  /// `SpellLocal` stands in for the names that closures and local types lack. The arguments of an
  /// explicit specialization may name private members, and so `IgnoreAccess`.
  Speller(LocalSpeller SpellLocal, bool IgnoreAccess)
      : SpellLocal(SpellLocal), IgnoreAccess(IgnoreAccess) {}

  Spelling type(clang::QualType Type) const;
  Spelling argument(const clang::TemplateArgument &Argument) const;
  /// Qualified from the global namespace, with template arguments.
  Spelling name(const clang::NamedDecl &Declared) const;
  /// A pointer to a variable, or to one of a function's overloads.
  Spelling address(const clang::ValueDecl &Declared) const;
  /// Ends in `::`.
  Spelling scope(const clang::DeclContext &Scope) const;

private:
  Spelling arguments(llvm::ArrayRef<clang::TemplateArgument> Arguments) const;
  Spelling tag(const clang::TagDecl &Tag) const;
  Spelling compoundType(clang::QualType Type) const;
  Spelling converted(clang::QualType Type, const Spelling &Value) const;
  Spelling constant(const clang::APValue &Value, clang::QualType Type) const;

  LocalSpeller SpellLocal;
  bool IgnoreAccess = false;
};

} // namespace unwarp
