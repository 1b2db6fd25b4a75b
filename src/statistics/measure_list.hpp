#pragma once

#include "statistics/measure.hpp"

namespace jdmix {

struct StatisticsTables {
  static constexpr u32 kUnused = ~u32{0};

  GraphTables graph;
  const u32* first_tally;  ///< By measure.
  u32 tally_count;
  u64 scratch_words;  ///< For one sample.
};

template <class... Measures>
struct MeasureList {
  /// Calls `action(Measure{})` for each.
  template <class Action>
  static void for_each(const Action& action) {
    (action(Measures{}), ...);
  }

  /// Runs the chosen measures on one replica.
  template <class Team, class Index>
  static JDMIX_HD void run(const Team& team, const StubTables& stubs, const StatisticsTables& tables,
                           const Index* owner, u32* scratch, u64* tallies) {
    const usize vertices = tables.graph.vertex_count;
    const GraphTables& shared = tables.graph;
    const SampleGraph graph{
        {shared.first_neighbor, scratch + 3 * vertices, scratch + 2 * vertices, scratch, shared.vertex_count},
        shared.is_directed ? reinterpret_cast<u8*>(scratch + 3 * vertices + stubs.stub_count) : nullptr,
        shared.class_of,
        shared.input_neighbors,
        shared.class_count,
        {scratch, scratch + vertices}};
    graph.clear(team);
    share_out(team, 0, stubs.stub_count / 2, [&](u32 edge) {
      const StubTables::Ends ends = stubs.place_of(edge).ranks_in(owner);
      const Adjacency::Places places = graph.add(ends.u, ends.v);
      if (graph.arcs == nullptr) return;
      graph.arcs[places.at_u] = 1;
      graph.arcs[places.at_v] = 0;
    });
    share_out(team, 0, tables.tally_count, [&](u32 tally) { tallies[tally] = 0; });
    u32 index = 0;
    (run_one<Measures>(team, graph, tables.first_tally[index++], tallies), ...);
  }

 private:
  template <class Measure, class Team>
  static JDMIX_HD void run_one(const Team& team, const SampleGraph& graph, u32 first_tally, u64* tallies) {
    if (first_tally == StatisticsTables::kUnused) return;
    share_out(team, 0, graph.vertex_count,
              [&](u32 vertex) { graph.scratch[0][vertex] = graph.scratch[1][vertex] = 0; });
    Measure::run(team, graph, tallies + first_tally);
  }
};

}  // namespace jdmix
