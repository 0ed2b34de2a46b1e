#include "check/SharedChecker.h"

#include "support/Format.h"

#include <algorithm>
#include <cstring>

namespace unwarp::check {
namespace {

// Libraries write shared memory unseen, so a byte counts as never written only while it holds this.
// As a float or a double it is huge, and as a pointer it is invalid.
constexpr char Unwritten = char(0xfb);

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

SharedChecker::SharedChecker(Block &Checked, const Ordering &Order)
    : Checked(Checked), Order(Order), Histories(SharedArena::Capacity * sizeof(History)) {
  if (!Histories.data())
    throw std::bad_alloc();
}

SharedChecker::History &SharedChecker::historyOf(const char *Address) const {
  return reinterpret_cast<History *>(Histories.data())[Address - Checked.Shared.data()];
}

void SharedChecker::blockStarts() {
  FirstPhase = Order.phase();
  Marked = 0;
  variablesAdded();
}

void SharedChecker::variablesAdded() {
  for (const SharedArena::Placed &Each : Checked.Shared.layout().subspan(Marked))
    std::memset(Each.Address, Unwritten, Each.Size);
  Marked = Checked.Shared.layout().size();
}

bool SharedChecker::check(const Access &Made) {
  auto Layout = Checked.Shared.layout();
  auto In = std::ranges::find_if(Layout, [&](const SharedArena::Placed &Each) {
    return Made.Address >= Each.Address && Made.Size <= Each.Size &&
           Made.Address + Made.Size <= Each.Address + Each.Size;
  });
  if (In == Layout.end()) {
    reportBounds(Made);
    return false;
  }
  if (isUninitialized(Made))
    report(
        {"uninitialized", Made.At, Made.By,
         format("%s %s %s, which no thread has written",
                describeAccess(Made.Size, Made.How & ~Writes).c_str(),
                describeOffset(Made.Address, In->Address, In->Size).c_str(), nameOf(*In).c_str())});
  findRace(Made, *In);
  remember(Made);
  return true;
}

void SharedChecker::reportBounds(const Access &Made) const {
  const SharedArena::Placed &Nearest =
      *std::ranges::min_element(Checked.Shared.layout(), {}, [&](const SharedArena::Placed &Each) {
        return distance(Each, Made.Address);
      });
  report({"out-of-bounds", Made.At, Made.By,
          format("%s %s %s, which has %zu bytes", describeAccess(Made.Size, Made.How).c_str(),
                 describeOffset(Made.Address, Nearest.Address, Nearest.Size).c_str(),
                 nameOf(Nearest).c_str(), Nearest.Size)});
}

// A struct may be copied with its padding or unused fields, so one written byte is enough.
bool SharedChecker::isUninitialized(const Access &Made) const {
  return (Made.How & Reads) && std::all_of(Made.Address, Made.Address + Made.Size, [&](char &Byte) {
           const Record(&Last)[2] = historyOf(&Byte).Writes;
           return Byte == Unwritten &&
                  std::max(Last[0].When.Phase, Last[1].When.Phase) < FirstPhase;
         });
}

bool SharedChecker::conflicts(const Record &Earlier, const Access &Made) const {
  if (Order.isBefore(Earlier.When, Made.By.Rank))
    return false;
  unsigned A = Earlier.How, B = Made.How;
  if ((A & (Volatile | Atomic)) && (B & (Volatile | Atomic)))
    return false;
  // A warp is in lock-step around volatile accesses.
  if (((A | B) & Volatile) && Earlier.When.Rank / LanesPerWarp == Made.By.Rank / LanesPerWarp)
    return false;
  // A compare-and-swap loop starts from a plain read.
  return !((A | B) & Swaps) || (A & B & Writes);
}

void SharedChecker::findRace(const Access &Made, const SharedArena::Placed &In) {
  for (const char *Byte = Made.Address; Byte != Made.Address + Made.Size; ++Byte) {
    const History &Past = historyOf(Byte);
    for (const Record &Write : Past.Writes) {
      if (!conflicts(Write, Made))
        continue;
      // Threads that all store the same flag do no harm.
      if ((Made.How & (Reads | Writes)) == Writes && !(Write.How & Reads))
        Undecided.emplace(Made, Write, std::string(Made.Address, Made.Size), nameOf(In));
      else
        reportRace(Made, Write, nameOf(In));
      return;
    }
    for (const Record &Read : Past.Reads)
      if ((Made.How & Writes) && conflicts(Read, Made))
        return reportRace(Made, Read, nameOf(In));
  }
}

void SharedChecker::settle() {
  if (!Undecided)
    return;
  if (Undecided->Before != std::string_view(Undecided->Made.Address, Undecided->Made.Size))
    reportRace(Undecided->Made, Undecided->Earlier, Undecided->Variable);
  Undecided.reset();
}

// Of many readers, two from different threads are kept: a writer can be at most one of them.
void SharedChecker::remember(const Access &Made) {
  Record Now{Made.At.File, Made.At.Line, Made.How, Order.now(Made.By.Rank)};
  for (const char *Byte = Made.Address; Byte != Made.Address + Made.Size; ++Byte) {
    History &Past = historyOf(Byte);
    if (Made.How & Writes)
      Past.Writes[(Made.How & (Volatile | Atomic)) != 0] = Now;
    else
      Past.Reads[!Order.isBefore(Past.Reads[0].When, Made.By.Rank)] = Now;
  }
}

void SharedChecker::reportRace(const Access &Made, const Record &Earlier,
                               const std::string &Variable) const {
  report({"race",
          Made.At,
          Made.By,
          describeAccess(Made.Size, Made.How) + " of " + Variable + " races with another thread",
          {{{Earlier.File, Earlier.Line},
            format("thread %s %s it here, with no barrier between",
                   describe(Checked.Threads[Earlier.When.Rank].Index).c_str(),
                   Earlier.How & Writes ? "writes" : "reads")}}});
}

} // namespace unwarp::check
