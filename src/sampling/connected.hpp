// Connected samples. docs/nulls.md says why each way is exact.
#pragma once

#include "sampling/planning.hpp"

namespace jdmix {

/// Throws unless the input's graph is connected, or a bare input has edges enough and no isolated vertex.
void require_connectable(const Input& input);

/// Takes the cheapest chain whose samples are often connected, and rejects the others. It refuses the swaps that
/// leave a component below some size: at first none, and in the end all that disconnect the graph.
PreparedJob prepare_connected(CompiledNull null, const Plan& plan, const Options& options, const Preparation& how,
                              Monitor monitor);

/// Joins the components of a realization by swaps that part none. Returns false if some are left.
bool connect(SwapSystem system, std::vector<LocalEdge>& realization, Monitor& monitor);

}  // namespace jdmix
