// The edges that a sample shares with the input graph, or with the construction if the input is a bare JDM.
#pragma once

#include "statistics/measure.hpp"

namespace jdmix::measures::overlap {

struct Measure {
  static u32 tally_count(const Census& /*census*/) { return 1; }

  template <class Team>
  static JDMIX_HD void run(const Team& team, const SampleGraph& graph, u64* tallies) {
    share_out(team, 0, graph.vertex_count, [&](u32 u) {
      u64 shared = 0;
      for (u32 at = graph.begin(u), last = graph.first_lower[u]; at < last; ++at) {
        const u32 v = graph.neighbors[at];
        const u32 place = graph.begin(u) + graph.input_neighbors_below(u, v);
        shared += place < graph.end(u) && graph.input_neighbors[place] == v ? 1 : 0;
      }
      InTeam::add_often_zero(tallies, shared);
    });
  }

  static std::vector<Statistic> statistics(const Census& /*census*/) {
    return {Statistic::of_tally("overlap", Statistic::Use::kUntestable, 0)};
  }
};

}  // namespace jdmix::measures::overlap
