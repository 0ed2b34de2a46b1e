#include "check/Timelines.h"

#include "check/HostGuard.h"
#include "check/Regions.h"
#include "host/Scheduler.h"
#include "support/ProcessWide.h"

#include <algorithm>
#include <map>
#include <mutex>

namespace unwarp::check {
namespace {

constexpr Serial SerialLimit = Serial{1} << SerialBits;
/// The blocks of a larger grid share serials.
constexpr uint64_t MaxSerialsOfGrid = SerialLimit / 4;
constexpr size_t MaxActivities = size_t{1} << 18;

uint32_t countIn(const Clock &Known, size_t Timeline) {
  return Timeline < Known.size() ? Known[Timeline] : 0;
}

void joinInto(Clock &Known, const Clock &Other) {
  Known.resize(std::max(Known.size(), Other.size()));
  std::ranges::transform(Other, Known, Known.begin(), std::ranges::max);
}

} // namespace

struct Timelines {
  struct ContextOrder {
    /// All its work, that which the legacy stream waits for, and that which all streams wait for.
    Clock All, Blocking, Held;
  };
  struct Start {
    uint32_t Count;
    Serial First;
  };

  /// What new work in the stream would follow.
  Clock orderIn(const Stream &Target) {
    const ContextOrder &Around = Contexts[&Target.Owner];
    Clock Known = Host;
    joinInto(Known, Around.Held);
    if (Target.LastTicket)
      joinInto(Known, Target.LastTicket->Known);
    if (Target.Kind == Stream::Origin::Legacy)
      joinInto(Known, Around.Blocking);
    else if (const SharedTicket &Legacy = Target.Owner.LegacyStream->LastTicket;
             Legacy && Target.isBlocking())
      joinInto(Known, Legacy->Known);
    return Known;
  }

  uint32_t timelineAfter(const Clock &Known, const Ticket *Last) {
    const auto IsFree = [&](uint32_t Timeline) {
      return Timeline < Issued.size() && countIn(Known, Timeline) == Issued[Timeline];
    };
    if (Last && IsFree(Last->Timeline))
      return Last->Timeline;
    for (uint32_t Timeline = 0; Timeline < Issued.size(); ++Timeline)
      if (IsFree(Timeline))
        return Timeline;
    Issued.push_back(0);
    Started.push_back(0);
    Starts.emplace_back();
    return Issued.size() - 1;
  }

  uint32_t knownCount(const Clock &Known, size_t Timeline) const {
    return std::max(countIn(Known, Timeline), countIn(Assumed, Timeline));
  }

  Serial firstUnknown(const Clock &Known) const {
    Serial First = Next;
    for (size_t Timeline = 0; Timeline < Starts.size(); ++Timeline)
      if (const auto Unknown = std::ranges::upper_bound(
              Starts[Timeline], knownCount(Known, Timeline), {}, &Start::Count);
          Unknown != Starts[Timeline].end())
        First = std::min(First, Unknown->First);
    return First;
  }

  Activity *find(Serial Number) {
    const auto After = std::ranges::upper_bound(Activities, Number, {}, &Activity::First);
    return After != Activities.begin() && After[-1].holds(Number) ? &After[-1] : nullptr;
  }

  void startAgain() {
    forgetHistory();
    Activities.clear();
    std::ranges::fill(Starts, std::vector<Start>());
    Next = LongAgo + 1;
  }

