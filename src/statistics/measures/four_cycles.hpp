// Cycles of length four, with or without chords, in O(m^1.5) time (Chiba and Nishizeki).
#pragma once

#include "statistics/measure.hpp"

namespace jdmix::measures::four_cycles {

struct Measure {
  static u32 tally_count(const Census& /*census*/) { return 1; }

  /// A cycle is two paths of length two from its highest vertex to the opposite one.
  template <class Team>
  static JDMIX_HD void run(const Team& team, const SampleGraph& graph, u64* tallies) {
    u32* paths_to = graph.scratch[0];
    for (u32 u = 0; u < graph.vertex_count; ++u) {
      if (graph.end(u) - graph.first_lower[u] < 2) continue;
      share_out(team, graph.first_lower[u], graph.end(u), [&](u32 at) {
        const u32 v = graph.neighbors[at];
        u64 found = 0;
        for (u32 next = graph.begin(v), last = graph.end(v); next < last; ++next) {
          const u32 w = graph.neighbors[next];
          found += w < u ? InTeam::add(&paths_to[w], u32{1}) : 0;
        }
        InTeam::add_often_zero(tallies, found);
      });
      share_out(team, graph.first_lower[u], graph.end(u), [&](u32 at) {
        const u32 v = graph.neighbors[at];
        for (u32 next = graph.begin(v), last = graph.end(v); next < last; ++next)
          paths_to[graph.neighbors[next]] = 0;
      });
    }
  }

  static std::vector<Statistic> statistics(const Census& census) {
    if (census.is_directed()) return {};
    const bool has_no_triangles = census.kind == GraphKind::kBipartite;
    return {Statistic::of_tally("four_cycles",
                                has_no_triangles ? Statistic::Use::kByDefault : Statistic::Use::kOnRequest, 0)};
  }
};

}  // namespace jdmix::measures::four_cycles
