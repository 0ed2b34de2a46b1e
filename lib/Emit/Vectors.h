// Prints what one vector of lanes does, in terms of unwarp/simd. Its members are spread over
// VectorStatements.cpp, VectorValues.cpp and VectorAccesses.cpp.
#pragma once

#include "Analysis/StrideEstimates.h"
#include "Emit/Frame.h"
#include "Emit/Writer.h"
#include "Vectorize/AccessPlan.h"
#include "Vectorize/VectorCalls.h"

#include "llvm/ADT/StringSet.h"

namespace unwarp {

/// What the functions of one kernel share.
struct EmitContext {
  Kernel &K;
  /// The code carries the lines of its source, for debuggers and profilers.
  bool MarksLines = false;
  size_t OutOfLineCalls = 0;
  TypePrinter Types{};
  VectorCalls Calls{};
  llvm::DenseMap<const VectorFunction *, std::string> FunctionNames = decltype(FunctionNames)();

  void markLines(const Stmt &S, Writer &Out) const;
};

class VectorPrinter {
public:
  VectorPrinter(const Version &Made, EmitContext &Shared, Frame &Vars, ExprPrinter &Scalars,
                const Ranges &Bounds, Writer &Out);

  // VectorStatements.cpp
  void loop(const Stmt &LaneLoop);
  /// For the body of a VectorFunction.
  void body(const Block &Stmts) { statements(Stmts, {}); }
  /// A scheduled Shuffle whose result varies.
  void shuffle(const Stmt &S);
  void permute(const Stmt &S);

private:
  using Printed = ExprPrinter::Printed;
  /// The name of a mask, or empty for all lanes.
  using Mask = std::string;
  /// Where a loaded value's words lie in the vectors that came from memory.
  struct WordOrigin {
    std::vector<std::string> Vectors;
    std::vector<Selection> Words;
  };

  // VectorStatements.cpp
  void statements(llvm::ArrayRef<Stmt> Stmts, const Mask &Active);
  void declareBefore(const Stmt &S, const Mask &Active);
  void assign(const Variable *Register, const std::string &Value, const Mask &Active);
  void noteOrigin(const Variable *Register, WordOrigin From);
  void branch(const Stmt &S, const Mask &Active);
  void arm(const Block &Stmts, const Mask &Taken);
  /// Declares a constant, and returns its name.
  std::string keep(llvm::StringRef Type, const llvm::Twine &Name, const std::string &Value);
  Mask narrow(const Mask &Active, const Printed &Condition, const llvm::Twine &Name);
  /// Prints the steps, and returns the name of each result.
  std::vector<std::string> permute(const Routing &Route, std::vector<std::string> Vectors);

  // VectorValues.cpp
  Printed value(const Expr *E, const Mask &Active);
  /// Stays a scalar if it is uniform, for an operator that spreads it.
  Printed operand(const Expr *E, const Mask &Active);
  Printed uniform(const Expr *E, const Mask &Active);
  Printed spread(const Type *Ty, const std::string &Scalar);
  Printed invoke(const llvm::Twine &Name, llvm::ArrayRef<const Expr *> Args, const Mask &Active);
  Printed converted(const Expr *E, const Mask &Active);
  Printed branched(const Expr *E, const Mask &Active);
  Printed chosen(const Expr *E, const Mask &Active);
  Printed compared(const Expr *E, const Mask &Active);
  Printed arithmetic(const Expr *E, const Mask &Active);
  Printed shifted(const Expr *E, const Mask &Active);
  Printed called(const Expr *E, const Mask &Active);
  Printed calledByLane(const Expr *E, const Mask &Active);
  std::optional<Printed> laneConstants(const Expr *E);
  Printed narrowed(const Type *To, const Printed &Value);
  bool needsMask(const Expr *E) const;
  static std::string orAll(const Mask &Active) {
    return Active.empty() ? "simd::mask(true)" : Active;
  }

  // VectorAccesses.cpp
  /// Both take accesses that are independent of each other, and made by the same lanes.
  std::vector<std::string> load(llvm::ArrayRef<const Expr *> Addresses, const Mask &Active,
                                llvm::MutableArrayRef<WordOrigin> Found = {});
  void store(llvm::ArrayRef<const Expr *> Addresses, llvm::ArrayRef<const Expr *> Values,
             const Mask &Active);
  /// Makes the vectors to store from those that were loaded, if the values are mere copies.
  std::optional<std::vector<std::string>> forward(llvm::ArrayRef<const Expr *> Values,
                                                  const AccessPlan &Plan);
  std::string loadOne(const Expr *Address, const Mask &Active);
  std::string firstAddress(const Expr *Address, const Mask &Active);
  bool isContiguous(const Expr *Address);
  const StrideEstimator &estimator();
  bool mayBeConsecutive(const Expr *Address);
  bool tendsToLieTogether(const Expr *Address);
  /// The template arguments and the operands with which a gather or a scatter finds its elements.
  std::string scattered(const Expr *Address, const Mask &Active);
  std::optional<AccessPlan> plan(llvm::ArrayRef<const Expr *> Addresses, bool Stores, Mask &Active,
                                 std::string &Start);
  std::optional<AccessPlan> planAtOffsets(AccessRequest Request, const Expr *Leader, Mask &Active,
                                          std::string &Start);
  std::string fromMemory(const Type *Ty, const std::string &Value) const;
  const Type *inMemory(const Type *Ty) const;

  const Version &Made;
  const Uniformity &Levels;
  const Target &Machine;
  EmitContext &Shared;
  Kernel &K;
  Frame &Vars;
  ExprPrinter &Scalars;
  const Ranges &Bounds;
  Writer &Out;
  const AffineAxis Lanes;
  LanePatterns Patterns;
  std::optional<StrideEstimator> Estimator;
  /// The mask under which each local was declared.
  llvm::DenseMap<const Variable *, Mask> Scopes;
  /// The names of vectors that never change.
  llvm::StringSet<> Constants;
  /// The loads that have been made ahead of the choice that is being printed.
  llvm::DenseMap<const Expr *, std::string> Loaded;
  llvm::DenseMap<const Variable *, WordOrigin> Origins;
  /// The locals that their first assignment is to declare.
  llvm::DenseSet<const Variable *> Undeclared;
};

} // namespace unwarp
