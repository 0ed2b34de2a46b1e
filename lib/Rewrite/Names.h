// Spells the user's entities so that they can be named from the end of the file.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>
#include <string>

namespace clang {
class CXXRecordDecl;
class DeclContext;
class NamedDecl;
class QualType;
class TemplateArgument;
} // namespace clang

namespace unwarp {

/// Each function gives nothing for what has no such name: local, private and unnamed types.
class Speller {
public:
  using Spelling = std::optional<std::string>;
  using ClosureSpeller = llvm::function_ref<Spelling(const clang::CXXRecordDecl &)>;

  Speller() = default;
  /// `SpellClosure` stands in for the names that closure types lack.
  explicit Speller(ClosureSpeller SpellClosure) : SpellClosure(SpellClosure) {}

  Spelling type(clang::QualType Type) const;
  Spelling argument(const clang::TemplateArgument &Argument) const;
  /// Qualified from the global namespace, with template arguments.
  Spelling name(const clang::NamedDecl &Declared) const;
  /// Ends in `::`.
  Spelling scope(const clang::DeclContext &Scope) const;

private:
  Spelling arguments(llvm::ArrayRef<clang::TemplateArgument> Arguments) const;
  Spelling compoundType(clang::QualType Type) const;

  ClosureSpeller SpellClosure;
};

/// The symbol that a GPU compiler would give a kernel or a variable.
std::string linkName(const clang::NamedDecl &Declared);

} // namespace unwarp
