#include "Driver/Budget.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace unwarp {
namespace {

/// g++ takes about a millisecond for each.
constexpr size_t LinesForFile = 6000, LinesForKernel = 120;
/// At -O1, it takes a third of that.
constexpr size_t MostLines = 200'000;

/// The smallest kernels stay tuned, up to this part of the file's lines. They cost the least to
/// tune.
constexpr size_t TunedPart = 8;

constexpr Effort LesserEfforts[] = {
    {.MaxVersions = 2}, {.MaxVersions = 1}, {.MaxVersions = 1, .Tunes = false}};

/// What the kernel costs, in lines of a short one. Directives do not count, so -g changes nothing.
size_t linesOf(const LoweredKernel &Kernel) {
  constexpr size_t LinesForCall = 5, LengthAtDoubleCost = 4000;
  size_t Lines = LinesForCall * Kernel.OutOfLineCalls;
  for (const StringRef Line : split(Kernel.Decided.Code, '\n'))
    Lines += Line.empty() || Line.starts_with('#') ? 0 : 1;
  return Lines + Lines * Lines / LengthAtDoubleCost;
}

} // namespace

bool fitBudget(MutableArrayRef<LoweredKernel> Kernels,
               function_ref<LoweredKernel(size_t, Effort)> Lower) {
  const size_t Budget = LinesForFile + LinesForKernel * Kernels.size();
  SmallVector<size_t> Lines(map_range(Kernels, linesOf));
  auto Order = to_vector(seq(Kernels.size()));
  size_t Total = sum_of(Lines);
  for (const Effort Less : LesserEfforts) {
    stable_sort(Order, [&](size_t A, size_t B) { return Lines[A] > Lines[B]; });
    const size_t Spared = Less.Tunes ? 0 : Total / TunedPart;
    size_t Unseen = Total;
    for (const size_t Index : Order) {
      LoweredKernel &Kept = Kernels[Index];
      if (Total <= Budget || Lines[Index] <= LinesForKernel || Unseen <= Spared)
        break;
      Unseen -= Lines[Index];
      if (Less.Tunes && Kept.Versions <= Less.MaxVersions)
        continue;
      LoweredKernel Tried = Lower(Index, Less);
      const size_t Fewer = linesOf(Tried);
      if (Tried.Decided.How != Way::LaneLoops || Tried.Fibers > Kept.Fibers ||
          4 * Fewer > 3 * Lines[Index])
        continue;
      Tried.Decided.Details.push_back({RemarkKind::Specialized,
                                       Tried.Decided.Position,
                                       std::string("the file is large, so this kernel ") +
                                           (Less.Tunes ? "has fewer versions" : "is not tuned") +
                                           "; -Ofc=0 lifts the limit",
                                       {}});
      Kept = std::move(Tried);
      Total -= std::exchange(Lines[Index], Fewer) - Fewer;
    }
  }
  return Total <= Budget;
}

SmallVector<size_t> kernelsOverLimit(ArrayRef<LoweredKernel> Kernels) {
  const SmallVector<size_t> Lines(map_range(Kernels, linesOf));
  auto Order = to_vector(seq(Kernels.size()));
  stable_sort(Order, [&](size_t A, size_t B) { return Lines[A] > Lines[B]; });
  size_t Total = sum_of(Lines), Count = 0;
  while (Total > MostLines)
    Total -= Lines[Order[Count++]];
  Order.truncate(Count);
  return Order;
}

} // namespace unwarp
