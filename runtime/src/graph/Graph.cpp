#include "graph/Graph.h"

#include "support/HandleTable.h"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstdio>
#include <utility>

using namespace unwarp;

namespace {

using GraphTable = HandleTable<cudaGraph_t, Graph>;
using NodeTable = HandleTable<cudaGraphNode_t, Node>;
using SelectorTable = HandleTable<cudaGraphConditionalHandle, std::atomic<unsigned>>;

bool follows(const Node &Later, const Node *Earlier) {
  return std::ranges::find(Later.After, Earlier) != Later.After.end();
}

void destroyNode(const Node &Destroyed) {
  for (Graph *Body : Destroyed.Bodies)
    destroyGraph(*Body);
  NodeTable::remove(Destroyed.Handle);
}

/// Answers a call that asks for the length of a list, or for as much of it as fits.
cudaError_t listNodes(const std::vector<Node *> &Listed, cudaGraphNode_t *Nodes,
                      cudaGraphEdgeData *EdgeData, size_t *Count) {
  UNWARP_TRY(require(Count));
  if (!Nodes)
    return answer(Count, Listed.size());
  for (size_t I = 0; I < *Count; ++I)
    Nodes[I] = I < Listed.size() ? Listed[I]->Handle : nullptr;
  if (EdgeData)
    std::fill_n(EdgeData, *Count, cudaGraphEdgeData());
  return answer(Count, std::min(*Count, Listed.size()));
}

template <class Predicate> std::vector<Node *> nodesWhere(const Graph &Searched, Predicate Holds) {
  std::vector<Node *> Found;
  std::ranges::copy_if(Searched.Nodes, std::back_inserter(Found), Holds);
  return Found;
}

/// Every edge here is a full dependency, which satisfies whatever its edge data ask for.
cudaError_t changeEdges(cudaGraph_t Handle, const cudaGraphNode_t *From, const cudaGraphNode_t *To,
                        size_t Count, bool Add) {
  GraphLock Lock = lockGraphs();
  Graph *Changed = nullptr;
  UNWARP_TRY(findGraph(Handle, Changed));
  UNWARP_TRY(require(!Count || (From && To)));
  UNWARP_TRY(require(Add || !hasMemoryNodes(*Changed), cudaErrorNotSupported));
  for (size_t I = 0; I < Count; ++I) {
    std::array Handles = {From[I], To[I]};
    std::vector<Node *> Ends;
    UNWARP_TRY(findNodes(*Changed, Handles.data(), Handles.size(), Ends));
    UNWARP_TRY(require(follows(*Ends[1], Ends[0]) != Add));
    if (Add)
      Ends[1]->After.push_back(Ends[0]);
    else
      std::erase(Ends[1]->After, Ends[0]);
  }
  return cudaSuccess;
}

/// Memory is freed by the graph that allocates it or by others, never both, and once in each.
cudaError_t admitFree(Graph &Parent, GraphMemory &Memory) {
  bool IsOwner = Parent.Allocated.contains(&Memory);
  UNWARP_TRY(require(!Memory.FreedByOwner && !(IsOwner && Memory.FreedByOther) &&
                     Parent.Freed.insert(&Memory).second));
  (IsOwner ? Memory.FreedByOwner : Memory.FreedByOther) = true;
  return cudaSuccess;
}

cudaError_t admitConditional(const Graph &Parent, const Action &Does) {
  for (const Graph *Around = &Parent; Around; Around = Around->Parent)
    for (const std::shared_ptr<Condition> &Each : Around->Conditions)
      if (Each->Value == Does.Selector)
        return require(!std::exchange(Each->HasNode, true));
  return fail(cudaErrorInvalidValue);
}

const char *labelOf(const Action &Does) {
  if (const auto *Launch = std::get_if<KernelWork>(&Does.Described)) {
    const Kernel &Launched = Launch->Record.kernel();
    return Launched.LinkName ? Launched.LinkName : Launched.Name;
  }
  constexpr std::array Labels = {"library call", "memcpy", "memset", "host",       "child graph",
                                 "empty",        "wait",   "record", "",           "",
                                 "allocate",     "free",   "values", "conditional"};
  return Labels[Does.Type];
}

void printDot(std::FILE *File, const Graph &Printed) {
  for (const Node *Each : Printed.Nodes) {
    std::fprintf(File, "  \"%p\" [label=\"", static_cast<void *>(Each->Handle));
    for (const char *Letter = labelOf(Each->Does); *Letter; ++Letter)
      std::fprintf(File, "%s%c", *Letter == '"' || *Letter == '\\' ? "\\" : "", *Letter);
    std::fputs("\"];\n", File);
    for (const Node *Earlier : Each->After)
      std::fprintf(File, "  \"%p\" -> \"%p\";\n", static_cast<void *>(Earlier->Handle),
                   static_cast<void *>(Each->Handle));
    for (const Graph *Body : Each->Bodies) {
      std::fprintf(File, "subgraph \"cluster%p\" {\n", static_cast<void *>(Body->Handle));
      printDot(File, *Body);
      std::fputs("}\n", File);
    }
  }
}

} // namespace

