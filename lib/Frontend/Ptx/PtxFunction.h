// Translates the PTX of one function, whose `asm` statements share registers, labels and a carry
// flag.
#pragma once

#include "Frontend/Ptx/PtxSyntax.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"

#include <map>
#include <string>

namespace unwarp::ptx {

/// The C++ variable that holds `%Number`.
std::string argumentName(size_t Number);

/// The operands of one `asm`.
struct Arguments {
  size_t Count;
  /// The C++ that hands the outputs back.
  std::string Stores;
};

struct Translated {
  /// Labels that other statements may jump to, which stand outside the scope of the operands.
  std::string Before{}, After{};
  /// C++ statements, each on a line.
  std::string Body;
};

class Function {
public:
  /// With `SharesCarry`, the flag is the thread's own and no variable of the function.
  Function(bool IsKernel, bool SharesCarry) : IsKernel(IsKernel), SharesCarry(SharesCarry) {}

  llvm::Expected<Translated> translate(llvm::ArrayRef<Statement> Statements,
                                       const Arguments &Given);
  /// For one of several versions of an `asm`. Later statements see nothing that it declares.
  llvm::Expected<std::string> translateAlone(llvm::ArrayRef<Statement> Statements,
                                             const Arguments &Given);

  /// What must stand at the top of the function's body.
  std::string declarations() const;
  /// Whether it reads a carry that some other function must have set.
  bool inheritsCarry() const { return InheritsCarry; }

private:
  class Translation;

  struct Declared {
    Statement::Kind Is;
    std::string Variable, Spelling;
    /// `t<3>` stands for t0, t1 and t2.
    uint64_t Count = 0;
    unsigned Components = 1;
  };

  struct Label {
    /// For jumps from its own `asm`, and from others. The second is empty if those cannot enter.
    std::string Inner, Outer;
    unsigned AsmNumber = 0;
  };

  struct Scope {
    llvm::StringMap<Declared> Names;
    llvm::StringMap<Label> Labels;
    llvm::StringMap<std::vector<std::string>> Targets;
  };

  /// A label that has been jumped to, and is yet to come in one of the first `Depth` scopes.
  struct Awaited {
    std::string Written, Name;
    size_t Depth;
  };

  bool IsKernel, SharesCarry;
  bool UsesCarry = false, InheritsCarry = false;
  unsigned NextNumber = 0;
  std::vector<Scope> Scopes{1};
  std::vector<Awaited> AwaitedLabels;
  /// The definition of each variable in use. They stand up front, where no branch can jump over
  /// them.
  std::map<std::string, std::string> Used;
};

} // namespace unwarp::ptx
