// Cases on which other tools, or simpler run lengths, go wrong.
#include <algorithm>

#include "analysis/moments.hpp"
#include "support/planted.hpp"
#include "support/scratch.hpp"

namespace jdmix::test {
namespace {

using testing::HasSubstr;
constexpr std::array kDefaultWays{Way{Space::kBalanced, Method::kFactor}, Way{Space::kAll, Method::kSweep}};

std::vector<double> values_of(const Input& input, Way way, u64 count,
                              const std::function<double(const Edges&)>& statistic) {
  std::vector<double> values;
  Sampler(input, options_for(way.space, way.method, 31)).run({{0, count}}, {}, [&](const Batch& batch) {
    for (u64 index = 0; index < batch.samples.count; ++index) values.push_back(statistic(batch.edges_of(index)));
  });
  return values;
}

double z_score(const std::vector<double>& values, double exact_mean) {
  return std::abs(mean_of(values) - exact_mean) /
         std::sqrt(variance_of(values) / static_cast<double>(values.size()));
}

double shared_edges(const Graph& graph, const Edges& edges) {
  return static_cast<double>(std::ranges::count_if(
      sorted(edges), [&](const Edge& edge) { return std::ranges::binary_search(graph.edges(), edge); }));
}

std::vector<double> triangles_of(const Input& input, Way way) {
  return values_of(input, way, 20'000,
                   [&](const Edges& edges) { return count_triangles(input.vertex_count(), edges); });
}

TEST(HardCases, SixVerticesOfDegree2MakeTwoTrianglesOnceInSeven) {
  for (const Way way : kDefaultWays)
    EXPECT_LT(z_score(triangles_of(Input(jdm_of({{2, 2, 6}})), way), 2.0 / 7), kMostZ);
}

TEST(HardCases, APathClosesATriangleIn20Of155Graphs) {
  EXPECT_LT(z_score(triangles_of(Input(jdm_of({{1, 2, 2}, {2, 2, 4}})), kDefaultWays[1]), 20.0 / 155), kMostZ);
}

TEST(HardCases, TheTwoSpacesDiffer) {
  const Input input(jdm_of({{2, 2, 2}, {2, 3, 4}, {3, 3, 4}}));
  EXPECT_EQ(all_realizations(balanced_realization(input.jdm()), Space::kAll).size(), 1800);
  EXPECT_EQ(all_realizations(balanced_realization(input.jdm()), Space::kBalanced).size(), 216);
  EXPECT_EQ(std::ranges::max(triangles_of(input, kDefaultWays[0])), 0);
  EXPECT_LT(z_score(triangles_of(input, kDefaultWays[1]), 0.96), kMostZ);
}

TEST(HardCases, AnOnlyRealizationIsReturnedAndNamed) {
  for (const Jdm& jdm : {jdm_of({{4, 4, 10}}), jdm_of({{1, 4, 4}}), jdm_of({{2, 3, 6}}), jdm_of({}),
                         jdm_of({{1, 1, 1}}), jdm_of({{1, 2, 2}}), jdm_of({{1, 100'000, 100'000}})}) {
    for (const Way way : kAllWays) {
      std::string notes;
      const Observer observer{.progress = {}, .note = [&](const std::string& note) { notes += note; }, .stop = {}};
      const Sampler sampler(Input(jdm), options_for(way.space, way.method, 32), observer);
      EXPECT_THAT(notes, HasSubstr("only one realization"));
      EXPECT_TRUE(sampler.plan().run_length.steps == 0);
      EXPECT_EQ(sorted(sampler.sample({0, 2})[1]), balanced_realization(jdm).edges());
    }
  }
}

TEST(HardCases, SamplesKeepOnlyTheExactShareOfTheInputsEdges) {
  const Graph graph = karate();
  EXPECT_NEAR(Jdm(graph).mean_overlap() / 78, 0.450693, 1e-6);
  const auto kept = [&](const Edges& edges) { return shared_edges(graph, edges); };
  for (const Way way : kDefaultWays)
    EXPECT_LT(z_score(values_of(Input(graph), way, 20'000, kept), Jdm(graph).mean_overlap()), kMostZ);
}

TEST(HardCases, KarateHasTheReferenceNumberOfTriangles) {
  // The references are known to 0.014 and 0.005, and these samples to 0.02.
  EXPECT_NEAR(mean_of(triangles_of(Input(karate()), kDefaultWays[0])), 29.391, 4 * std::hypot(0.005, 0.02));
  EXPECT_NEAR(mean_of(triangles_of(Input(karate()), kDefaultWays[1])), 29.398, 4 * std::hypot(0.014, 0.02));
}

TEST(SlowCases, RareVerticesThatMustMeetAreMixed) {
  const Input input(rare_rows_jdm(100));
  const std::vector<u32> degrees = input.degrees();
  const auto touches_smaller_hub = [&](const Edges& edges) {
    std::vector<u32> degree_sum(degrees.size());
    for (const Edge& edge : edges) {
      degree_sum[edge.u] += degrees[edge.v];
      degree_sum[edge.v] += degrees[edge.u];
    }
    return std::ranges::count(degree_sum, 3 + 99);
  };
  for (const Way way : kDefaultWays)
    EXPECT_LT(z_score(values_of(input, way, 1000 / kSlowdown, touches_smaller_hub), 99.0 / 199), kMostZ)
        << describe(way);
  std::vector<double> by_row_trades;
  const Sampler sampler =
      tuned_sampler(input, options_for(Space::kBalanced, Method::kFactor, 31), {.rows = Tuning::Rows::kBits});
  for (const Edges& edges : sampler.sample({0, 1000 / kSlowdown}))
    by_row_trades.push_back(static_cast<double>(touches_smaller_hub(edges)));
  EXPECT_LT(z_score(by_row_trades, 99.0 / 199), kMostZ);
}

TEST(SlowCases, HaveTheirKnownMeansAtDefaultSettings) {
  constexpr u64 kSamples = 1000 / kSlowdown;
  for (const KnownCase& known : {twin_hubs(2000, 20), rare_rows(500, 20, 6), rare_rows(3000, 3, 0),
                                 dual_homed(5000), nearly_complete(200)}) {
    EXPECT_GT(std::abs(known.statistic(known.graph.edges()) - known.mean), 0.9 * known.sd);
    EXPECT_NEAR(mean_of(values_of(Input(known.graph), kDefaultWays[1], kSamples, known.statistic)), known.mean,
                kMostZ * known.sd / std::sqrt(kSamples))
        << known.graph.edges().size() << " edges";
  }
}

TEST(SlowCases, CostNoMoreStepsForBeingRarer) {
  const auto steps_per_edge = [](const Input& input) {
    return static_cast<double>(
               Sampler(input, options_for(Space::kAll, Method::kSweep, 33)).plan().run_length.steps) /
           static_cast<double>(input.jdm().edge_count());
  };
  for (const KnownCase& known :
       {twin_hubs(20'000, 20), rare_rows(5000, 20, 6), dual_homed(50'000), nearly_complete(400)})
    EXPECT_LT(steps_per_edge(Input(known.graph)), 32) << known.graph.edges().size() << " edges";
  EXPECT_LT(steps_per_edge(Input(rare_rows_jdm(300'000))), 32);
}

TEST(SlowCases, PureChainsGetRunsThatGrowWithTheRarity) {
  const Input input(rare_rows_jdm(1000));
  // The rare vertices settle in 700 sweeps.
  const RunLength length = Sampler(input, options_for(Space::kBalanced, Method::kSweep, 33)).plan().run_length;
  EXPECT_GT(length.class_sweeps[1], 2 * 700);
  EXPECT_EQ(length.class_sweeps[0], 1);
  EXPECT_TRUE(Sampler(input, options_for(Space::kAll, Method::kSwap, 33)).plan().run_length.steps >
              Steps{2} * 700 * 8000);

  const KnownCase known = rare_rows(30, 3, 0);
  for (const Method method : {Method::kSwap, Method::kPaper}) {
    constexpr u64 kSamples = 400 / kSlowdown;
    EXPECT_NEAR(mean_of(values_of(Input(known.graph), {Space::kAll, method}, kSamples, known.statistic)),
                known.mean, kMostZ * known.sd / std::sqrt(kSamples));
  }
}

TEST(SlowCases, ARunThatCannotBeAffordedIsRefused) {
  const Input input(rare_rows_jdm(300'000));
  for (const Way way : kAllWays) {
    if (way.method == Method::kFactor || (way.space == Space::kAll && way.method == Method::kSweep)) continue;
    EXPECT_THAT(error_of([&] { Sampler(input, options_for(way.space, way.method, 34)); }),
                testing::AllOf(testing::ContainsRegex("vertices of degree [12] mix too slowly"),
                               HasSubstr(way.space == Space::kAll ? "method = sweep" : "method = factor")));
  }
  EXPECT_THAT(error_of([&] {
                tuned_sampler(input, options_for(Space::kBalanced, Method::kFactor, 34),
                              {.rows = Tuning::Rows::kBits});
              }),
              HasSubstr("vertices of degree 2 mix too slowly"));
}

TEST(SlowCases, RareVerticesCostFactorFewRounds) {
  const Sampler sampler(Input(rare_rows_jdm(300'000)), options_for(Space::kBalanced, Method::kFactor, 34));
  EXPECT_LT(sampler.plan().run_length.trade_rounds, 100);
}

TEST(SlowCases, HubsWithMostNeighborsInCommonShareTheirLeaves) {
  for (const bool has_stranger : {false, true}) {
    const Graph graph = twin_hubs_graph(has_stranger);
    const std::vector<u32> degrees = graph.degrees();
    const auto leaves_of_first_hub = [&](const Edges& edges) {
      return std::ranges::count_if(
          edges, [&](const Edge& edge) { return std::min(edge.u, edge.v) == 0 && degrees[edge.u + edge.v] == 1; });
    };
    EXPECT_LT(z_score(values_of(Input(graph), kDefaultWays[1], 400 / kSlowdown, leaves_of_first_hub), 15), kMostZ);
  }
}

TEST(SlowCases, NestedGraphsForgetTheirStartByEveryMethod) {
  std::mt19937_64 random(38);
  const Graph graph = nested_graph(24, random);
  for (const Way way : kAllWays) {
    const auto kept = [&](const Edges& edges) { return shared_edges(graph, edges); };
    EXPECT_LT(z_score(values_of(Input(graph), way, 200 / kSlowdown, kept), Jdm(graph).mean_overlap()), kMostZ)
        << describe(way);
  }
}

TEST(SlowCases, NestedGraphsNeedNoLongerSweepsThanOthers) {
  std::mt19937_64 random(39);
  const Graph graph = nested_graph(600, random);
  const Sampler sampler(Input(graph), options_for(Space::kAll, Method::kSweep, 39));
  EXPECT_TRUE(sampler.plan().run_length.steps < Steps{30} * graph.edges().size());
  const auto kept = [&](const Edges& edges) { return shared_edges(graph, edges); };
  EXPECT_LT(z_score(values_of(Input(graph), kDefaultWays[1], 100 / kSlowdown, kept), Jdm(graph).mean_overlap()),
            kMostZ);
}

TEST(SlowCases, TheThreeSquaresAreEquallyFrequentInTenMillionSamples) {
  for (const Way way : kDefaultWays) {
    constexpr u64 kSamples = 10'000'000 / kSlowdown / kSlowdown;
    std::vector<double> by_opposite_vertex(3);
    Sampler(Input(jdm_of({{2, 2, 4}})), options_for(way.space, way.method, 36))
        .run({{0, kSamples}}, {}, [&](const Batch& batch) {
          const auto* ends = reinterpret_cast<const u16*>(batch.edges.data());
          for (u64 sample = 0; sample < batch.samples.count; ++sample, ends += 8) {
            u32 neighbors_of_zero = 0;
            for (u32 end = 0; end < 8; ++end) neighbors_of_zero += ends[end] == 0 ? ends[end ^ 1] : 0;
            ++by_opposite_vertex[5 - neighbors_of_zero];
          }
        });
    EXPECT_GT(chi_square_p(by_opposite_vertex, std::vector(3, 1.0 / 3)), kLeastP);
  }
}

}  // namespace
}  // namespace jdmix::test
