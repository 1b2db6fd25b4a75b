// Which degrees a simple graph can have, and one graph that has them.
#pragma once

#include <vector>

#include "jdmix/jdm.hpp"
#include "support/types.hpp"

namespace jdmix {

/// The degrees of any kind of graph, as those of a directed one. An undirected edge is an arc each way, and a
/// bipartite one an arc from left to right.
struct ArcCounts {
  std::vector<u32> out;
  std::vector<u32> in;
};

ArcCounts arc_counts_of(const Input& input);

/// True for the degrees of a threshold graph, and of its directed and bipartite likes.
bool has_one_realization(const ArcCounts& counts);

/// By the rule of Havel and Hakimi, or of Kleitman and Wang. The degrees must be graphical.
std::vector<Edge> greedy_edges(ArcCounts counts, GraphKind kind);

/// Throws `InputError`, with the condition that fails, unless the degrees are graphical.
Graph graph_with_degrees(const DegreeSequence& degrees);

}  // namespace jdmix
