#include "graph/Program.h"

#include "host/Allocations.h"

#include <algorithm>
#include <queue>

using namespace unwarp;

namespace {

using Step = Program::Step;

/// Prefers the node that was made first, so that a capture replays as it was recorded. False if
/// the edges form a cycle.
bool sortSteps(Program &Sorted) {
  std::vector<std::vector<size_t>> Dependents(Sorted.Steps.size());
  std::vector<size_t> Unmet;
  std::priority_queue<size_t, std::vector<size_t>, std::greater<>> Ready;
  for (size_t I = 0; I < Sorted.Steps.size(); ++I) {
    for (size_t Earlier : Sorted.Steps[I].After)
      Dependents[Earlier].push_back(I);
    if (!Unmet.emplace_back(Sorted.Steps[I].After.size()))
      Ready.push(I);
  }
  while (!Ready.empty()) {
    size_t Next = Sorted.Order.emplace_back(Ready.top());
    Ready.pop();
    for (size_t Later : Dependents[Next])
      if (!--Unmet[Later])
        Ready.push(Later);
  }
  return Sorted.Order.size() == Sorted.Steps.size();
}

template <class T> void appendAll(std::vector<T> &To, const std::vector<T> &More) {
  To.insert(To.end(), More.begin(), More.end());
}

cudaGraphInstantiateResult compileBody(const Graph &Source, bool InConditional, Program &Compiled) {
  std::unordered_map<const Node *, size_t> Indices;
  for (const Node *Each : Source.Nodes)
    Indices.emplace(Each, Indices.size());
  Compiled.Conditions = Source.Conditions;
  if (!std::ranges::all_of(Source.Conditions, &Condition::HasNode))
    return cudaGraphInstantiateConditionalHandleUnused;
  for (const auto &[Handle, Held] : Source.Objects)
    Compiled.Objects.push_back(Held.Object);
  for (const Node *Each : Source.Nodes) {
    if (InConditional &&
        (Each->Does.Signal || Each->Does.Memory || isCallback(Each->Does.Described)))
      return cudaGraphInstantiateNodeOperationNotSupported;
    Step &Made = Compiled.Steps.emplace_back(Step{Each->Handle, Each->Does});
    for (const Node *Earlier : Each->After)
      Made.After.push_back(Indices[Earlier]);
    for (const Graph *Body : Each->Bodies) {
      auto Inner = std::make_shared<Program>();
      UNWARP_TRY(compileBody(*Body, InConditional || Each->Does.Selector, *Inner));
      appendAll(Compiled.Conditions, Inner->Conditions);
      appendAll(Compiled.Objects, Inner->Objects);
      Made.Bodies.push_back(std::move(Inner));
    }
  }
  return sortSteps(Compiled) ? cudaGraphInstantiateSuccess : cudaGraphInstantiateInvalidStructure;
}

/// Visits the steps in order, with child graphs spliced in.
void forEachStep(const Program &Visited, const std::function<void(const Step &)> &Visit) {
  for (size_t Index : Visited.Order) {
    const Step &Next = Visited.Steps[Index];
    if (Next.Does.Type == cudaGraphNodeTypeGraph)
      forEachStep(*Next.Bodies.front(), Visit);
    else if (Next.Enabled && Next.Does.Type != cudaGraphNodeTypeEmpty)
      Visit(Next);
  }
}

bool stepMayWait(const Step &Asked) {
  return mayWait(Asked.Does.Described) || std::ranges::any_of(Asked.Bodies, [](const auto &Body) {
           return std::ranges::any_of(Body->Steps, stepMayWait);
         });
}

void runConditional(const Step &Conditional, const WorkSite &Site) {
  auto RunBody = [&](size_t Index) {
    if (Index < Conditional.Bodies.size())
      forEachStep(*Conditional.Bodies[Index], [&](const Step &Next) {
        Next.Does.Selector ? runConditional(Next, Site) : run(Next.Does.Described, Site);
      });
  };
  const std::atomic<unsigned> &Value = *Conditional.Does.Selector;
  if (Conditional.Does.Control == cudaGraphCondTypeIf)
    RunBody(Value ? 0 : 1);
  else if (Conditional.Does.Control == cudaGraphCondTypeSwitch)
    RunBody(Value);
  else
    while (Value && !Site.Owner.Fault)
      RunBody(0);
}

void launchSteps(const Program &Launched, Stream &Target);

void launchStep(const Step &Next, Stream &Target) {
  const Action &Does = Next.Does;
  if (!Next.Enabled || Does.Type == cudaGraphNodeTypeEmpty)
    return;
  if (Does.Type == cudaGraphNodeTypeGraph) {
    launchSteps(*Next.Bodies.front(), Target);
  } else if (Does.Memory) {
    const bool Allocates = Does.Type == cudaGraphNodeTypeMemAlloc;
    Does.Memory->setLive(Allocates);
    if (check::isOn() && Allocates)
      check::allocateInOrder(Target, {Does.Memory->Base, Does.Memory->Size, MemoryKind::Graph});
    else if (check::isOn())
      check::freeInOrder(&Target, Does.Memory->Base, Does.Memory->Size);
  } else if (Does.Type == cudaGraphNodeTypeEventRecord) {
    recordEvent(*Does.Signal, Target);
  } else if (Does.Type == cudaGraphNodeTypeWaitEvent) {
    waitForEvent(Target, *Does.Signal);
  } else if (Does.Selector) {
    schedule(Target, Task{[Next](const WorkSite &Site) { runConditional(Next, Site); },
                          stepMayWait(Next) ? Task::Waits : Task::Computes});
  } else {
    Work Described = Does.Described;
    if (auto *Launch = std::get_if<KernelWork>(&Described))
      Launch->Workers = workerCount();
    schedule(Target, std::move(Described));
  }
}

bool hasBranches(const Program &Asked) {
  return std::ranges::adjacent_find(Asked.Order, [&](size_t First, size_t Second) {
           return std::ranges::count(Asked.Steps[Second].After, First) == 0;
         }) != Asked.Order.end();
}

/// Gives each step a stream of its own.
void launchSideBySide(const Program &Launched, Stream &Target) {
  auto EndOf = [](Stream &Ended, const Mark &After = {}) {
    return schedule(Ended, Work(), /*CallerWaits=*/false, After);
  };
  const Mark Start = EndOf(Target);
  std::vector<Mark> Ends(Launched.Steps.size());
  for (size_t Index : Launched.Order) {
    auto Own = std::make_shared<Stream>(Target.Owner, Stream::Origin::Created,
                                        cudaStreamNonBlocking, Target.Priority);
    EndOf(*Own, Start);
    for (size_t Earlier : Launched.Steps[Index].After)
      EndOf(*Own, Ends[Earlier]);
    launchStep(Launched.Steps[Index], *Own);
    Ends[Index] = EndOf(*Own);
  }
  for (const Mark &End : Ends)
    EndOf(Target, End);
}

/// Each kernel has all the cores to itself anyway, so steps go one after another unless one of them
/// may wait for another branch, or the checker must see that they are unordered.
void launchSteps(const Program &Launched, Stream &Target) {
  if ((check::isOn() || std::ranges::any_of(Launched.Steps, stepMayWait)) && hasBranches(Launched))
    return launchSideBySide(Launched, Target);
  for (size_t Index : Launched.Order)
    launchStep(Launched.Steps[Index], Target);
}

/// What the nodes use must outlast the launch, even if the graph is destroyed.
struct LaunchResources {
  std::vector<std::shared_ptr<Condition>> Conditions;
  std::vector<std::shared_ptr<UserObject>> Objects;
  std::unordered_set<std::shared_ptr<GraphMemory>> Memory = {};
};

/// Fails if a step would allocate what is still allocated, or free what is not.
cudaError_t gatherMemory(const Program &Launched, bool FreesOnLaunch, LaunchResources &Used) {
  bool IsValid = true;
  forEachStep(Launched, [&](const Step &Next) {
    const std::shared_ptr<GraphMemory> &Memory = Next.Does.Memory;
    if (Memory && Used.Memory.insert(Memory).second)
      IsValid &= Next.Does.Type == cudaGraphNodeTypeMemAlloc ? FreesOnLaunch || !Memory->isLive()
                                                             : Memory->isLive();
  });
  return require(IsValid);
}

} // namespace

cudaGraphInstantiateResult unwarp::compile(const Graph &Source, Program &Compiled) {
  return compileBody(Source, /*InConditional=*/false, Compiled);
}

cudaError_t unwarp::launch(const Program &Launched, bool FreesOnLaunch, Stream &Target,
                           Mark &After) {
  auto Used =
      std::make_shared<LaunchResources>(LaunchResources{Launched.Conditions, Launched.Objects});
  UNWARP_TRY(gatherMemory(Launched, FreesOnLaunch, *Used));
  auto AssignDefaults = [Used](const WorkSite &) {
    for (const std::shared_ptr<Condition> &Each : Used->Conditions)
      if (Each->Default)
        *Each->Value = *Each->Default;
  };
  schedule(Target, Task{AssignDefaults, Task::Records}, /*CallerWaits=*/false, After);
  launchSteps(Launched, Target);
  After = schedule(Target, keepAlive(Used));
  return cudaSuccess;
}
