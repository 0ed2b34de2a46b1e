// The syntax of the PTX inside an `asm` statement.
#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <vector>

namespace unwarp::ptx {

struct Operand {
  enum Kind {
    Argument,  ///< `%1`, whose number is `Value`.
    Name,      ///< A register or a label.
    Integer,   ///< Whose bits are `Value`, as for the next two.
    Single,    ///< `0f3F800000`
    Double,    ///< `0d3FF0000000000000` or `1.0`
    Operation, ///< The operator `Text` on one, two or three `Parts`.
    Vector,    ///< `{a, b}`
    Address,   ///< `[a + 4]`
    Pair,      ///< `d|p`
  };

  Kind Is = Integer;
  uint64_t Value = 0;
  llvm::StringRef Text = {};
  /// What follows the dot in `%tid.x` or `%1.b0`.
  llvm::StringRef Selector = {};
  std::vector<Operand> Parts = {};
};

struct Statement {
  enum Kind {
    Instruction,
    Declaration, ///< `.reg`, whose `Operands` are names. `t<3>` has a `Value` of 3.
    Local,       ///< `.local`, whose `Operands` are names. `a[3]` has a `Value` of 3.
    Shared,      ///< `.shared`, likewise.
    Label,
    Targets, ///< `list: .branchtargets`, whose `Operands` are labels.
    OpenScope,
    CloseScope,
  };

  Kind Is = Instruction;
  /// An instruction with all its modifiers, a declaration's type, or a label.
  llvm::StringRef Text = {};
  std::optional<Operand> Guard = {};
  std::vector<Operand> Operands = {};
  /// A declaration's `.v4` and `.align 16`.
  unsigned Components = 1;
  uint64_t Alignment = 1;
};

/// The result points into `Text`. Scopes need not balance, since they may span statements.
llvm::Expected<std::vector<Statement>> parse(llvm::StringRef Text);

} // namespace unwarp::ptx
