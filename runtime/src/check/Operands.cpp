// Checks the memory of copies, fills and library calls, a range at a time.
#include "check/Accesses.h"
#include "support/Format.h"
#include "support/PerThread.h"

namespace unwarp::check {
namespace {

void checkRange(GlobalChecker &Checker, Region &In, Access Made) {
  if (In.Cells && In.holds(Made.Address, Made.Size))
    Checker.check(In, Made, placeBits({}, Made.How), 0);
}

template <class Visitor> void forEachRow(const Box &Size, Visitor Visit) {
  for (size_t Slice = 0; Slice < Size.Slices; ++Slice)
    for (size_t Row = 0; Row < Size.Rows; ++Row)
      Visit([=](const Pitched &In) { return In.Base + Slice * In.SlicePitch + Row * In.Pitch; });
}

/// One copy, fill or release. Their bounds are known to be right.
class Transfer {
public:
  Transfer(const Ticket *Turn, const char *Name) : Work(Turn, {.Name = Name}) {
    Order.blockStarts(1);
    Checker.workStarts(Work);
  }

  /// Null for the host's pageable memory.
  Region *regionAt(char *Address, unsigned How) {
    if (!findRegion(Address))
      return nullptr;
    const std::optional<Window> Found = Checker.locate({Address, 1, How, {}}, 0);
    return Found ? Found->In : nullptr;
  }

  void check(Region *In, const Access &Made) {
    if (In)
      checkRange(Checker, *In, Made);
  }

  Operation Work;

private:
  Epoch Times;
  Ordering Order{Times};
  GlobalChecker Checker{Order};
};

/// Returns whether it is safe to use.
bool checkOperand(GlobalChecker &Checker, const Operand &Used) {
  auto *Start = static_cast<char *>(const_cast<void *>(Used.Start));
  size_t Span = 0;
  if (__builtin_mul_overflow(Used.Rows - 1, Used.Pitch, &Span) ||
      __builtin_add_overflow(Span, Used.RowBytes, &Span))
    Span = SIZE_MAX;
  unsigned How = Used.Is == Operand::Written   ? Writes
                 : Used.Is == Operand::Updated ? Reads | Writes
                                               : Reads;
  const std::optional<Window> Found = Checker.locate({Start, Span, How, {}, nullptr, Used.Name}, 0);
  if (!Found || !Found->In || Used.Is == Operand::Touched)
    return Found.has_value();
  const bool IsDense = Used.Rows == 1 || Used.Pitch == Used.RowBytes;
  // A column of a triangle may well have no value.
  if (!IsDense)
    How |= InCollective;
  for (size_t Row = 0; Row < (IsDense ? 1 : Used.Rows); ++Row)
    checkRange(
        Checker, *Found->In,
        {Start + Row * Used.Pitch, IsDense ? Span : Used.RowBytes, How, {}, nullptr, Used.Name});
  return true;
}

} // namespace

void checkCopy(const Ticket *Turn, const CopyWork &Copy) {
  Transfer Checked(Turn, "a copy");
  Region *From = Checked.regionAt(Copy.From.Base, Reads);
  Region *To = Checked.regionAt(Copy.To.Base, Writes);
  forEachRow(Copy.Size, [&](auto RowIn) {
    // A program may well copy a buffer of which it has filled only a part.
    Checked.check(From, {RowIn(Copy.From), Copy.Size.RowBytes, Reads | InCollective, {}});
    Checked.check(To, {RowIn(Copy.To), Copy.Size.RowBytes, Writes, {}, RowIn(Copy.From)});
  });
}

void checkFill(const Ticket *Turn, const FillWork &Fill) {
  Transfer Checked(Turn, "a memset");
  Region *To = Checked.regionAt(Fill.To.Base, Writes);
  forEachRow(Fill.Size, [&](auto RowIn) {
    Checked.check(To, {RowIn(Fill.To), Fill.Size.RowBytes, Writes, {}});
  });
}

void checkFree(const Ticket *Turn, char *Base, size_t Size) {
  Transfer Checked(Turn, "a stream-ordered free");
  if (Checked.Work.Settled < Checked.Work.Described.First)
    Checked.check(Checked.regionAt(Base, Writes), {Base, Size, Writes, {}});
}

std::vector<Operand> takeOperands() { return std::exchange(perThread<std::vector<Operand>>(), {}); }

void runLibraryWork(const Ticket *Turn, const char *Library, std::span<const Operand> Operands,
                    const std::function<void()> &Body) {
  const auto Own = std::make_unique<LibraryChecker>(Turn, Library, __builtin_frame_address(0));
  bool IsSafe = true;
  for (const Operand &Each : Operands)
    IsSafe &= checkOperand(Own->Global, Each);
  if (IsSafe)
    Body();
}

std::shared_ptr<void> beginWorkOnCaller(Stream &Target, const char *Library, const void *Callers) {
  struct WorkOnCaller {
    WorkOnCaller(SharedTicket Issued, const char *Library, const void *Callers)
        : Turn(std::move(Issued)) {
      Checker.emplace(Turn.get(), Library, Callers);
    }
    ~WorkOnCaller() {
      Checker.reset();
      hostSees(Turn.get());
    }

    OpenMemory Open;
    SharedTicket Turn;
    std::optional<LibraryChecker> Checker;
  };
  return std::make_shared<WorkOnCaller>(issueTicket(Target, nullptr, /*Acts=*/true), Library,
                                        Callers);
}

} // namespace unwarp::check

void unwarp::declareOperand(const Operand &Declared) {
  if (check::isOn() && Declared.RowBytes && Declared.Rows)
    perThread<std::vector<Operand>>().push_back(Declared);
}

void unwarp::dropOperands() {
  if (check::isOn())
    check::takeOperands();
}