  std::mutex Lock;
  Clock Issued, Started, Host, Assumed;
  std::map<const Context *, ContextOrder> Contexts;
  std::vector<Activity> Activities;
  std::vector<std::vector<Start>> Starts;
  Serial Next = LongAgo + 1;
  unsigned Running = 0;
};

namespace {

template <class Function> auto withTimelines(Function Use) {
  Timelines &All = processWide<Timelines>();
  std::scoped_lock Guard(All.Lock);
  return Use(All);
}

} // namespace

SharedTicket issueTicket(Stream &Target, const Ticket *After, bool Acts) {
  auto Made = std::make_shared<Ticket>();
  Made->From = Acts ? currentStack() : nullptr;
  Made->StreamId = Target.site().StreamId;
  return withTimelines([&](Timelines &All) {
    Clock &Known = Made->Known = All.orderIn(Target);
    if (After)
      joinInto(Known, After->Known);
    if (Acts) {
      Made->Timeline = All.timelineAfter(Known, Target.LastTicket.get());
      Known.resize(All.Issued.size());
      Made->Count = Known[Made->Timeline] = ++All.Issued[Made->Timeline];
    }
    Timelines::ContextOrder &Around = All.Contexts[&Target.Owner];
    joinInto(Around.All, Known);
    if (Target.isBlocking())
      joinInto(Around.Blocking, Known);
    return Target.LastTicket = Made;
  });
}

SharedTicket ticketOf(const Context &Owner) {
  return withTimelines(
      [&](Timelines &All) { return std::make_shared<Ticket>(Ticket{All.Contexts[&Owner].All}); });
}

void holdContext(const Context &Held, const Ticket &Until) {
  withTimelines([&](Timelines &All) { joinInto(All.Contexts[&Held].Held, Until.Known); });
}

void hostSees(const Ticket *Done) {
  if (!Done)
    return;
  withTimelines([&](Timelines &All) { joinInto(All.Host, Done->Known); });
  refreshProtection();
}

void hostSees(const Stream &Idle) {
  withTimelines([&](Timelines &All) { All.Host = All.orderIn(Idle); });
  refreshProtection();
}

void hostSees(const Context *Idle) {
  withTimelines(
      [&](Timelines &All) { joinInto(All.Host, Idle ? All.Contexts[Idle].All : All.Issued); });
  refreshProtection();
}

void deviceSeesHost() {
  withTimelines([](Timelines &All) { joinInto(All.Assumed, All.Host); });
}

void assumeOrdered() {
  withTimelines([](Timelines &All) { joinInto(All.Assumed, All.Started); });
}

Serial beginActivity(Activity &Starting, const Ticket *Turn) {
  const auto Serials = Serial(
      std::min(uint64_t{Starting.Grid.x} * Starting.Grid.y * Starting.Grid.z, MaxSerialsOfGrid));
  return withTimelines([&](Timelines &All) {
    const auto IsFull = [&] {
      return All.Next + Serials >= SerialLimit || All.Activities.size() >= MaxActivities;
    };
    if (All.Running++ == 0 && IsFull())
      All.startAgain();
    Starting.From = Turn ? Turn->From : nullptr;
    if (!Turn || IsFull()) {
      // It races with nothing.
      Starting.First = Starting.End = LongAgo;
      return SerialLimit - 1;
    }
    Starting.First = All.Next;
    Starting.End = All.Next += Serials;
    Starting.Timeline = Turn->Timeline;
    Starting.Count = All.Started[Turn->Timeline] = Turn->Count;
    Starting.StreamId = Turn->StreamId;
    All.Activities.push_back(Starting);
    All.Starts[Turn->Timeline].push_back({Turn->Count, Starting.First});
    return std::min(All.firstUnknown(Turn->Known), Starting.First);
  });
}

void endActivity() {
  withTimelines([](Timelines &All) { --All.Running; });
}

void noteReleased(Serial Number) {
  withTimelines([&](Timelines &All) {
    if (Activity *Found = All.find(Number))
      Found->Released = true;
  });
}

std::optional<Activity> findUnordered(Serial Number, const Ticket *Turn) {
  return withTimelines([&](Timelines &All) -> std::optional<Activity> {
    const Activity *Found = All.find(Number);
    if (!Found || All.knownCount(Turn ? Turn->Known : All.Host, Found->Timeline) >= Found->Count)
      return std::nullopt;
    return *Found;
  });
}

std::pair<Serial, Serial> serialsAround(Serial Number) {
  return withTimelines([&](Timelines &All) {
    const Activity *Found = All.find(Number);
    return Found ? std::pair(Found->First, Found->End) : std::pair(Number, Number + 1);
  });
}

Serial seenByHost() {
  return withTimelines([](Timelines &All) { return All.firstUnknown(All.Host); });
}

} // namespace unwarp::check
