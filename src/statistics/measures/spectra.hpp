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

  /// As many threads work as have room for a spectrum in the scratch memory.
  template <class Team>
  static JDMIX_HD void run(const Team& team, const SampleGraph& graph, u64* tallies) {
    const u32 workers = smaller(team.size(), graph.vertex_count / larger(graph.class_count, 1U));
    share_out(team, 0, workers, [&](u32 worker) {
      u32* input_spectrum = graph.scratch[0] + Offset{worker} * graph.class_count;
      for (u32 vertex = worker; vertex < graph.vertex_count; vertex += workers)
        add_vertex(graph, vertex, input_spectrum, tallies + 2 * usize{graph.class_of[vertex]});
    });
  }

  /// Leaves `input_spectrum` at zero, as it finds it.
  static JDMIX_HD void add_vertex(const SampleGraph& graph, u32 vertex, u32* input_spectrum, u64* tallies) {
    const u32 begin = graph.begin(vertex);
    const u32 end = graph.end(vertex);
    const auto input_class = [&](u32 at) {
      return graph.class_of[graph.input_neighbors[at] & ~SampleGraph::kOutward];
    };
    for (u32 at = begin; at < end; ++at) ++input_spectrum[input_class(at)];
    u64 overlap = 0;
    u64 x = 0;
    u64 y = 0;
    for (u32 at = begin; at < end; ++at) {
      const u32 toward = graph.class_of[graph.neighbors[at]];
      overlap += input_spectrum[toward];
      const u32 weights = hash_cell(toward + 1 + graph.is_outward(at) * graph.class_count);
      x += weights >> 26;
      y += weights >> 20 & 63;
    }
    for (u32 at = begin; at < end; ++at) input_spectrum[input_class(at)] = 0;
    InTeam::add(&tallies[0], overlap);
    InTeam::add(&tallies[1], x * y);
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
