// Executable graphs. A launch puts the nodes on its stream one after another, in an order that
// respects the edges; each kernel has all the cores to itself anyway.

#include "graph/Capture.h"
#include "graph/Nodes.h"
#include "host/Streams.h"
#include "support/HandleTable.h"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <queue>

using namespace unwarp;

namespace unwarp {

/// A snapshot of a graph.
struct Program {
  struct Step {
    cudaGraphNode_t Source;
    Action Does;
    std::vector<size_t> After = {};
    /// Launches that are under way share these.
    std::vector<std::shared_ptr<const Program>> Bodies = {};
    bool Enabled = true;
  };

  /// In the order of the graph's nodes.
  std::vector<Step> Steps;
  std::vector<size_t> Order;
  std::vector<std::shared_ptr<Condition>> Conditions;
};

struct ExecutableGraph {
  std::mutex Mutex;
  Program Root;
  unsigned long long Flags = 0;
  /// Launches of one executable graph never overlap.
  Mark LastLaunch = {};
};

} // namespace unwarp

namespace {

using ExecutableTable = HandleTable<cudaGraphExec_t, ExecutableGraph>;
using Step = Program::Step;

/// Prefers the node that was made first, so that a capture replays as it was recorded.
cudaError_t sortSteps(Program &Sorted) {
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
  return require(Sorted.Order.size() == Sorted.Steps.size());
}

cudaError_t compile(const Graph &Source, bool InConditional, Program &Compiled) {
  std::unordered_map<const Node *, size_t> Indices;
  for (const Node *Each : Source.Nodes)
    Indices.emplace(Each, Indices.size());
  Compiled.Conditions = Source.Conditions;
  for (const Node *Each : Source.Nodes) {
    UNWARP_TRY(require(!InConditional || (!Each->Does.Signal && !Each->Does.Memory &&
                                          !isCallback(Each->Does.Described))));
    Step &Made = Compiled.Steps.emplace_back(Step{Each->Handle, Each->Does});
    for (const Node *Earlier : Each->After)
      Made.After.push_back(Indices[Earlier]);
    std::ranges::sort(Made.After);
    for (const Graph *Body : Each->Bodies) {
      auto Inner = std::make_shared<Program>();
      UNWARP_TRY(compile(*Body, InConditional || Each->Does.Selector, *Inner));
      Compiled.Conditions.insert(Compiled.Conditions.end(), Inner->Conditions.begin(),
                                 Inner->Conditions.end());
      Made.Bodies.push_back(std::move(Inner));
    }
  }
  return sortSteps(Compiled);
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

void launchStep(const Step &Next, Stream &Target) {
  const Action &Does = Next.Does;
  if (Does.Memory) {
    Does.Memory->setLive(Does.Type == cudaGraphNodeTypeMemAlloc);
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

/// What the nodes use must outlast the launch, even if the graph is destroyed.
struct LaunchResources {
  std::vector<std::shared_ptr<Condition>> Conditions;
  std::vector<std::shared_ptr<GraphMemory>> Memory = {};
};

cudaError_t gatherResources(const ExecutableGraph &Launched, LaunchResources &Used) {
  bool StillAllocated = false;
  forEachStep(Launched.Root, [&](const Step &Next) {
    if (!Next.Does.Memory)
      return;
    Used.Memory.push_back(Next.Does.Memory);
    StillAllocated |= Next.Does.Type == cudaGraphNodeTypeMemAlloc && Next.Does.Memory->isLive();
  });
  return require(!StillAllocated || Launched.Flags & cudaGraphInstantiateFlagAutoFreeOnLaunch);
}

/// Pairs nodes in the order of their making.
cudaGraphExecUpdateResultInfo compare(const Program &Old, const Program &New) {
  if (Old.Steps.size() != New.Steps.size())
    return {cudaGraphExecUpdateErrorTopologyChanged, nullptr, nullptr};
  for (size_t I = 0; I < Old.Steps.size(); ++I) {
    const Step &Before = Old.Steps[I], &After = New.Steps[I];
    if (Before.Does.Type != After.Does.Type)
      return {cudaGraphExecUpdateErrorNodeTypeChanged, After.Source, nullptr};
    if (Before.After != After.After || Before.Bodies.size() != After.Bodies.size())
      return {cudaGraphExecUpdateErrorTopologyChanged, After.Source, nullptr};
    for (size_t Body = 0; Body < Before.Bodies.size(); ++Body)
      if (auto Info = compare(*Before.Bodies[Body], *After.Bodies[Body]); Info.result)
        return Info;
  }
  return {};
}

cudaError_t findExecutable(cudaGraphExec_t Handle, std::shared_ptr<ExecutableGraph> &Found) {
  Found = ExecutableTable::find(Handle);
  return require(Found != nullptr);
}

/// Calls `Use` with the step that was made from a node.
template <class User> cudaError_t withStep(cudaGraphExec_t Exec, cudaGraphNode_t Source, User Use) {
  std::shared_ptr<ExecutableGraph> Found;
  UNWARP_TRY(findExecutable(Exec, Found));
  std::lock_guard Lock(Found->Mutex);
  auto Made = std::ranges::find(Found->Root.Steps, Source, &Step::Source);
  UNWARP_TRY(require(Made != Found->Root.Steps.end()));
  return Use(*Made);
}

cudaError_t changeStep(cudaGraphExec_t Exec, cudaGraphNode_t Source, Planned New) {
  return withStep(Exec, Source,
                  [&](Step &Changed) { return change(Changed.Does, std::move(New)); });
}

cudaError_t compileHandle(cudaGraph_t Handle, Program &Compiled) {
  GraphLock Lock = lockGraphs();
  Graph *Source = nullptr;
  UNWARP_TRY(findGraph(Handle, Source));
  return compile(*Source, /*InConditional=*/false, Compiled);
}

} // namespace

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *Exec, cudaGraph_t Graph,
                                 unsigned long long Flags) {
  UNWARP_TRY(enter());
  UNWARP_TRY(checkSafeUnderCapture());
  UNWARP_TRY(require(Exec && !(Flags & ~(cudaGraphInstantiateFlagAutoFreeOnLaunch |
                                         cudaGraphInstantiateFlagUseNodePriority))));
  auto Made = std::make_shared<ExecutableGraph>();
  Made->Flags = Flags;
  UNWARP_TRY(compileHandle(Graph, Made->Root));
  return answer(Exec, ExecutableTable::add(std::move(Made)));
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *Exec, cudaGraph_t Graph,
                                          unsigned long long Flags) {
  return cudaGraphInstantiate(Exec, Graph, Flags);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t Exec) {
  UNWARP_TRY(checkNotForked());
  UNWARP_TRY(checkSafeUnderCapture());
  return require(ExecutableTable::remove(Exec) != nullptr);
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t Exec, unsigned long long *Flags) {
  std::shared_ptr<ExecutableGraph> Found;
  UNWARP_TRY(findExecutable(Exec, Found));
  return answer(Flags, Found->Flags);
}

cudaError_t cudaGraphUpload(cudaGraphExec_t Exec, cudaStream_t Stream) {
  std::shared_ptr<unwarp::Stream> Target;
  std::shared_ptr<ExecutableGraph> Found;
  UNWARP_TRY(enterRunningStream(Stream, Target));
  return findExecutable(Exec, Found);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t Exec, cudaStream_t Stream) {
  std::shared_ptr<unwarp::Stream> Target;
  std::shared_ptr<ExecutableGraph> Launched;
  UNWARP_TRY(require(!calledByKernel(), cudaErrorNotSupported));
  UNWARP_TRY(enterRunningStream(Stream, Target));
  UNWARP_TRY(findExecutable(Exec, Launched));
  std::lock_guard Lock(Launched->Mutex);
  auto Used = std::make_shared<LaunchResources>(LaunchResources{Launched->Root.Conditions});
  UNWARP_TRY(gatherResources(*Launched, *Used));

  auto AssignDefaults = [Used](const WorkSite &) {
    for (const std::shared_ptr<Condition> &Each : Used->Conditions)
      if (Each->Default)
        *Each->Value = *Each->Default;
  };
  schedule(*Target, Task{AssignDefaults, Task::Records}, /*CallerWaits=*/false,
           Launched->LastLaunch);
  forEachStep(Launched->Root, [&](const Step &Next) { launchStep(Next, *Target); });
  Launched->LastLaunch = schedule(*Target, keepAlive(Used));
  return cudaSuccess;
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t Exec, cudaGraph_t Graph,
                                cudaGraphExecUpdateResultInfo *Info) {
  std::shared_ptr<ExecutableGraph> Updated;
  Program New;
  UNWARP_TRY(answer(Info, cudaGraphExecUpdateResultInfo{cudaGraphExecUpdateError, {}, {}}));
  UNWARP_TRY(findExecutable(Exec, Updated));
  UNWARP_TRY(compileHandle(Graph, New));
  std::lock_guard Lock(Updated->Mutex);
  *Info = compare(Updated->Root, New);
  UNWARP_TRY(require(!Info->result, cudaErrorGraphExecUpdateFailure));
  for (size_t I = 0; I < New.Steps.size(); ++I) {
    New.Steps[I].Source = Updated->Root.Steps[I].Source;
    New.Steps[I].Enabled = Updated->Root.Steps[I].Enabled;
  }
  Updated->Root = std::move(New);
  return cudaSuccess;
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                       cudaGraphNodeParams *Params) {
  return changeStep(Exec, Node, plan(Params));
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                             const cudaKernelNodeParams *Params) {
  return changeStep(Exec, Node, plan(Params));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                             const cudaMemcpy3DParms *Params) {
  return changeStep(Exec, Node, plan(Params));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t Exec, cudaGraphNode_t Node, void *To,
                                               const void *From, size_t Bytes,
                                               cudaMemcpyKind Kind) {
  return changeStep(Exec, Node, plan(To, From, Bytes, Kind));
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                             const cudaMemsetParams *Params) {
  return changeStep(Exec, Node, plan(Params));
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                           const cudaHostNodeParams *Params) {
  return changeStep(Exec, Node, plan(Params));
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t Exec, cudaGraphNode_t Node, unsigned *Enabled) {
  return withStep(Exec, Node, [&](const Step &Found) { return answer(Enabled, Found.Enabled); });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t Exec, cudaGraphNode_t Node, unsigned Enabled) {
  return withStep(Exec, Node, [&](Step &Found) {
    UNWARP_TRY(require(Found.Does.Type <= cudaGraphNodeTypeMemset));
    return answer(&Found.Enabled, Enabled);
  });
}
