// Connected components, by union-find. An isolated vertex is a component.
#pragma once

#include "moves/union_find.hpp"
#include "statistics/measure.hpp"

namespace jdmix::measures::components {

struct Measure {
  static u32 tally_count(const Census& /*census*/) { return 2; }

  template <class Team>
  static JDMIX_HD void run(const Team& team, const SampleGraph& graph, u64* tallies) {
    const UnionFind sets{graph.scratch[0]};
    u32* members = graph.scratch[1];
    share_out(team, 0, graph.vertex_count, [&](u32 u) {
      for (u32 at = graph.begin(u), last = graph.first_lower[u]; at < last; ++at)
        sets.join(u, graph.neighbors[at]);
    });
    share_out(team, 0, graph.vertex_count,
              [&](u32 vertex) { InTeam::add(&members[sets.root_of(vertex)], u32{1}); });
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
