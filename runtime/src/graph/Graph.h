// Graphs as programs build them. One lock guards all graphs and captures.
#pragma once

#include "graph/GraphMemory.h"
#include "host/Events.h"

#include <optional>
#include <span>

namespace unwarp {

struct Graph;

using GraphLock = std::unique_lock<std::recursive_mutex>;
[[nodiscard]] GraphLock lockGraphs();

/// The value that steers a conditional node. Its handle is valid as long as this exists.
struct Condition {
  explicit Condition(std::optional<unsigned> Default);
  Condition(const Condition &) = delete;
  Condition &operator=(const Condition &) = delete;
  ~Condition();

  /// Assigned at each launch.
  const std::optional<unsigned> Default;
  const std::shared_ptr<std::atomic<unsigned>> Value;
  const cudaGraphConditionalHandle Handle;
};

/// What a node does. Which fields count depends on the type.
struct Action {
  cudaGraphNodeType Type = cudaGraphNodeTypeEmpty;
  Work Described = {};
  std::shared_ptr<Event> Signal = nullptr;
  std::shared_ptr<GraphMemory> Memory = nullptr;
  std::shared_ptr<std::atomic<unsigned>> Selector = nullptr;
  cudaGraphConditionalNodeType Control = cudaGraphCondTypeIf;
};

struct Node {
  Graph *Parent;
  Action Does;
  /// A child graph, or the bodies of a conditional node.
  std::vector<Graph *> Bodies = {};
  std::vector<Node *> After = {};
  /// Programs read the bodies of a conditional node from here.
  std::vector<cudaGraph_t> BodyHandles = {};
  cudaGraphNode_t Handle = nullptr, ClonedFrom = nullptr;
};

struct Graph {
  /// In the order of their making.
  std::vector<Node *> Nodes;
  std::vector<std::shared_ptr<Condition>> Conditions;
  cudaGraph_t Handle = nullptr;
  bool IsBody = false;
};

/// Graphs and nodes live until they are destroyed through their handles or with their parent.
Graph &createGraph();
Graph &cloneGraph(const Graph &Original);
void destroyGraph(Graph &Destroyed);
Node &addNode(Graph &Parent, Action Does, std::vector<Node *> After);
Graph &addBody(Node &Parent, Graph &Body);

cudaError_t findGraph(cudaGraph_t Handle, Graph *&Found);
cudaError_t findNode(cudaGraphNode_t Handle, Node *&Found);
/// They must be distinct nodes of `Parent`.
cudaError_t findNodes(const Graph &Parent, const cudaGraphNode_t *Handles, size_t Count,
                      std::vector<Node *> &Found);
cudaError_t findSelector(cudaGraphConditionalHandle Handle,
                         std::shared_ptr<std::atomic<unsigned>> &Found);

} // namespace unwarp
