#include "Vectorize/AccessPlan.h"

#include "Analysis/Dependence.h"

#include <map>

namespace unwarp {

std::optional<ByteOffsets> offsetsInVector(const Expr *Address, const Expr *Origin,
                                           LanePatterns &Patterns, const BlockShape &Shape,
                                           ExprPool &Pool) {
  constexpr int64_t MaxOffset = 1 << 30;
  const std::optional<LanePattern> Own = Patterns.split(Address), First = Patterns.split(Origin);
  const std::optional<int64_t> Distance =
      Own && First ? constantDistance(First->Base, Own->Base, Pool) : std::nullopt;
  if (!Distance)
    return std::nullopt;
  const llvm::ArrayRef<int64_t> Table = Patterns.values(Own->Offset);
  const llvm::ArrayRef<int64_t> Starts = Patterns.values(First->Offset);
  const unsigned Width = Shape.target().Lanes;
  ByteOffsets Offsets;
  for (unsigned Lane = 0; Lane < std::max(Shape.maxLanes(), Width); ++Lane) {
    const auto Offset = static_cast<int64_t>(static_cast<uint64_t>(Table[Lane]) + *Distance -
                                             Starts[Lane - Lane % Width]);
    if (Lane < Width)
      Offsets.push_back(Offset);
    if (Offset != Offsets[Lane % Width] || Offset < -MaxOffset || Offset > MaxOffset)
      return std::nullopt;
  }
  return Offsets;
}

namespace {

constexpr int64_t WordBytes = 4;
/// Records are planned as if they lay this far apart.
constexpr int64_t RecordPitch = 4 * MaxRecordBytes;

/// A word of a column's value in one lane, or all of a narrow value.
struct Element {
  int64_t Offset, Size;
  int Lane;
  /// In the columns' vectors.
  Word Held;
  size_t Column;
};

/// How pieces are put together as vectors.
enum class PieceOrder {
  AsInMemory,
  /// Neighbours go to different vectors.
  Interleaved,
  /// Each goes to the 16 bytes of a vector in which its lanes are, so that no word crosses over.
  ByLanes,
};

class AccessPlanner {
public:
  AccessPlanner(const AccessRequest &Request, const Target &Machine)
      : Request(Request), Machine(Machine), Width(static_cast<int>(Machine.Lanes)) {
    for (const auto [Index, Each] : llvm::enumerate(Request.Columns)) {
      const int Words = Each.Size == 8 ? 2 : 1;
      for (int Place = 0; Place < Words * Width; ++Place) {
        const int Lane = Place / Words;
        Elements.push_back({Each.Offsets[Lane] + Place % Words * WordBytes +
                                (Request.ByRecord ? Lane * RecordPitch : 0),
                            std::min<int64_t>(Each.Size, WordBytes),
                            Lane,
                            {ColumnVectors + Place / Width, Place % Width},
                            Index});
      }
      ColumnVectors += Words;
    }
    llvm::stable_sort(Elements,
                      [](const Element &A, const Element &B) { return A.Offset < B.Offset; });
    for (const Element &Each : Elements) {
      int64_t &End = Ends.try_emplace(recordOf(Each), INT64_MIN).first->second;
      End = std::max(End, Each.Offset + Each.Size);
      Starts.try_emplace(recordOf(Each), Each.Offset);
    }
  }

  std::optional<AccessPlan> plan(int64_t PieceBytes, PieceOrder Order) const {
    const bool IsWhole = PieceBytes == Machine.bytes() && !Request.ByRecord;
    const bool MayMask = IsWhole && (Request.Stores ? Machine.MasksStores : Machine.MasksLoads);
    const bool NeedsMask = Request.Masked && !Request.ByRecord;
    if (NeedsMask && !MayMask)
      return std::nullopt;
    std::vector<int64_t> Pieces = cover(PieceBytes, NeedsMask || (MayMask && Request.Stores));
    if (Pieces.empty())
      return std::nullopt;
    if (Order == PieceOrder::ByLanes)
      std::ranges::stable_sort(Pieces, {}, [&](int64_t Start) {
        const Word First = within(Start, PieceBytes).front().Held;
        return std::tuple(First.Vector, First.Place % 4, First.Place / 4);
      });
    const bool Interleaved = Order == PieceOrder::Interleaved;

    const auto PerVector = static_cast<size_t>(Machine.bytes() / PieceBytes);
    const size_t Vectors = llvm::divideCeil(Pieces.size(), PerVector);
    AccessPlan Plan{.PieceBytes = static_cast<unsigned>(PieceBytes),
                    .ByRecord = Request.ByRecord,
                    .Memory = std::vector<AccessPlan::InMemory>(Vectors),
                    .Wanted = {},
                    .Route = {},
                    .Shifts = {Request.Columns.size(), llvm::SmallVector<unsigned, 16>(Width)},
                    .Cost = 0};
    std::vector<Selection> Wanted(Request.Stores ? Vectors : ColumnVectors, Selection(Width));
    std::vector<llvm::SmallVector<int, 16>> Owners(Vectors, llvm::SmallVector<int, 16>(Width, -1));
    for (const auto [Index, Start] : llvm::enumerate(Pieces)) {
      const auto Vector = static_cast<int>(Interleaved ? Index % Vectors : Index / PerVector);
      auto &Slots = Plan.Memory[Vector].Pieces;
      for (const Element &Each : within(Start, PieceBytes)) {
        if (!fits(Each, Start, PieceBytes))
          continue;
        const auto Place =
            static_cast<int>((std::ssize(Slots) * PieceBytes + Each.Offset - Start) / WordBytes);
        int &Owner = Owners[Vector][Place];
        const bool IsShared = Owner >= 0 && (Request.Stores || Owner != Each.Lane);
        if ((Request.Stores || NeedsMask) && (IsShared || Each.Size < WordBytes))
          return std::nullopt;
        Owner = Each.Lane;
        if (Request.Stores) {
          Wanted[Vector][Place] = Each.Held;
        } else if (Word &Source = Wanted[Each.Held.Vector][Each.Held.Place]; Source.isAny()) {
          Source = {Vector, Place};
          Plan.Shifts[Each.Column][Each.Lane] = (Each.Offset - Start) % WordBytes * 8;
        }
      }
      const int Lane =
          Request.ByRecord ? static_cast<int>((Start + RecordPitch / 2) / RecordPitch) : 0;
      Slots.push_back({Lane, Start - Lane * RecordPitch});
    }

    for (const auto [Vector, Lanes] : llvm::zip(Plan.Memory, Owners)) {
      const auto Used =
          llvm::ArrayRef(Lanes).take_front(Vector.Pieces.size() * PieceBytes / WordBytes);
      const bool LeavesGaps = Request.Stores && llvm::is_contained(Used, -1);
      if (LeavesGaps && !MayMask)
        return std::nullopt;
      if (LeavesGaps || NeedsMask)
        Vector.LaneOfWord = Lanes;
    }
    Plan.Route = route(Request.Stores ? ColumnVectors : static_cast<int>(Vectors), Wanted, Machine);
    Plan.Wanted = std::move(Wanted);
    // Small pieces take more instructions to join, and large ones often lie in two cache lines.
    const unsigned HalvesPerPiece = NeedsMask ? 6 : PieceBytes == 16 ? 2 : 3;
    Plan.Cost =
        Plan.Route.Cost + Pieces.size() * HalvesPerPiece / 2 + (Request.ByRecord ? Width / 2 : 0);
    return Plan;
  }

private:
  int recordOf(const Element &Each) const { return Request.ByRecord ? Each.Lane : 0; }

