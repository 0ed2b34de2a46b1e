// What the back end knows of a CPU.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace unwarp {

struct Target {
  /// `Portable` has no vectors of its own, and leaves its lane loops to the host compiler.
  enum Id : unsigned { Portable, SSE4, AVX2, AVX512, NEON };

  /// Under unwarp/simd.
  llvm::StringLiteral Header;
  /// The features that it needs, as LLVM names them.
  llvm::StringLiteral Needs;
  /// In a vector of 32-bit values. Wider values take two vectors.
  unsigned Lanes;
  /// Between half and float.
  bool ConvertsHalves;
  /// A masked load, or store, costs no more than a whole one.
  bool MasksLoads, MasksStores;
  /// Of taking words from two vectors across 128-bit boundaries, where a load costs 1.
  unsigned CrossingCost;

  bool hasVectors() const { return !Header.empty(); }
  unsigned bytes() const { return 4 * Lanes; }
};

const Target &targetOf(Target::Id Which);
/// The widest that a CPU with these features has.
Target::Id chooseTarget(llvm::ArrayRef<std::string> Features);

} // namespace unwarp
