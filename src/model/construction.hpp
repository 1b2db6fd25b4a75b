// Balanced realizations in closed form (Theorem 1).
#pragma once

#include <vector>

#include "jdmix/jdm.hpp"
#include "system/indices.hpp"

namespace jdmix {

/// Appends a bipartite graph whose degrees differ by at most one on each side, the heavy vertices first.
void append_almost_semiregular(std::vector<Edge>& edges, u32 size_a, u32 size_b, u32 count);

/// Appends a graph whose degrees differ by at most one, the heavy vertices first.
void append_almost_regular(std::vector<Edge>& edges, u32 size, u32 count);

/// A balanced realization.
std::vector<LocalEdge> balanced_local_edges(const Jdm& jdm);

}  // namespace jdmix
