// Graphs as programs build them. `lockGraphs` guards them all.
#pragma once

#include "host/Capture.h"

#include <optional>
#include <unordered_set>

namespace unwarp {

struct Graph;
struct UserObject;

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
  /// It steers exactly one node.
  bool HasNode = false;
};

/// References to an object of the program's.
struct Holding {
  std::shared_ptr<UserObject> Object;
  uint64_t Count = 0;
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
  std::map<cudaUserObject_t, Holding> Objects;
  /// What its own nodes allocate and free.
  std::unordered_set<const GraphMemory *> Allocated, Freed;
  cudaGraph_t Handle = nullptr;
  /// Of the node whose body it is.
  Graph *Parent = nullptr;
  /// How many captures are recording into it.
  unsigned Captures = 0;
  /// Lives as long as the latest executable graph that was made from it.
  std::weak_ptr<const void> Instance;
};

/// Graphs and nodes live until they are destroyed through their handles or with their parent.
Graph &createGraph();
Graph &cloneGraph(const Graph &Original);
void destroyGraph(Graph &Destroyed);
/// Fails unless the graph may have such a node, and otherwise counts on getting it.
cudaError_t admit(Graph &Parent, const Action &Does);
Node &addNode(Graph &Parent, Action Does, std::vector<Node *> After);
Graph &addBody(Node &Parent, Graph &Body);

/// Whether it or a body has a node of that type.
bool hasNode(const Graph &Searched, cudaGraphNodeType Type);
bool hasMemoryNodes(const Graph &Searched);
/// Memory and conditions cannot be duplicated, so such a graph has no clone and one instance.
bool isUnique(const Graph &Asked);

cudaError_t findGraph(cudaGraph_t Handle, Graph *&Found);
cudaError_t findNode(cudaGraphNode_t Handle, Node *&Found);
/// They must be distinct nodes of `Parent`.
cudaError_t findNodes(const Graph &Parent, const cudaGraphNode_t *Handles, size_t Count,
                      std::vector<Node *> &Found);
cudaError_t findSelector(cudaGraphConditionalHandle Handle,
                         std::shared_ptr<std::atomic<unsigned>> &Found);

} // namespace unwarp
