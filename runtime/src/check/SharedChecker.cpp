#include "check/SharedChecker.h"

#include "support/Format.h"

namespace unwarp::check {
namespace {

constexpr size_t HistoryBytes = SharedArena::Capacity / WordSize * sizeof(History);

std::string nameOf(const SharedArena::Placed &Placed) {
  if (!Placed.Variable)
    return "dynamic shared memory";
  return Placed.Variable->Name ? format("shared '%s'", Placed.Variable->Name) : "a shared variable";
}

size_t distance(const SharedArena::Placed &From, const char *Address) {
  if (Address < From.Address)
    return From.Address - Address;
  return size_t(Address - From.Address) - std::min<size_t>(Address - From.Address, From.Size);
}

} // namespace

SharedChecker::SharedChecker(Block &Checked, Ordering &Order, const GlobalChecker &Reporter)
    : Checked(Checked), Order(Order), Times(Order.Times), Reporter(Reporter),
      Histories(HistoryBytes) {
  if (!Histories.data())
    throw std::bad_alloc();
}

void SharedChecker::blockStarts() {
  for (const Copies &Each : Pending)
    for (const auto &[Word, Group] : Each.Words)
      Word->Write = 0;
  Pending.clear();
  Times.SharedBlock += Record{Order.end() + 1} << TickShift;
  if (Times.SharedBlock >= InFlight / 2) {
    madvise(Histories.data(), HistoryBytes, MADV_DONTNEED);
    Times.SharedBlock = Record{1} << TickShift;
  }
  Times.IsCopying = false;
  Marked = 0;
  variablesAdded();
}

void SharedChecker::variablesAdded() {
  for (const SharedArena::Placed &Each : Checked.Shared.layout().subspan(Marked))
    fillUnwritten(Each.Address, Each.Size - Each.Size % WordSize);
  Marked = Checked.Shared.layout().size();
}

const SharedArena::Placed *SharedChecker::check(const Access &Made, Record Bits, unsigned Rank) {
  const auto Layout = Checked.Shared.layout();
  const auto In = std::ranges::find_if(Layout, [&](const SharedArena::Placed &Each) {
    return Window{Each.Address, Each.Size}.holds(Made.Address, Made.Size);
  });
  if (In == Layout.end()) {
    reportBounds(Made, Rank);
    return nullptr;
  }
  if (isUninitialized(Made))
    Reporter.report(
        {Kind::Uninitialized, Made.At,
         format("%s %s %s, which no thread has written", Made.describe().c_str(),
                describeOffset(Made.Address, In->Address, In->Size).c_str(), nameOf(*In).c_str())},
        Rank);
  const Record Own = recordOf(Rank) | Bits;
  bool Races = false;
  forEachWord(Made.Address - In->Address, Made.Size, [&](size_t Number, Record Bytes) {
    const char *Word = In->Address + Number * WordSize;
    Races = Races || findRace(*historyAt(Word), Word, Made, Own | Bytes, *In);
    remember(*historyAt(Word), Own | Bytes, Made.How & Writes);
    return true;
  });
  return &*In;
}

void SharedChecker::reportBounds(const Access &Made, unsigned Rank) const {
  const SharedArena::Placed &Nearest =
      *std::ranges::min_element(Checked.Shared.layout(), {}, [&](const SharedArena::Placed &Each) {
        return distance(Each, Made.Address);
      });
  Reporter.report({Kind::OutOfBounds, Made.At,
                   format("%s %s %s, which has %zu bytes", Made.describe().c_str(),
                          describeOffset(Made.Address, Nearest.Address, Nearest.Size).c_str(),
                          nameOf(Nearest).c_str(), Nearest.Size)},
                  Rank);
}

// A struct may be copied with its padding or unused fields, so one written word is enough.
bool SharedChecker::isUninitialized(const Access &Made) const {
  const char *First = Checked.Shared.data();
  return (Made.How & (Reads | InCollective)) == Reads &&
         forEachWord(Made.Address - First, Made.Size, [&](size_t Number, Record) {
           const char *Word = First + Number * WordSize;
           return std::max(historyAt(Word)->Write, historyAt(Word)->FlagWrite) <
                      Times.SharedBlock &&
                  looksUnwritten(Word);
         });
}

bool SharedChecker::findRace(const History &Past, const char *Word, const Access &Made, Record Own,
                             const SharedArena::Placed &In) const {
  const bool IsWrite = Made.How & Writes;
  const unsigned Rank = rankOf(Own);
  const auto Report = [&](Kind What, const char *With, Record Earlier, const char *Doing) {
    Reporter.report(
        {What,
         Made.At,
         Made.describe() + " of " + nameOf(In) + " races with " + With,
         {{siteOf(Earlier),
           "thread " + describe(Checked.Threads[rankOf(Earlier)].Index) + " " + Doing}}},
        Rank);
    return true;
  };
  const auto Clashes = [&](Record Earlier, bool EarlierWrites) {
    return Earlier < InFlight && shareBytes(Earlier, Own) && !isBefore(Earlier, Rank) &&
           needOrder(Earlier, EarlierWrites, Own, IsWrite, /*InOneBlock=*/true);
  };

  if (Past.Write >= InFlight && shareBytes(Past.Write, Own) && !Times.IsCopying)
    return Report(Kind::Unordered, "an asynchronous copy", Past.Write,
                  "starts the copy here, and has not waited for it");
  for (const Record Earlier : {Past.Write, Past.FlagWrite})
    if (Clashes(Earlier, true) &&
        !(IsWrite && mannerOf(Earlier) <= Manner::Volatile && Made.leavesUnchanged(Word)))
      return Report(Kind::Race, "another thread", Earlier,
                    "writes it here, with no barrier between");
  for (const Record Earlier : Past.Reads)
    if (IsWrite && Clashes(Earlier, false))
      return Report(Kind::Race, "another thread", Earlier,
                    "reads it here, with no barrier between");
  return false;
}

void SharedChecker::remember(History &Past, Record Own, bool Writes) {
  if (!Writes) {
    Past.Reads[!isBefore(Past.Reads[0], rankOf(Own))] = Own;
  } else if (!Times.IsCopying) {
    (isPlain(Own) ? Past.Write : Past.FlagWrite) = Own;
  } else {
    Pending.resize(Checked.Threads.size());
    Copies &Started = Pending[rankOf(Own)];
    const bool Continues = Past.Write >= InFlight && rankOf(Past.Write) == rankOf(Own);
    // Bytes that are copied again are in flight until the later copy's group is done.
    if (Continues && shareBytes(Past.Write, Own))
      for (auto &[Word, Group] : Started.Words)
        Group = Word == &Past ? Started.Groups : Group;
    Past.Write = Own | InFlight | (Continues ? Past.Write & AllBytes : 0);
    if (!Continues)
      Started.Words.emplace_back(&Past, Started.Groups);
  }
}

void SharedChecker::commitCopies(unsigned Rank) {
  if (!Pending.empty())
    ++Pending[Rank].Groups;
}

void SharedChecker::awaitCopies(unsigned Rank, uint64_t GroupsLeft) {
  if (Pending.empty())
    return;
  const uint64_t Groups = Pending[Rank].Groups;
  std::erase_if(Pending[Rank].Words, [&](const auto &Each) {
    const auto [Word, Group] = Each;
    if (Groups - Group <= GroupsLeft)
      return false;
    // Other threads may read it after their next barrier.
    if (Word->Write >= InFlight && rankOf(Word->Write) == Rank)
      Word->Write = (Word->Write & ~InFlight) | recordOf(Rank);
    return true;
  });
}

} // namespace unwarp::check
