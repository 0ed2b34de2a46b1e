// Translates the PTX of one function, whose `asm` statements share registers and a carry flag.
#pragma once

#include "Frontend/Ptx/PtxSyntax.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"

#include <map>
#include <string>

namespace unwarp::ptx {

/// The C++ variable that holds `%Number`.
std::string argumentName(size_t Number);

class Function {
public:
  /// With `SharesCarry`, the flag is the thread's own and no variable of the function.
  Function(bool IsKernel, bool SharesCarry) : IsKernel(IsKernel), SharesCarry(SharesCarry) {}

  /// The C++ statements for one `asm` with that many operands, each on a line.
  llvm::Expected<std::string> translate(llvm::ArrayRef<Statement> Statements, size_t Arguments);

  /// What must stand at the top of the function's body.
  std::string declarations() const;
  /// Whether it reads a carry that some other function must have set.
  bool inheritsCarry() const { return InheritsCarry; }

private:
  class Translation;

  struct Register {
    std::string Variable, Spelling;
    /// `t<3>` stands for t0, t1 and t2.
    uint64_t Count = 0;
  };

  bool IsKernel, SharesCarry;
  bool UsesCarry = false, InheritsCarry = false;
  unsigned NextNumber = 0;
  std::vector<llvm::StringMap<Register>> Scopes{1};
  /// The variables and types of the registers in use. They are declared up front, where no branch
  /// can jump over them.
  std::map<std::string, std::string> Used;
};

} // namespace unwarp::ptx
