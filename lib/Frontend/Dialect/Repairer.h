// One round of repairs. Repairs.cpp chooses them, and the larger kinds have a file each.
#pragma once

#include "Frontend/Patch.h"
#include "Frontend/Sema/Inventory.h"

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

/// nvcc asks for fewer of the keywords that templates need, and lets a few slips pass.
void repairTemplate(const Complaint &Fault, unsigned At, const RepairRound &Round);

/// Other compilers read a function template only once it is instantiated. Has Clang do so for those
/// with errors, each time that the token of the name `IsNew`.
void deferToInstantiation(const RepairRound &Round, llvm::function_ref<bool(unsigned)> IsNew);

/// What to tell the user, also of an error that was deferred.
llvm::StringRef messageOf(const Complaint &Fault);

/// The header that declares the name which the complaint misses, if programs count on getting it
/// without asking. Empty otherwise.
llvm::StringRef impliedHeader(const Complaint &Fault, unsigned At, const RepairRound &Round);

/// Includes the header at file scope, ahead of the token.
void includeAhead(unsigned At, llvm::StringRef Header, const RepairRound &Round);

/// A program for NVRTC, which has no standard headers, may have a use of its own for one of their
/// names. Empty unless the complaint comes of that.
llvm::StringRef ownNameIn(const Complaint &Fault, const RepairRound &Round);

/// Keeps the headers' meanings of the names from the program.
void hideSystemNames(llvm::ArrayRef<llvm::StringRef> Names, const RepairRound &Round);

/// Running off the end of a function is harmless at nvcc's `-O0`, and a crash once optimized.
void addMissingReturns(const RepairRound &Round);

/// Gives a lambda that passes to the device the same captures in each instantiation.
void unifyCaptures(const RepairRound &Round);

} // namespace unwarp
