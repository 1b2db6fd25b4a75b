#pragma once

#include "nulls/null_model.hpp"

namespace jdmix {

/// The graphs with the degrees of one graph, as in Theorems 12 and 13. All its stubs are one pool, or two if its
/// first `first_side` vertices are one side of a bipartite graph. Throws unless the graph is almost regular or
/// almost half-regular.
CompiledNull compile_single_graph(const Graph& graph, u32 first_side);

}  // namespace jdmix
