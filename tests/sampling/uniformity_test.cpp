#include <gmock/gmock.h>

#include "jdmix/exact.hpp"
#include "jdmix/replicas.hpp"
#include "model/construction.hpp"
#include "model/partition.hpp"
#include "moves/chain_kind.hpp"
#include "nulls/joint_degrees.hpp"
#include "sampling/planning.hpp"
#include "support/aligned_buffer.hpp"
#include "support/reference.hpp"

namespace jdmix::test {
namespace {

u64 samples_for(usize states) { return std::max<u64>(6000, 12 * states) / kSlowdown; }

double p_of_uniform(const Jdm& jdm, Way way, const Tuning& tuning = {}) {
  const std::vector<Edges> states = all_realizations(balanced_realization(jdm), way.space);
  Tally tally(states);
  tally.add_samples(tuned_sampler(Input(jdm), options_for(way.space, way.method, 11), tuning),
                    samples_for(states.size()));
  return tally.p_of_uniform();
}

class SmallCases : public testing::TestWithParam<usize> {
 protected:
  const SmallCase& case_ = small_cases()[GetParam()];
};

TEST_P(SmallCases, BruteForceFindsTheKnownCounts) {
  EXPECT_EQ(all_realizations(balanced_realization(case_.jdm), Space::kBalanced).size(), case_.balanced);
  EXPECT_EQ(all_realizations(balanced_realization(case_.jdm), Space::kAll).size(), case_.all);
}

TEST_P(SmallCases, EveryMethodIsUniformAtDefaultSettings) {
  for (const Way way : kAllWays) EXPECT_GT(p_of_uniform(case_.jdm, way), kLeastP) << describe(way);
}

TEST_P(SmallCases, ThePathsOfLargeGraphsAreUniform) {
  for (const Tuning& tuning : kLargeGraphTunings) {
    EXPECT_GT(p_of_uniform(case_.jdm, {Space::kBalanced, Method::kFactor}, tuning), kLeastP);
  }
  EXPECT_GT(p_of_uniform(case_.jdm, {Space::kAll, Method::kSweep}, kLargeGraphTunings[0]), kLeastP);
  EXPECT_GT(p_of_uniform(case_.jdm, {Space::kBalanced, Method::kSweep}, kLargeGraphTunings[1]), kLeastP);
}

TEST_P(SmallCases, SweepsBesideTradesAreUniform) {
  EXPECT_GT(p_of_uniform(case_.jdm, {Space::kAll, Method::kSweep}, kEagerTrades), kLeastP);
}

INSTANTIATE_TEST_SUITE_P(Uniformity, SmallCases, testing::Range<usize>(0, small_cases().size()),
                         [](const auto& each) { return small_cases()[each.param].name; });

TEST(Uniformity, HoldsWithColors) {
  u32 tested = 0;
  for (const Jdm& jdm : small_jdms(300, 9, 12)) {
    if (jdm.color_names().size() < 2 ||
        all_realizations(balanced_realization(jdm), Space::kBalanced).size() < 24 || ++tested > 4)
      continue;
    for (const Way way : kAllWays) EXPECT_GT(p_of_uniform(jdm, way), kLeastP) << describe(way);
  }
  EXPECT_GE(tested, 4);
}

TEST(Uniformity, HoldsForTradesWithInnerEdgesAndBesideSweeps) {
  u32 dense_diagonals = 0;
  u32 sparse_stubs = 0;
  u32 also_swept = 0;
  for (const Jdm& jdm : small_jdms(400 / kSlowdown, 8, 17)) {
    const Options options = options_for(Space::kAll, Method::kSweep, 11);
    const auto chain =
        prepare(Input(jdm), options, Monitor(), {.tuning = {.trade_below = 0.45}}).job.chain().layout;
    const TradedPool shape = chain->schedule.legs(0, chain->schedule.step_count()).front().trades.shape;
    if (shape.size == 0 || ExactChain(Input(jdm), Space::kAll).size() > 2000) continue;
    dense_diagonals += bit(shape.has_dense_diagonal);
    sparse_stubs += bit(shape.sparse_stubs > 0);
    also_swept +=
        bit(std::ranges::any_of(std::span(chain->tables(OnHost()).schedule.trades.blocks + shape.first_block,
                                          shape.end_block - shape.first_block),
                                &TradedBlock::is_swept));
    EXPECT_GT(p_of_uniform(jdm, {Space::kAll, Method::kSweep}, {.trade_below = 0.45}), kLeastP);
  }
  EXPECT_GE(std::min({dense_diagonals, sparse_stubs, also_swept}), 10 / kSlowdown / kSlowdown);
}

// One class of vertices, each joined to `ones` of some single hubs: the auxiliary matrix is the whole graph.
TEST(Uniformity, HoldsForTradesOfEveryForm) {
  const std::vector<std::vector<u32>> column_sums{
      {2, 2, 2, 2}, {1, 1, 2, 3, 3}, {1, 2, 2, 2, 2, 3}, {1, 1, 5, 5}, {1, 1, 1, 1, 1, 1}};
  const std::vector<u32> rows{4, 5, 4, 6, 2};
  for (usize index = 0; index < rows.size(); ++index) {
    std::vector<JdmEntry> entries;
    const u32 ones = std::accumulate(column_sums[index].begin(), column_sums[index].end(), 0U) / rows[index];
    for (const u32 sum : column_sums[index])
      entries.push_back({ones, sum, sum, "row", std::to_string(entries.size())});
    for (const Tuning& tuning :
         {Tuning{}, kLargeGraphTunings[0], kLargeGraphTunings[1],
          Tuning{.column_spacing = 70, .rows = Tuning::Rows::kBits}, Tuning{.rows = Tuning::Rows::kTransposed}}) {
      EXPECT_GT(p_of_uniform(Jdm(entries), {Space::kBalanced, Method::kFactor}, tuning), kLeastP) << index;
    }
  }
}

// Replicas of one group pair their rows alike, which must leave no mark on their samples.
TEST(Uniformity, NeighboringSamplesAreIndependent) {
  const Jdm jdm({{2, 1, 1, "row", "a"}, {2, 1, 1, "row", "b"}, {2, 2, 2, "row", "c"}, {2, 2, 2, "row", "d"}});
  std::map<Edges, usize> index_of;
  for (const Edges& state : all_realizations(balanced_realization(jdm), Space::kBalanced))
    index_of.emplace(state, index_of.size());
  const auto samples = Sampler(Input(jdm), options_for(Space::kBalanced, Method::kFactor, 13)).sample({0, 60'000});
  std::vector<double> pairs(index_of.size() * index_of.size());
  for (usize first = 0; first < samples.size(); first += 2) {
    ++pairs[index_of.at(sorted(samples[first])) * index_of.size() + index_of.at(sorted(samples[first + 1]))];
  }
  EXPECT_GT(chi_square_p(pairs, std::vector(pairs.size(), 1 / static_cast<double>(pairs.size()))), kLeastP);
}

TEST(Uniformity, FailsForASamplerThatCountsOnlyAcceptedSwaps) {
  const Jdm& jdm = small_cases().front().jdm;
  const auto layout = ChainLayout::of_method(swap_system_of(jdm, Space::kAll), Method::kSwap);
  const std::vector<u32> start = layout.state_of(balanced_local_edges(jdm));
  const AlignedBuffer<u32> state(start.size());
  const ChainTables tables = layout.tables(OnHost());
  const auto rule = ChainKind<u16, Unconstrained, SwapProposals>::rule_for(tables, state.data());
  std::mt19937_64 random(14);
  const auto any_stub = [&] { return static_cast<u32>(random() % tables.stubs.stub_count); };
  const auto p_when = [&](bool counts_refusals) {
    Tally tally(all_realizations(balanced_realization(jdm), Space::kAll));
    for (u64 sample = 0; sample < 6000; ++sample) {
      std::ranges::copy(start, state.data());
      for (u32 steps = 0; steps < 100;)
        steps += rule.step<Alone>(rule.store.propose({any_stub(), any_stub()})).accepted | bit(counts_refusals);
      tally.add(Partition(jdm).global_edges(jdm.blocks(), layout.local_edges_in(state.data())));
    }
    return tally.p_of_uniform();
  };
  EXPECT_GT(p_when(true), kLeastP);
  EXPECT_LT(p_when(false), kLeastP);
}

TEST(Theorems12And13, TheSwapChainOnOneGraphIsUniform) {
  const auto check = [](const Graph& graph, u32 first_side) {
    // All graphs with these degrees, since no block of a JDM ties them here.
    std::vector<Edges> states;
    Edges pairs;
    for (u32 v = first_side; v < graph.vertex_count(); ++v) {
      for (u32 u = 0; u < (first_side > 0 ? first_side : v); ++u) pairs.push_back({u, v});
    }
    for (u32 chosen = 0; chosen < u32{1} << pairs.size(); ++chosen) {
      if (static_cast<usize>(std::popcount(chosen)) != graph.edges().size()) continue;
      Edges edges;
      for (u32 bits = chosen; bits != 0; bits &= bits - 1) edges.push_back(pairs[std::countr_zero(bits)]);
      if (Graph(graph.vertex_count(), edges).degrees() == graph.degrees()) states.push_back(edges);
    }
    Replicas replicas =
        Replicas::of_single_graph(graph, first_side, options_for(Space::kAll, Method::kSwap, 15), 6000);
    replicas.advance(400);
    Tally tally(states);
    for (u32 replica = 0; replica < replicas.size(); ++replica) tally.add(replicas.edges(replica));
    EXPECT_GT(states.size(), 20);
    EXPECT_GT(tally.p_of_uniform(), kLeastP);
  };
  check(Graph(6, {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {0, 5}, {0, 3}}), 0);
  check(Graph(8, {{0, 4}, {0, 5}, {1, 4}, {1, 6}, {2, 4}, {2, 5}, {3, 7}}), 4);
  EXPECT_THROW(Replicas::of_single_graph(karate(), 0, Options(Space::kAll), 1), InputError);
}

TEST(Theorems12And13, LongSweepsServeASideOfUnevenDegrees) {
  constexpr u32 kSide = 600;
  Edges edges;
  for (u32 vertex = 0; vertex < kSide; ++vertex) {
    edges.push_back({vertex, kSide + vertex});
    edges.push_back({vertex, 2 * kSide + vertex % 3});
  }
  const Graph graph(2 * kSide + 3, edges);
  const auto after = [&](u32 advances, Steps each) {
    Replicas replicas = Replicas::of_single_graph(graph, kSide, options_for(Space::kAll, Method::kSweep, 16), 1);
    for (u32 advance = 0; advance < advances; ++advance) replicas.advance(each);
    return replicas.edges(0);
  };
  EXPECT_EQ(after(1, 10'000), after(100, 100));
}

}  // namespace
}  // namespace jdmix::test
