// A snapshot of a graph, as an executable graph holds it.
#pragma once

#include "graph/Graph.h"

namespace unwarp {

struct Program {
  struct Step {
    cudaGraphNode_t Source;
    Action Does;
    /// In the order of the node's edges.
    std::vector<size_t> After = {};
    /// Launches that are under way share these.
    std::vector<std::shared_ptr<const Program>> Bodies = {};
    bool Enabled = true;
  };

  /// In the order of the graph's nodes.
  std::vector<Step> Steps;
  /// The steps in an order that respects the edges.
  std::vector<size_t> Order;
  /// These two include those of the bodies.
  std::vector<std::shared_ptr<Condition>> Conditions;
  std::vector<std::shared_ptr<UserObject>> Objects;
};

/// Says why, if the graph cannot run.
cudaGraphInstantiateResult compile(const Graph &Source, Program &Compiled);

/// Puts the steps on a stream, behind `After`, and returns the point past them in that place.
cudaError_t launch(const Program &Launched, bool FreesOnLaunch, Stream &Target, Mark &After);

/// Whether an executable graph lets one action of a node become the other.
cudaGraphExecUpdateResult compare(const Action &Old, const Action &New);
/// Likewise for all nodes. If so, `New` takes over what the steps of `Old` are known by.
cudaGraphExecUpdateResultInfo adopt(const Program &Old, Program &New);

} // namespace unwarp
