#include "jdmix/diagnose.hpp"

#include <nlohmann/json.hpp>

#include "analysis/diagnose/convergence.hpp"
#include "analysis/diagnose/starts.hpp"
#include "support/planted.hpp"
#include "support/scratch.hpp"

namespace jdmix::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

Diagnosis after_sweeps(const Input& input, double sweeps, u32 replicas) {
  Options options = options_for(Space::kAll, Method::kSweep, 91);
  options.steps_per_edge = 2 * sweeps;
  return diagnose(input, options, {replicas, 4});
}

TEST(Diagnostics, EqualThoseOfArviz) {
  const auto stored = nlohmann::json::parse(read_file("tests/data/diagnostics.json"));
  ASSERT_EQ(stored.at("cases").size(), 3);
  for (const auto& known : stored.at("cases")) {
    const Chains chains = known.at("chains");
    EXPECT_NEAR(nested_rhat(chains, 4), known.at("nested_rhat"), 1e-10);
    EXPECT_NEAR(split_rhat(chains), known.at("split_rhat"), 1e-10);
    EXPECT_NEAR(split_effective_samples(chains), known.at("ess"), 1e-7);
  }
}

// Four draws with the correlations 1/2, 1/4 and 1/8 are worth 16 / 8.25 independent ones.
TEST(Diagnostics, OfManyShortChainsMatchTheory) {
  std::mt19937_64 random(92);
  std::normal_distribution<double> normal;
  Chains chains(40'000);
  for (std::vector<double>& chain : chains) {
    for (chain.push_back(normal(random)); chain.size() < 4;)
      chain.push_back(0.5 * chain.back() + std::sqrt(0.75) * normal(random));
  }
  EXPECT_THAT(autocorrelation(chains, 3), testing::Pointwise(testing::DoubleNear(kMostZ / 200), {1.0, 0.5, 0.25}));
  EXPECT_NEAR(effective_samples(chains) / 40'000 / (16 / 8.25), 1, kMostZ * std::sqrt(2.0 / 40'000));
}

TEST(Starts, DifferInTheirTriangles) {
  const Input input(karate());
  const Partition partition = Partition::of(input);
  Monitor monitor;
  for (const Space space : {Space::kAll, Space::kBalanced}) {
    std::map<std::string, u64> triangles;
    for (const Start& start :
         different_starts(input, prepare(input, options_for(space, Method::kSwap, 93)), monitor)) {
      const Edges edges = partition.global_edges(input.jdm().blocks(), start.local_edges);
      EXPECT_TRUE(realizes(karate(), edges, space)) << start.name;
      triangles[start.name] = count_triangles(34, edges);
    }
    EXPECT_EQ(triangles.contains("input"), space == Space::kAll);
    EXPECT_GT(triangles["triangle-rich"], 29.4 + 3 * 2.86);
    EXPECT_LT(triangles["triangle-poor"], 29.4 - 3 * 2.86);
  }
}

TEST(Verdict, PassesEveryMethodAtItsDefaultLength) {
  for (const Way way : kAllWays) {
    const Diagnosis diagnosis = diagnose(Input(karate()), options_for(way.space, way.method, 94), {96});
    EXPECT_TRUE(diagnosis.converged) << describe(way) << ": " << diagnosis.verdict;
    EXPECT_EQ(diagnosis.counters.accepted() > 0, way.method != Method::kFactor);
  }
  for (const Jdm& trivial : {jdm_of({}), jdm_of({{1, 1, 1}}), jdm_of({{4, 4, 10}})}) {
    for (const Way way : kAllWays)
      EXPECT_TRUE(diagnose(Input(trivial), options_for(way.space, way.method, 95), {24}).converged);
  }
}

// At the intended rate of 0.2%, more than four alarms in 200 runs have a probability of 6e-5.
TEST(Verdict, RaisesAtMostTwoPercentFalseAlarms) {
  const Input input(karate());
  u32 alarms = 0;
  for (u64 seed = 0; seed < 200 / kSlowdown; ++seed) {
    const Way way = kAllWays[4 * (seed % 2)];
    Options options = options_for(way.space, way.method, seed);
    options.execution.threads = 1;
    alarms += diagnose(input, options, {64, 3}).converged ? 0 : 1;
  }
  EXPECT_LE(alarms, 4);
}

TEST(Verdict, FailsAShortRunAndNamesALengthThatPasses) {
  const Diagnosis diagnosis = after_sweeps(Input(karate()), 0.5, 256);
  EXPECT_FALSE(diagnosis.converged);
  EXPECT_THAT(diagnosis.failures, Contains(HasSubstr("its exact mean is")));
  Options longer = options_for(Space::kAll, Method::kSweep, 91);
  longer.steps = diagnosis.sufficient_steps;
  EXPECT_TRUE(diagnose(Input(karate()), longer, {256}).converged);
}

TEST(Verdict, FailsRareVerticesAfterNineSweeps) {
  const Diagnosis diagnosis = after_sweeps(Input(rare_rows_jdm(100)), 9, 768);
  EXPECT_THAT(diagnosis.failures, Contains(HasSubstr("spectrum_products (degree 2)")));
  EXPECT_THAT(diagnosis.failures, Contains(HasSubstr("the vertices of degree 2 need")));
}

// The margins fail these runs too, but the measurements must do so by themselves.
TEST(Verdict, SeesThatAHundredProposalsPerEdgeLeaveRareVerticesUnmixed) {
  for (const KnownCase& known : {twin_hubs(2000, 4), rare_rows(300, 12, 2)}) {
    EXPECT_THAT(after_sweeps(Input(known.graph), 50, 200).failures,
                Contains(HasSubstr("still depends on the start")));
    const Diagnosis automatic =
        diagnose(Input(known.graph), options_for(Space::kAll, Method::kSweep, 96), {100, 2});
    EXPECT_TRUE(automatic.converged) << automatic.verdict;
  }
}

TEST(Verdict, LooksAtTheLabelsBeforeTheyAreShuffled) {
  const Diagnosis diagnosis = diagnose(Input(karate()), options_for(Space::kAll, Method::kSweep, 97), {100, 3});
  ASSERT_EQ(diagnosis.times.size(), diagnosis.first_draw + 3);
  for (const Trace& trace : diagnosis.traces) {
    ASSERT_EQ(trace.values.size(), diagnosis.replicas * diagnosis.times.size());
    if (trace.name != "overlap") continue;
    // The first replica starts from the input, and its second checkpoint comes after ten proposals.
    EXPECT_EQ(trace.values[0], 78);
    EXPECT_GE(trace.values[1], 78 - 2 * 10);
  }
}

TEST(Verdict, FailsTwinHubsAfterThreeSweeps) {
  EXPECT_FALSE(after_sweeps(Input(twin_hubs_graph(false)), 3, 32).converged);
  const Diagnosis diagnosis = after_sweeps(Input(twin_hubs_graph(true)), 3, 32);
  EXPECT_THAT(diagnosis.failures, Contains(HasSubstr("spectrum_overlap (degree 1000)")));
  EXPECT_THAT(diagnosis.failures, Contains(HasSubstr("the vertices of degree 2 need")));
}

}  // namespace
}  // namespace jdmix::test
