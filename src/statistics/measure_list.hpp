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
    const SampleGraph graph{
        tables.graph, scratch + 3 * vertices, scratch + 2 * vertices, {scratch, scratch + vertices}};
    list_neighbors(team, stubs, owner, graph);
    share_out(team, 0, tables.tally_count, [&](u32 tally) { tallies[tally] = 0; });
    u32 index = 0;
    (run_one<Measures>(team, graph, tables.first_tally[index++], tallies), ...);
  }

 private:
  /// Each list fills from both its ends.
  template <class Team, class Index>
  static JDMIX_HD void list_neighbors(const Team& team, const StubTables& stubs, const Index* owner,
                                      const SampleGraph& graph) {
    u32* last_lower = graph.scratch[0];
    share_out(team, 0, graph.vertex_count, [&](u32 vertex) {
      graph.first_lower[vertex] = graph.begin(vertex);
      last_lower[vertex] = graph.end(vertex) - 1;
    });
    share_out(team, 0, stubs.stub_count / 2, [&](u32 edge) {
      const StubTables::Ends ends = stubs.place_of(edge).ranks_in(owner);
      const u32 low = smaller(ends.u, ends.v);
      const u32 high = larger(ends.u, ends.v);
      graph.neighbors[InTeam::add(&graph.first_lower[low], u32{1})] = high;
      graph.neighbors[InTeam::add(&last_lower[high], ~u32{0})] = low;
    });
  }

  template <class Measure, class Team>
  static JDMIX_HD void run_one(const Team& team, const SampleGraph& graph, u32 first_tally, u64* tallies) {
    if (first_tally == StatisticsTables::kUnused) return;
    share_out(team, 0, graph.vertex_count,
              [&](u32 vertex) { graph.scratch[0][vertex] = graph.scratch[1][vertex] = 0; });
    Measure::run(team, graph, tallies + first_tally);
  }
};

}  // namespace jdmix