Condition::Condition(std::optional<unsigned> Default)
    : Default(Default), Value(std::make_shared<std::atomic<unsigned>>(0)),
      Handle(SelectorTable::add(Value)) {}

Condition::~Condition() { SelectorTable::remove(Handle); }

Graph &unwarp::createGraph() {
  auto Made = std::make_shared<Graph>();
  Made->Handle = GraphTable::add(Made);
  return *Made;
}

Graph &unwarp::cloneGraph(const Graph &Original) {
  Graph &Clone = createGraph();
  Clone.Objects = Original.Objects;
  std::unordered_map<const Node *, Node *> Twins;
  for (const Node *Each : Original.Nodes) {
    Node &Twin = addNode(Clone, Each->Does, Each->After);
    Twin.ClonedFrom = Each->Handle;
    for (const Graph *Body : Each->Bodies)
      addBody(Twin, cloneGraph(*Body));
    Twins[Each] = &Twin;
  }
  for (Node *Twin : Clone.Nodes)
    for (Node *&Earlier : Twin->After)
      Earlier = Twins[Earlier];
  return Clone;
}

void unwarp::destroyGraph(Graph &Destroyed) {
  for (const Node *Each : Destroyed.Nodes)
    destroyNode(*Each);
  GraphTable::remove(Destroyed.Handle);
}

cudaError_t unwarp::admit(Graph &Parent, const Action &Does) {
  if (Does.Type == cudaGraphNodeTypeMemFree)
    return admitFree(Parent, *Does.Memory);
  if (Does.Type == cudaGraphNodeTypeMemAlloc)
    Parent.Allocated.insert(Does.Memory.get());
  return Does.Selector ? admitConditional(Parent, Does) : cudaSuccess;
}

Node &unwarp::addNode(Graph &Parent, Action Does, std::vector<Node *> After) {
  auto Made = std::make_shared<Node>(Node{&Parent, std::move(Does), {}, std::move(After)});
  Made->Handle = NodeTable::add(Made);
  return *Parent.Nodes.emplace_back(Made.get());
}

Graph &unwarp::addBody(Node &Parent, Graph &Body) {
  Body.Parent = Parent.Parent;
  return *Parent.Bodies.emplace_back(&Body);
}

bool unwarp::hasNode(const Graph &Searched, cudaGraphNodeType Type) {
  return std::ranges::any_of(Searched.Nodes, [&](const Node *Each) {
    return Each->Does.Type == Type || std::ranges::any_of(Each->Bodies, [&](const Graph *Body) {
             return hasNode(*Body, Type);
           });
  });
}

bool unwarp::hasMemoryNodes(const Graph &Searched) {
  return hasNode(Searched, cudaGraphNodeTypeMemAlloc) ||
         hasNode(Searched, cudaGraphNodeTypeMemFree);
}

bool unwarp::isUnique(const Graph &Asked) {
  return hasMemoryNodes(Asked) || hasNode(Asked, cudaGraphNodeTypeConditional);
}

