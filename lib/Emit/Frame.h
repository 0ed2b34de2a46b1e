// The variables of one block function: their names, their declarations, and how each thread's copy
// is spelled.
#pragma once

#include "Emit/Exprs.h"
#include "Pipeline/Plan.h"

namespace unwarp {

class Frame : public VariableSpelling {
public:
  Frame(const Version &Made, TypePrinter &Types);

  std::string variable(const Variable *Var) override;
  std::string interleaved(const Variable *Array, const std::string &Index) override;
  std::string builtin(Builtin Which) override;

  /// The current row's copies as an array, or the whole block's outside a row loop.
  std::string array(const Variable *Register) const;
  /// The same as scalars, where that array is one of vectors.
  std::string elements(const Variable *Register) const;
  /// Whether the register's copies are an array of vectors.
  bool isInVectors(const Variable *Register) const;
  /// In a vector loop, the current lanes' copies.
  std::string vector(const Variable *Register) const;
  std::string vectorAt(const Variable *Register, const std::string &Index) const;
  /// A statement that sets the current thread's copy, which `Spelled` names or declares.
  std::string assignment(const Variable *Register, const std::string &Spelled,
                         const std::string &Value) const;
  uint64_t copies(const Variable *Var) const;
  const Home &home(const Variable *Var) const { return Made.Homes.find(Var)->second; }
  /// The variables to declare ahead of a statement; null for the top of the function.
  llvm::ArrayRef<const Variable *> declaredBefore(const Stmt *S) const;
  /// A register's type and name. Flags are `int`, which vectorizes with the values around it.
  std::string declareScalar(const Variable *Register, const std::string &Name, bool Constant);
  std::string declaration(const Variable *Var);
  std::string declareRowStart() const;
  std::string claim(llvm::StringRef Wanted) { return Free.claim(Wanted); }
  /// What the function needs ahead of its variables.
  std::vector<std::string> preamble() const;

  /// Until `release`, the register is spelled as the returned local.
  std::string borrow(const Variable *Register);
  void release(const Variable *Register) { Borrowed.erase(Register); }

  /// `Part` counts the vectors of a row.
  std::string Launch, Row, Lane, Part;
  bool InRowLoop = false;

private:
  std::string slot(const Variable *Var) const;
  std::string declareStorage(const Variable *Var);
  std::string declareTable(const Variable *Var);

  const Version &Made;
  TypePrinter &Types;
  Names Free;
  /// The lanes in a vector; 1 if there are none. Each row starts at a whole vector.
  const unsigned Width;
  /// `RowStart` counts vectors.
  std::string Rows, Lanes, RowStart, Memory;
  llvm::DenseMap<const Variable *, std::string> Named, Borrowed;
  llvm::DenseMap<const Stmt *, llvm::SmallVector<const Variable *>> Declared;
  /// What does not fit on the stack, by its offset in the worker's memory.
  llvm::DenseMap<const Variable *, uint64_t> Offsets;
  uint64_t MemorySize = 0;
  /// If there is dynamic shared memory, the part of its object that comes ahead of it.
  std::optional<uint64_t> StaticSharedSize;
};

} // namespace unwarp
