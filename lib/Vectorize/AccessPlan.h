// How one vector of lanes accesses memory with whole vectors, or pieces of them, and permutations.
#pragma once

#include "Analysis/LanePatterns.h"
#include "Vectorize/Routing.h"

namespace unwarp {

using ByteOffsets = llvm::SmallVector<int64_t, 16>;

/// The bytes from `Origin` in a vector's first lane to `Address` in each of its lanes, if those are
/// the same constants in every vector of a row.
std::optional<ByteOffsets> offsetsInVector(const Expr *Address, const Expr *Origin,
                                           LanePatterns &Patterns, const BlockShape &Shape,
                                           ExprPool &Pool);

/// What the lanes load or store at one of the addresses that are accessed together.
struct Column {
  unsigned Size;
  ByteOffsets Offsets;
};

struct AccessRequest {
  llvm::SmallVector<Column> Columns;
  /// Each lane has an address of its own, and its offsets count from there.
  bool ByRecord = false;
  bool Stores = false;
  /// Some lanes may be idle.
  bool Masked = false;
};

/// As in unwarp/simd/memory.h.
constexpr int64_t MaxRecordBytes = 256, MaxWindowBytes = 1024;

struct AccessPlan {
  struct Piece {
    /// Whose record it is in.
    int Lane;
    int64_t Offset;
  };
  struct InMemory {
    llvm::SmallVector<Piece, 4> Pieces;
    /// For a whole vector of which only some words are accessed: the lane of each, or -1.
    llvm::SmallVector<int, 16> LaneOfWord;
  };

  unsigned PieceBytes;
  bool ByRecord;
  std::vector<InMemory> Memory;
  /// From memory to the columns, or back. A column of 64-bit values is two vectors.
  std::vector<Selection> Wanted;
  Routing Route;
  /// For each narrow column: how many bits into its word each lane's value lies.
  std::vector<llvm::SmallVector<unsigned, 16>> Shifts;
  unsigned Cost;
};

/// The bytes around all that a vector accesses, and where each lane's lie in them.
struct Window {
  int64_t Start, Size;
  ByteOffsets Firsts, Ends;
};
Window windowAround(llvm::ArrayRef<Column> Columns);

/// Of a gather or a scatter for each column.
unsigned costByLane(const AccessRequest &Request, const Target &Machine);
/// The cheapest, unless that costs no more.
std::optional<AccessPlan> planAccess(const AccessRequest &Request, const Target &Machine);

} // namespace unwarp