cudaError_t unwarp::findGraph(cudaGraph_t Handle, Graph *&Found) {
  Found = GraphTable::find(Handle).get();
  return require(Found);
}

cudaError_t unwarp::findNode(cudaGraphNode_t Handle, Node *&Found) {
  Found = NodeTable::find(Handle).get();
  return require(Found);
}

cudaError_t unwarp::findNodes(const Graph &Parent, const cudaGraphNode_t *Handles, size_t Count,
                              std::vector<Node *> &Found) {
  UNWARP_TRY(require(Handles || !Count));
  for (cudaGraphNode_t Handle : std::span(Handles, Count)) {
    Node *Next = nullptr;
    UNWARP_TRY(findNode(Handle, Next));
    UNWARP_TRY(require(Next->Parent == &Parent && std::ranges::count(Found, Next) == 0));
    Found.push_back(Next);
  }
  return cudaSuccess;
}

cudaError_t unwarp::findSelector(cudaGraphConditionalHandle Handle,
                                 std::shared_ptr<std::atomic<unsigned>> &Found) {
  Found = SelectorTable::find(Handle);
  return require(Found != nullptr);
}

cudaError_t cudaGraphCreate(cudaGraph_t *Graph, unsigned Flags) {
  UNWARP_TRY(require(Graph && !Flags));
  return answer(Graph, createGraph().Handle);
}

cudaError_t cudaGraphClone(cudaGraph_t *Clone, cudaGraph_t Graph) {
  GraphLock Lock = lockGraphs();
  unwarp::Graph *Original = nullptr;
  UNWARP_TRY(require(Clone));
  UNWARP_TRY(findGraph(Graph, Original));
  UNWARP_TRY(require(!isUnique(*Original), cudaErrorNotSupported));
  return answer(Clone, cloneGraph(*Original).Handle);
}

cudaError_t cudaGraphDestroy(cudaGraph_t Graph) {
  UNWARP_TRY(checkNotForked());
  GraphLock Lock = lockGraphs();
  unwarp::Graph *Destroyed = nullptr;
  UNWARP_TRY(findGraph(Graph, Destroyed));
  UNWARP_TRY(require(!Destroyed->Parent));
  UNWARP_TRY(require(!Destroyed->Captures, cudaErrorIllegalState));
  destroyGraph(*Destroyed);
  return cudaSuccess;
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t Node) {
  GraphLock Lock = lockGraphs();
  unwarp::Node *Destroyed = nullptr;
  UNWARP_TRY(findNode(Node, Destroyed));
  UNWARP_TRY(require(!hasMemoryNodes(*Destroyed->Parent), cudaErrorNotSupported));
  std::erase(Destroyed->Parent->Nodes, Destroyed);
  for (unwarp::Node *Other : Destroyed->Parent->Nodes)
    std::erase(Other->After, Destroyed);
  destroyNode(*Destroyed);
  return cudaSuccess;
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t Graph, const cudaGraphNode_t *From,
                                     const cudaGraphNode_t *To,
                                     const cudaGraphEdgeData * /*EdgeData*/, size_t Count) {
  return changeEdges(Graph, From, To, Count, /*Add=*/true);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t Graph, const cudaGraphNode_t *From,
                                        const cudaGraphNode_t *To,
                                        const cudaGraphEdgeData * /*EdgeData*/, size_t Count) {
  return changeEdges(Graph, From, To, Count, /*Add=*/false);
}

cudaError_t cudaGraphGetNodes(cudaGraph_t Graph, cudaGraphNode_t *Nodes, size_t *Count) {
  GraphLock Lock = lockGraphs();
  unwarp::Graph *Found = nullptr;
  UNWARP_TRY(findGraph(Graph, Found));
  return listNodes(Found->Nodes, Nodes, nullptr, Count);
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t Graph, cudaGraphNode_t *Nodes, size_t *Count) {
  GraphLock Lock = lockGraphs();
  unwarp::Graph *Found = nullptr;
  UNWARP_TRY(findGraph(Graph, Found));
  return listNodes(nodesWhere(*Found, [](const Node *Each) { return Each->After.empty(); }), Nodes,
                   nullptr, Count);
}

