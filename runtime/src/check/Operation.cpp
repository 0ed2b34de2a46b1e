#include "check/Operation.h"

#include "check/HostGuard.h"
#include "exec/Block.h"
#include "support/Format.h"

namespace unwarp::check {
namespace {

uint3 indexIn(Extent Size, uint64_t Number) {
  return {unsigned(Number % Size.x), unsigned(Number / Size.x % Size.y),
          unsigned(Number / Size.x / Size.y)};
}

std::string describeStream(uint64_t Id) {
  return Id ? format("stream %lu", Id) : "the default stream";
}

std::string describeThread(const Activity &In, Record By) {
  const uint64_t Number = serialOf(By) - In.First;
  if (In.Is == Activity::Form::Loop)
    return format("item %lu", Number * In.Block.x + rankOf(By));
  return "block " + describe(indexIn(In.Grid, Number)) + ", thread " +
         describe(indexIn(In.Block, rankOf(By)));
}

} // namespace

Operation::Operation(const Ticket *Turn, const Activity &Starting)
    : Turn(Turn), Described(Starting), Settled(beginActivity(Described, Turn)),
      Progress(std::max<Serial>(Described.End - Described.First, 1)) {}

Operation::Operation(const Ticket *Turn, const Kernel &Launched,
                     const LaunchConfiguration &Configuration)
    : Operation(Turn, {Activity::Form::Kernel, intern(Launched.Name), Configuration.GridDim,
                       Configuration.BlockDim, Launched.MayWait}) {
  // What it has waited for, we have not seen.
  Signals = Launched.MayWait && !Launched.Checked;
}

Operation::~Operation() {
  if (Signals)
    assumeOrdered();
  for (const std::shared_ptr<Region> &Each : Used) {
    checkDisplaced(*Each);
    if (Each->Pages)
      protectWhilePending(Each);
  }
  endActivity();
}

Region *Operation::use(const void *Address) {
  std::shared_ptr<Region> Found = findRegion(Address);
  if (!Found)
    return nullptr;
  Found->IsLost = false;
  std::scoped_lock Guard(Lock);
  return Used.insert(std::move(Found)).first->get();
}

void Operation::checkDisplaced(Region &In) {
  std::vector<Region::Displaced> Others;
  {
    std::scoped_lock Guard(In.Lock);
    Others = In.Others;
  }
  for (const Region::Displaced &Each : Others)
    for (const bool Writes : {true, false}) {
      const Record Own = (Writes ? In.Cells[Each.Word].Write : In.Cells[Each.Word].Read).acquire();
      if (!Described.holds(serialOf(Own)) || Described.holds(Each.By) || Described.MayWait ||
          !(Writes || Each.Writes) || !shareBytes(Own, Each.Made) ||
          (!isPlain(Own) && !isPlain(Each.Made)))
        continue;
      if (const std::optional<Activity> Other = findUnordered(serialOf(Each.Made), Turn);
          Other && !Other->MayWait)
        reportRace(In,
                   {In.firstWord() + Each.Word * WordSize, WordSize, Writes ? check::Writes : Reads,
                    siteOf(Own)},
                   Own, *Other, Each.Made, Each.Writes);
    }
}

void Operation::report(Finding Found, Record By) const {
  Found.Text = "in " + describeActor(Described, By) + ": " + Found.Text;
  Found.From = Described.From;
  Found.Within = Described.Name;
  check::report(std::move(Found));
}

void Operation::reportRace(const Region &In, const Access &Made, Record Later,
                           const Activity &Other, Record Earlier, bool EarlierWrites) {
  constexpr Record PlaceBits = ((Record{1} << RankShift) - 1) & ~AllBytes;
  {
    std::scoped_lock Guard(Lock);
    if (!Reported.emplace(Later & PlaceBits, (Earlier & PlaceBits) | firstRecordOf(Other.First))
             .second)
      return;
  }
  const std::string What =
      Made.describe() + " " + describeOffset(Made.Address, In.Base, In.Size) + " " + In.describe();
  if (Other.First != Described.First)
    return report({Kind::Unordered, Made.At,
                   What + " in " + describeStream(Described.StreamId) + " races with other work",
                   notesOn(Other, Earlier, EarlierWrites, "nothing makes this work wait for that")},
                  Later);
  const bool InOneBlock =
      serialOf(Later) == serialOf(Earlier) && Described.Is == Activity::Form::Kernel;
  report({Kind::Race,
          Made.At,
          What + " races with another thread",
          {{siteOf(Earlier),
            format("%s %s it here, with %s between", describeThread(Described, Earlier).c_str(),
                   EarlierWrites ? "writes" : "reads",
                   InOneBlock ? "no barrier" : "no fence and flag")}}},
         Later);
}

std::string describeActor(const Activity &In, Record By) {
  if (In.Is == Activity::Form::Call)
    return In.Name;
  return format(In.Is == Activity::Form::Kernel ? "kernel '%s', %s" : "%s, %s", In.Name,
                describeThread(In, By).c_str());
}

std::vector<Note> notesOn(const Activity &Other, Record Made, bool Writes, const char *Lacking) {
  std::string Text = format(Other.Is == Activity::Form::Kernel ? "kernel '%s'" : "%s", Other.Name);
  Text += format(" in %s %s it here, and %s", describeStream(Other.StreamId).c_str(),
                 Writes ? "writes" : "reads", Lacking);
  const Site At = siteOf(Made);
  if (!At.File || (At.Line & InLibrary))
    return {noteAt(Other.From, Text)};
  return {{At, Text}, noteAt(Other.From, "that work was launched here")};
}

} // namespace unwarp::check
