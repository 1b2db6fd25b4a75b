// Connected components, by union-find. An isolated vertex is a component.
#pragma once

#include "statistics/measure.hpp"

namespace jdmix::measures::components {

struct Measure {
  static u32 tally_count(const Census& /*census*/) { return 2; }

  /// `above[v]` is 0 for a root, and else a higher vertex of v's component. Any such value is right, so threads
  /// may shorten paths without agreeing.
  static JDMIX_HD u32 root_of(volatile u32* above, u32 vertex) {
    for (u32 parent = above[vertex]; parent != 0; parent = above[vertex]) {
      const u32 grandparent = above[parent];
      if (grandparent == 0) return parent;
      above[vertex] = grandparent;
      vertex = grandparent;
    }
    return vertex;
  }

  template <class Team>
  static JDMIX_HD void run(const Team& team, const SampleGraph& graph, u64* tallies) {
    u32* above = graph.scratch[0];
    u32* members = graph.scratch[1];
    share_out(team, 0, graph.vertex_count, [&](u32 u) {
      u32 a = u;
      for (u32 at = graph.begin(u), last = graph.first_lower[u]; at < last; ++at) {
        for (u32 b = graph.neighbors[at];;) {
          a = root_of(above, a);
          b = root_of(above, b);
          if (a == b || InTeam::replace_if(&above[smaller(a, b)], u32{0}, larger(a, b)) == 0) break;
        }
      }
    });
    share_out(team, 0, graph.vertex_count,
              [&](u32 vertex) { InTeam::add(&members[root_of(above, vertex)], u32{1}); });
    share_out(team, 0, graph.vertex_count, [&](u32 vertex) {
      if (members[vertex] == 0) return;
      InTeam::add(&tallies[0], u64{1});
      InTeam::raise(&tallies[1], members[vertex]);
    });
  }

  static std::vector<Statistic> statistics(const Census& census) {
    const u64 largest_if_no_edges = census.classes.empty() && census.isolated > 0 ? 1 : 0;
    return {Statistic::of_tally("components", Statistic::Use::kByDefault, 0, census.isolated),
            Statistic::of_tally("largest_component", Statistic::Use::kByDefault, 1, largest_if_no_edges)};
  }
};

}  // namespace jdmix::measures::components