cudaError_t cudaGraphGetEdges(cudaGraph_t Graph, cudaGraphNode_t *From, cudaGraphNode_t *To,
                              cudaGraphEdgeData *EdgeData, size_t *Count) {
  GraphLock Lock = lockGraphs();
  unwarp::Graph *Found = nullptr;
  UNWARP_TRY(findGraph(Graph, Found));
  UNWARP_TRY(require(Count && !From == !To));
  std::vector<Node *> Sources, Targets;
  for (Node *Target : Found->Nodes) {
    Sources.insert(Sources.end(), Target->After.begin(), Target->After.end());
    Targets.resize(Sources.size(), Target);
  }
  size_t Room = *Count;
  UNWARP_TRY(listNodes(Sources, From, EdgeData, &Room));
  return listNodes(Targets, To, nullptr, Count);
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t Node, cudaGraphNodeType *Type) {
  GraphLock Lock = lockGraphs();
  unwarp::Node *Found = nullptr;
  UNWARP_TRY(findNode(Node, Found));
  return answer(Type, Found->Does.Type);
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t Node, cudaGraphNode_t *Nodes,
                                         cudaGraphEdgeData *EdgeData, size_t *Count) {
  GraphLock Lock = lockGraphs();
  unwarp::Node *Found = nullptr;
  UNWARP_TRY(findNode(Node, Found));
  return listNodes(Found->After, Nodes, EdgeData, Count);
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t Node, cudaGraphNode_t *Nodes,
                                           cudaGraphEdgeData *EdgeData, size_t *Count) {
  GraphLock Lock = lockGraphs();
  unwarp::Node *Found = nullptr;
  UNWARP_TRY(findNode(Node, Found));
  auto Depends = [&](const unwarp::Node *Each) { return follows(*Each, Found); };
  return listNodes(nodesWhere(*Found->Parent, Depends), Nodes, EdgeData, Count);
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *Found, cudaGraphNode_t Node,
                                     cudaGraph_t Clone) {
  GraphLock Lock = lockGraphs();
  Graph *Searched = nullptr;
  UNWARP_TRY(findGraph(Clone, Searched));
  auto Twin = std::ranges::find(Searched->Nodes, Node, &unwarp::Node::ClonedFrom);
  UNWARP_TRY(require(Node && Twin != Searched->Nodes.end()));
  return answer(Found, (*Twin)->Handle);
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t Graph, const char *Path, unsigned /*Flags*/) {
  GraphLock Lock = lockGraphs();
  unwarp::Graph *Printed = nullptr;
  UNWARP_TRY(findGraph(Graph, Printed));
  UNWARP_TRY(require(Path));
  std::FILE *File = std::fopen(Path, "w");
  UNWARP_TRY(require(File, cudaErrorOperatingSystem));
  std::fputs("digraph {\n", File);
  printDot(File, *Printed);
  std::fputs("}\n", File);
  bool Written = !std::ferror(File);
  return require(std::fclose(File) == 0 && Written, cudaErrorOperatingSystem);
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *Handle, cudaGraph_t Graph,
                                             unsigned Default, unsigned Flags) {
  GraphLock Lock = lockGraphs();
  unwarp::Graph *Owner = nullptr;
  UNWARP_TRY(findGraph(Graph, Owner));
  UNWARP_TRY(require(Handle && Flags <= cudaGraphCondAssignDefault));
  auto Made = std::make_shared<Condition>(Flags ? std::optional(Default) : std::nullopt);
  return answer(Handle, Owner->Conditions.emplace_back(Made)->Handle);
}

void cudaGraphSetConditional(cudaGraphConditionalHandle Handle, unsigned Value) {
  if (std::shared_ptr<std::atomic<unsigned>> Selector = SelectorTable::find(Handle))
    *Selector = Value;
}