  static bool fits(const Element &Each, int64_t Start, int64_t Bytes) {
    const int64_t Into = Each.Offset - Start;
    return Into >= 0 && Into < Bytes && Into % WordBytes + Each.Size <= WordBytes;
  }

  llvm::ArrayRef<Element> within(int64_t Start, int64_t Bytes) const {
    const auto From = [&](int64_t Offset) {
      return std::ranges::lower_bound(Elements, Offset, {}, &Element::Offset) - Elements.begin();
    };
    return llvm::ArrayRef(Elements).take_front(From(Start + Bytes)).drop_front(From(Start));
  }

  /// The starts of pieces that hold every element; empty if there are none. Unless they are masked,
  /// they end where the last element does, since no more is known to be there.
  std::vector<int64_t> cover(int64_t Bytes, bool Masked) const {
    std::vector<int64_t> Pieces;
    for (const Element &Each : Elements) {
      if (llvm::any_of(llvm::ArrayRef(Pieces).take_back(std::min<size_t>(Pieces.size(), WordBytes)),
                       [&](int64_t Start) { return fits(Each, Start, Bytes); }))
        continue;
      const int64_t Start =
          Masked ? Each.Offset : std::min(Each.Offset, Ends.at(recordOf(Each)) - Bytes);
      if (Start < Starts.at(recordOf(Each)) || !fits(Each, Start, Bytes))
        return {};
      Pieces.push_back(Start);
    }
    return Pieces;
  }

  const AccessRequest &Request;
  const Target &Machine;
  const int Width;
  int ColumnVectors = 0;
  /// By offset.
  std::vector<Element> Elements;
  std::map<int, int64_t> Starts, Ends;
};

} // namespace

Window windowAround(llvm::ArrayRef<Column> Columns) {
  const size_t Lanes = Columns.front().Offsets.size();
  ByteOffsets Firsts(Lanes, INT64_MAX), Ends(Lanes, INT64_MIN);
  for (const Column &Each : Columns)
    for (const auto [First, End, Offset] : llvm::zip(Firsts, Ends, Each.Offsets)) {
      First = std::min(First, Offset);
      End = std::max(End, Offset + Each.Size);
    }
  const int64_t Start = *llvm::min_element(Firsts);
  for (int64_t &Bound : llvm::concat<int64_t>(Firsts, Ends))
    Bound -= Start;
  return {Start, *llvm::max_element(Ends), Firsts, Ends};
}

unsigned costByLane(const AccessRequest &Request, const Target &Machine) {
  unsigned HalvesPerLane = 0;
  for (const Column &Each : Request.Columns)
    HalvesPerLane += Request.Stores || Each.Size == 8 ? 4 : 3;
  return HalvesPerLane * Machine.Lanes / 2;
}

std::optional<AccessPlan> planAccess(const AccessRequest &Request, const Target &Machine) {
  const AccessPlanner Planner(Request, Machine);
  std::optional<AccessPlan> Best;
  unsigned Cost = costByLane(Request, Machine);
  const auto Try = [&](int64_t PieceBytes, PieceOrder Order) {
    if (std::optional<AccessPlan> Plan = Planner.plan(PieceBytes, Order);
        Plan && Plan->Cost < Cost) {
      Cost = Plan->Cost;
      Best = std::move(Plan);
    }
  };
  Try(Machine.bytes(), PieceOrder::AsInMemory);
  for (const unsigned PieceBytes : {16U, 8U})
    for (const PieceOrder Order : {PieceOrder::Interleaved, PieceOrder::AsInMemory})
      if (PieceBytes < Machine.bytes())
        Try(PieceBytes, Order);
  if (Request.Columns.front().Size == 8 && Machine.bytes() > 16)
    Try(16, PieceOrder::ByLanes);
  return Best;
}

} // namespace unwarp
