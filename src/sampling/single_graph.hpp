#pragma once

#include "sampling/planning.hpp"

namespace jdmix {

/// The plain swap chain on one graph, which keeps every degree. It is the restricted swap with all vertices in one
/// class, or in two if the first `first_side` of them are one side of a bipartite graph. Throws unless the graph
/// is almost regular or almost half-regular.
Sampler::Prepared prepare_single_graph(const Graph& graph, u32 first_side, const Options& options);

}  // namespace jdmix
