// Trees as text. docs/ir.md describes the form.
#pragma once

#include "IR/Kernel.h"
#include "IR/Phase.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <memory>

namespace unwarp {

/// A tree, with what passes know about it.
struct Listing {
  std::string Name;
  Phase At = Phase::Thread;
  /// Numbers that mean something only to later stages, such as the size of a block.
  std::vector<std::pair<std::string, uint64_t>> Settings{};
  /// What the tree asks of a launch.
  const Expr *Provided = nullptr;
  Block Tree{};
  /// Of a scheduled tree's registers. Level::Block where absent.
  llvm::DenseMap<const Variable *, Level> Levels = decltype(Levels)();
};

void printListing(const Listing &Listed, const Kernel &K, llvm::raw_ostream &Out);
/// For messages and debuggers.
std::string toString(const Expr *E);

struct ParsedListing {
  std::unique_ptr<Kernel> Owner;
  Listing Listed;
};

/// The trees are well typed, but not verified otherwise. An error shows its line.
llvm::Expected<std::vector<ParsedListing>> parseListings(llvm::MemoryBufferRef File);

} // namespace unwarp
