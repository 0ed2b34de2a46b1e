// What the groups of rules share. test/Strict has nvcc's answer to each rule.
#pragma once

#include "Frontend/Sema/ExecutionSpaces.h"
#include "Frontend/Views.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/Type.h"
#include "llvm/Support/GlobPattern.h"

namespace unwarp::strict {

using Functions = llvm::SetVector<const clang::FunctionDecl *>;

/// One side's view, and the means to find fault with it.
class Review {
public:
  Review(const Views::Parsed &Side, const ViewRequest &Request, unsigned Arch, Diagnostics &Report);

  ExecutionSpace spaceOf(const clang::FunctionDecl &Function) const {
    return executionSpaceOf(Function, File);
  }
  /// The program's own text. The libraries that come with unwarp are taken on trust.
  bool isUsers(clang::SourceLocation At) const;
  /// The index in `Written` of the token that the one here is, or was generated from.
  std::optional<unsigned> originOf(clang::SourceLocation At) const;

  /// Says nothing of text that is not the user's.
  void error(clang::SourceLocation At, const llvm::Twine &Message) const;
  void requireArch(clang::SourceLocation At, const llvm::Twine &Feature, unsigned Needed) const;

  const ParsedFile &File;
  const Inventory &Declared;
  /// The tokens as the preprocessor left them.
  llvm::ArrayRef<Token> Written;
  const ViewRequest &Request;
  const StrictOptions &Options;
  Diagnostics &Report;

private:
  unsigned Arch;
  llvm::DenseMap<uint64_t, unsigned> Origins;
};

/// Visits the declarations in the user's text, with their instantiations.
class UserCodeVisitor : public clang::ConstDynamicRecursiveASTVisitor {
public:
  explicit UserCodeVisitor(const Review &R) : R(R) { ShouldVisitTemplateInstantiations = true; }
  void run();
  bool TraverseDecl(const clang::Decl *Declared) override;

protected:
  const Review &R;
};

/// Shell patterns with spaces between them, such as `cusparse[SD]{gthr,sctr} tex*`.
class NameSet {
public:
  NameSet(const char *List);
  bool contains(llvm::StringRef Name) const;

private:
  std::vector<llvm::GlobPattern> Patterns;
};

/// Empty for an operator, a constructor or the like.
llvm::StringRef identifierOf(const clang::NamedDecl &Declared);
std::string quoted(const clang::NamedDecl &Declared);

// Reach.cpp

/// nvcc's front end finds fault with dead code too. Its assembler sees only what is `Live`.
enum class Branches : bool { All, Live };

/// As `forEachStatement`, with the calls that a range-based loop implies.
void forEachEvaluated(const clang::FunctionDecl &Function, Branches Which, StatementVisitor Visit);
/// The functions that the statement itself calls, takes the address of, or destroys with.
llvm::SmallVector<const clang::FunctionDecl *, 2> functionsUsedBy(const clang::Stmt &Statement);
/// The definitions that `Roots` can reach without passing through a host function or a launch.
Functions reachedFrom(llvm::ArrayRef<const clang::FunctionDecl *> Roots, Branches Which,
                      const Review &R);
/// The definitions for which nvcc generates device code.
Functions compiledForDevice(Branches Which, const Review &R);

// The groups of rules, a file for each.

void checkDeviceCalls(const Review &R, const Functions &Compiled);
void checkHostCalls(const Review &R);
void checkDeviceLanguage(const Review &R);
void checkFunctionDeclarations(const Review &R);
void checkLambdas(const Review &R);
void checkVariableDeclarations(const Review &R, bool IsHostsView);
void checkHostVariableUses(const Review &R, const Functions &Compiled);
void checkToolkitNames(const Review &R);
void checkAssembly(const Review &R);
/// `Device` is null if one view serves both sides.
void checkIncludes(const Review &Host, const Review *Device);

/// A type that nvcc's host code could not spell.
struct Unnameable {
  std::string Why;
  clang::SourceLocation Declared;
};

std::optional<Unnameable> findUnnameable(llvm::ArrayRef<clang::TemplateArgument> Arguments,
                                         const Review &R);

} // namespace unwarp::strict
