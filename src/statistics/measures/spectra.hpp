// Two sums over the degree spectra d_j(v) of each class, which `diagnose` follows.
//
// The overlap, sum of d_j(v) times its value in the input, shows whether vertices remember their spectra. The
// products d_j(v) d_k(v) do not depend on labels, and show whether the set of spectra has mixed. A class can have
// thousands of them, so one sum with fixed, irregular weights stands for all.
#pragma once

#include "statistics/measure.hpp"

namespace jdmix::measures::spectra {

struct Measure {
  static u32 tally_count(const Census& census) { return 2 * static_cast<u32>(census.classes.size()); }

  template <class Team>
  static JDMIX_HD void run(const Team& team, const SampleGraph& graph, u64* tallies) {
    share_out(team, 0, graph.vertex_count, [&](u32 vertex) {
      u64 overlap = 0;
      u64 x = 0;
      u64 y = 0;
      for (u32 at = graph.begin(vertex), last = graph.end(vertex); at < last; ++at) {
        const u32 toward = graph.class_of[graph.neighbors[at]];
        overlap += graph.input_neighbors_below(vertex, graph.first_rank[toward + 1]) -
                   graph.input_neighbors_below(vertex, graph.first_rank[toward]);
        const u32 weights = hash_cell(toward + 1);
        x += weights >> 26;
        y += weights >> 20 & 63;
      }
      InTeam::add(&tallies[2 * usize{graph.class_of[vertex]}], overlap);
      InTeam::add(&tallies[2 * usize{graph.class_of[vertex]} + 1], x * y);
    });
  }

  static std::vector<Statistic> statistics(const Census& census) {
    std::vector<Statistic> both{{"spectrum_overlap", Statistic::Use::kInternal, {}},
                                {"spectrum_products", Statistic::Use::kInternal, {}}};
    for (u32 tally = 0; tally < tally_count(census); ++tally) {
      Statistic& own = both[tally % 2];
      own.columns.push_back(
          Statistic::of_tally(own.name + "_" + std::to_string(tally / 2), own.use, tally).columns.front());
    }
    return both;
  }
};

}  // namespace jdmix::measures::spectra
