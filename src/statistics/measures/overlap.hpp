// The edges that a sample shares with the input graph, or with the construction if the input is a bare JDM.
#pragma once

#include "statistics/measure.hpp"

namespace jdmix::measures::overlap {

struct Measure {
  static u32 tally_count(const Census& /*census*/) { return 1; }

  /// A search whose steps do not depend on what it meets, so that those for several edges can overlap.
  static JDMIX_HD bool input_joins(const SampleGraph& graph, u32 u, u32 v) {
    const u32* list = graph.input_neighbors + graph.begin(u);
    return list[first_where(graph.end(u) - graph.begin(u), [&](u32 place) { return list[place] >= v; })] == v;
  }

  template <class Team>
  static JDMIX_HD void run(const Team& team, const SampleGraph& graph, u64* tallies) {
    share_out(team, 0, graph.vertex_count, [&](u32 u) {
      u64 shared = 0;
      for (u32 at = graph.begin(u), last = graph.first_lower[u]; at < last; ++at)
        shared += bit(input_joins(graph, u, graph.neighbors[at] + graph.is_outward(at) * SampleGraph::kOutward));
      InTeam::add_often_zero(tallies, shared);
    });
  }

  static std::vector<Statistic> statistics(const Census& /*census*/) {
    return {Statistic::of_tally("overlap", Statistic::Use::kUntestable, 0)};
  }
};

}  // namespace jdmix::measures::overlap
