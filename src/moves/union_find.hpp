// The components of a graph, for a team whose threads join vertices at the same time.
#pragma once

#include <span>
#include <vector>

#include "moves/bits.hpp"

namespace jdmix {

/// `above[v]` is 0 for a root, and else a higher vertex of v's component. Any such value is right, so threads may
/// shorten paths without agreeing.
struct UnionFind {
  u32* above;  ///< All 0 at first.

  [[nodiscard]] JDMIX_HD u32 root_of(u32 vertex) const {
    volatile u32* shared = above;
    for (u32 parent = shared[vertex]; parent != 0; parent = shared[vertex]) {
      const u32 grandparent = shared[parent];
      if (grandparent == 0) return parent;
      shared[vertex] = grandparent;
      vertex = grandparent;
    }
    return vertex;
  }

  /// Returns 1 if the two were apart, and else 0.
  JDMIX_HD u32 join(u32 a, u32 b) const {  // NOLINT(modernize-use-nodiscard)
    for (;;) {
      a = root_of(a);
      b = root_of(b);
      if (a == b) return 0;
      if (InTeam::replace_if(&above[smaller(a, b)], u32{0}, larger(a, b)) == 0) return 1;
    }
  }
};

/// On the host, for any range of edges with the ends u and v. Directions do not count.
template <class Edges>
u32 count_components(u32 vertex_count, const Edges& edges) {
  std::vector<u32> above(vertex_count);
  for (const auto& edge : edges) vertex_count -= UnionFind{above.data()}.join(edge.u, edge.v);
  return vertex_count;
}

}  // namespace jdmix
