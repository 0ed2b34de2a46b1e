// One round of repairs. Repairs.cpp chooses them; RepairConstants.cpp and RepairJumps.cpp hold the
// two kinds that follow a complaint's notes back to a declaration.
#pragma once

#include "Frontend/Inventory.h"
#include "Frontend/Patch.h"

#include "llvm/Support/StringSaver.h"

namespace unwarp {

/// What every repair works with.
struct RepairRound {
  const ParsedFile &File;
  llvm::ArrayRef<Token> Code;
  const Inventory &Declared;
  llvm::UniqueStringSaver &Strings;
  Patch &Out;
};

/// nvcc takes more for a constant than C++ does. `At` is the token of the complaint.
/// Returns whether it changed anything.
bool repairConstant(const Complaint &Fault, unsigned At, const RepairRound &Round);

/// nvcc lets a `case` skip the initialization of a variable.
void repairJumpPast(clang::SourceLocation Variable, const RepairRound &Round);

} // namespace unwarp
