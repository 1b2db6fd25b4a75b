#include <algorithm>
#include <set>

#include "analysis/moments.hpp"
#include "jdmix/compare.hpp"
#include "jdmix/reports.hpp"
#include "sampling/hub.hpp"
#include "support/reference.hpp"
#include "support/scratch.hpp"

namespace jdmix::test {
namespace {

using testing::HasSubstr;
using Values = std::map<std::string, double>;

Values by_brute_force(const Graph& input, const Edges& edges) {
  const u32 size = input.vertex_count();
  std::vector<std::vector<bool>> joined(size, std::vector<bool>(size));
  std::vector<u32> component(size);
  std::iota(component.begin(), component.end(), 0);
  Values values{{"triangles", 0}, {"four_cycles", 0}, {"overlap", 0}, {"clustering", 0}, {"largest_component", 0}};
  for (const Edge& edge : sorted(edges)) {
    joined[edge.u][edge.v] = joined[edge.v][edge.u] = true;
    std::ranges::replace(component, u32{component[edge.u]}, u32{component[edge.v]});
    values["overlap"] += std::ranges::binary_search(input.edges(), edge) ? 1 : 0;
  }
  const std::vector<u32> degrees = input.degrees();
  double paths = 0;
  for (u32 u = 0; u < size; ++u) {
    double corners = 0;
    for (u32 v = 0; v < size; ++v) {
      for (u32 w = 0; w < v && joined[u][v]; ++w) {
        corners += joined[u][w] && joined[v][w] ? 1 : 0;
        for (u32 x = 0; x < size; ++x)
          values["four_cycles"] += x != u && joined[u][w] && joined[x][v] && joined[x][w] ? 0.25 : 0;
      }
    }
    values["largest_component"] =
        std::max<double>(values["largest_component"], static_cast<double>(std::ranges::count(component, u)));
    if (degrees[u] < 2) continue;
    const double pairs = degrees[u] * (degrees[u] - 1.0) / 2;
    paths += pairs;
    values["triangles"] += corners / 3;
    values["clustering"] += corners / pairs / size;
    values["clustering_k" + std::to_string(degrees[u])] +=
        corners / pairs / static_cast<double>(std::ranges::count(degrees, degrees[u]));
  }
  values["transitivity"] = 3 * values["triangles"] / paths;
  values["components"] = static_cast<double>(std::set(component.begin(), component.end()).size());
  return values;
}

const NullTest& test_named(const Comparison& comparison, std::string_view name) {
  return *std::ranges::find(comparison.statistics, name, &NullTest::name);
}

CompareOptions samples(u64 count, bool hub = false) { return {count, hub, {}, {}}; }

TEST(Statistics, EqualBruteForceOnEverySample) {
  std::mt19937_64 random(81);
  for (u32 trial = 0; trial < 40; ++trial) {
    const Graph graph =
        with_random_colors(random_graph(12 + trial / 3, 0.12 + 0.08 * (trial % 8), random), 1 + trial % 2, random);
    Options options =
        options_for(kAllWays[usize{4} * (trial % 2)].space, kAllWays[usize{4} * (trial % 2)].method, trial);
    options.statistics = statistic_names();
    const Sampler sampler(Input(graph), options);
    const std::vector<std::string> columns = sampler.statistic_columns();
    sampler.run({{0, 3}}, {}, [&](const Batch& batch) {
      for (u64 index = 0; index < batch.samples.count; ++index) {
        const Values expected = by_brute_force(graph, batch.edges_of(index));
        ASSERT_EQ(expected.size(), columns.size());
        for (usize column = 0; column < columns.size(); ++column) {
          EXPECT_THAT(batch.statistics[index * columns.size() + column],
                      testing::NanSensitiveDoubleNear(expected.at(columns[column]), 1e-9))
              << columns[column];
        }
      }
    });
  }
}

TEST(Statistics, SpectrumOverlapsEqualBruteForce) {
  std::mt19937_64 random(88);
  const Graph graph = heavy_tailed_graph(200, 3, random);
  const std::vector<u32> degrees = graph.degrees();
  const auto spectra_of = [&](const Edges& edges) {
    std::map<std::pair<Vertex, u32>, u32> spectra;
    for (const Edge& edge : edges) ++spectra[{edge.u, degrees[edge.v]}], ++spectra[{edge.v, degrees[edge.u]}];
    return spectra;
  };
  Options options = options_for(Space::kAll, Method::kSweep, 88);
  options.statistics = {"spectrum_overlap"};
  Sampler(Input(graph), options).run({{0, 1}}, {}, [&](const Batch& batch) {
    auto sampled = spectra_of(batch.edges_of(0));
    std::map<u32, double> by_degree;
    for (const auto& [key, count] : spectra_of(graph.edges()))
      by_degree[degrees[key.first]] += count * sampled[key];
    ASSERT_EQ(batch.statistics.size(), by_degree.size());
    for (usize column = 0; const auto& [degree, sum] : by_degree)
      EXPECT_EQ(batch.statistics[column++], sum) << degree;
  });
}

TEST(NullTest, FollowsItsDefinitions) {
  const NullTest test = test_against_null("x", 8, {1, 2, 3, 4, 5, 6, 7, 8, 9});
  EXPECT_EQ(test.mean, 5);
  EXPECT_DOUBLE_EQ(test.z.value_or(0), 3 / std::sqrt(7.5));
  EXPECT_DOUBLE_EQ(test.p.value_or(0), 2 * (1 + 2) / 10.0);
  EXPECT_THAT(test.quantiles, testing::Pointwise(testing::DoubleEq(), {1.2, 3.0, 5.0, 7.0, 8.8}));
  EXPECT_EQ(test_against_null("x", 5, {4, 5, 6}).p, 1);
}

TEST(NullTest, TakesNoZFromRoundingNoise) {
  const NullTest test = test_against_null("x", 0.3, {0.1 + 0.2, 0.3, 0.1 + 0.2});
  EXPECT_FALSE(test.z);
  EXPECT_EQ(test.p, 1);
  EXPECT_THAT(test.reason, HasSubstr("does not vary"));
}

TEST(Compare, FindsKarateUnusuallyClustered) {
  const Comparison result = compare(Input(karate()), options_for(Space::kAll, Method::kSweep, 82), samples(5000));
  const NullTest& triangles = test_named(result, "triangles");
  EXPECT_EQ(triangles.observed, 45);
  EXPECT_NEAR(triangles.mean.value_or(0), 29.398, 4 * std::hypot(0.014, 2.86 / std::sqrt(5000)));
  EXPECT_NEAR(triangles.sd.value_or(0), 2.86, 0.005 + 4 * 2.86 / std::sqrt(2 * 5000));
  EXPECT_EQ(triangles.p, 2.0 / 5001);
  EXPECT_EQ(std::ranges::count(result.statistics, "overlap", &NullTest::name), 0);
}

TEST(Compare, SaysWhatCannotBeTested) {
  Options options = options_for(Space::kAll, Method::kSweep, 83);
  options.statistics = {"overlap", "triangles", "transitivity"};
  const Comparison matching = compare(Input(Graph(6, {{0, 1}, {2, 3}, {4, 5}})), options, samples(50));
  for (const NullTest& test : matching.statistics) EXPECT_FALSE(test.z) << test.name;
  EXPECT_FALSE(test_named(matching, "overlap").p);
  EXPECT_THAT(test_named(matching, "triangles").reason, HasSubstr("does not vary"));
  EXPECT_THAT(test_named(matching, "transitivity").reason, HasSubstr("not defined"));
  for (const char* fixed : {"assortativity", "rich-club"}) {
    options.statistics = {fixed};
    EXPECT_THAT(error_of([&] { std::ignore = compare(Input(karate()), options, samples(5)); }),
                HasSubstr("fixed by the JDM"));
  }
  EXPECT_THAT(error_of([&] { std::ignore = compare(Input(Jdm(karate())), Options(Space::kAll), samples(5)); }),
              HasSubstr("observed graph"));
}

/// The rank of a graph drawn from the null among its own samples, with ties broken at random, is uniform.
double p_of_uniform_ranks(Way way, std::optional<double> steps_per_edge, bool hub) {
  constexpr u64 kSamples = 4;
  constexpr u64 kTrials = 500;
  const auto drawn =
      Sampler(Input(karate()),
              options_for(way.space, way.space == Space::kAll ? Method::kSweep : Method::kFactor, 84))
          .sample({0, kTrials});
  std::mt19937_64 random(85);
  std::vector<double> ranks(kSamples + 1);
  for (u64 trial = 0; trial < kTrials; ++trial) {
    Options options = options_for(way.space, way.method, trial);
    options.steps_per_edge = steps_per_edge;
    options.statistics = {"clustering"};
    options.execution.threads = 1;
    const NullTest test = compare(Input(Graph(34, drawn[trial])), options, samples(kSamples, hub)).statistics[0];
    const auto below = std::ranges::count_if(test.values, [&](double value) { return value < test.observed; });
    ++ranks[static_cast<u64>(below) +
            random() % static_cast<u64>(1 + std::ranges::count(test.values, test.observed))];
  }
  return chi_square_p(ranks, std::vector(ranks.size(), 1.0 / (kSamples + 1)));
}

TEST(Compare, GivesValidPValuesForGraphsFromTheNull) {
  EXPECT_GT(p_of_uniform_ranks({Space::kAll, Method::kSweep}, {}, false), kLeastP);
}

TEST(Compare, FromAHubIsValidHoweverShortTheRun) {
  EXPECT_GT(p_of_uniform_ranks({Space::kAll, Method::kSweep}, 1, true), kLeastP);
  EXPECT_GT(p_of_uniform_ranks({Space::kAll, Method::kSweep}, 0.3, true), kLeastP);
  EXPECT_GT(p_of_uniform_ranks({Space::kBalanced, Method::kSwap}, 1, true), kLeastP);
  EXPECT_GT(p_of_uniform_ranks({Space::kAll, Method::kPaper}, 500, true), kLeastP);
}

// Without a hub, the samples are nearer to the observed graph than they are to each other.
TEST(Compare, FromAHubMakesTheObservedGraphExchangeableWithASample) {
  const auto drawn = Sampler(Input(karate()), options_for(Space::kAll, Method::kSweep, 86)).sample({0, 400});
  const auto z_of_excess_overlap = [&](bool hub) {
    std::vector<double> excess;
    for (const Edges& observed : drawn) {
      Options options = options_for(Space::kAll, Method::kSweep, excess.size());
      options.steps_per_edge = 1;
      std::vector<Edges> made;
      const auto keep = [&](const Batch& batch) {
        for (u64 index = 0; index < batch.samples.count; ++index) made.push_back(sorted(batch.edges_of(index)));
      };
      std::ignore = compare(Input(Graph(34, observed)), options, {2, hub, {}, keep});
      const auto shared = [&](const Edges& other) {
        return static_cast<double>(std::ranges::count_if(
            sorted(other), [&](Edge edge) { return std::ranges::binary_search(made[0], edge); }));
      };
      excess.push_back(shared(observed) - shared(made[1]));
    }
    return std::abs(mean_of(excess)) / std::sqrt(variance_of(excess) / 400);
  };
  EXPECT_LT(z_of_excess_overlap(true), kMostZ);
  EXPECT_GT(z_of_excess_overlap(false), kMostZ);
}

// The automatic run mixes, which would hide a wrong way back. So it is cut short, within its trades and after
// them.
TEST(Compare, FromAHubReversesTradesAndPartialPasses) {
  for (const Jdm& jdm :
       {jdm_of({{2, 2, 2}, {2, 3, 4}, {3, 3, 4}}), jdm_of({{4, 4, 14}}), jdm_of({{1, 4, 4}, {4, 4, 10}})}) {
    const Input input(jdm);
    const Partition partition(jdm);
    const Options options = options_for(Space::kAll, Method::kSweep, 88);
    const Preparation how{.tuning = kEagerTrades, .stepping = Stepping::kInPlace, .looks_at_start = false};
    const PreparedJob whole = prepare(input, options, Monitor(), how);
    ASSERT_GT(whole.plan.run_length.trade_rounds, 0);
    const auto drawn = Sampler(input, options).sample({0, 3000 / kSlowdown});
    for (const Steps steps : {3, 12}) {
      // If the two are exchangeable, the observed graph is the farther from a third as often as not.
      std::vector<double> greater(2);
      for (const Edges& observed : drawn) {
        PreparedJob prepared = whole;
        prepared.job.chain().steps = steps;
        prepared.job.seed = static_cast<u64>(&observed - drawn.data());
        Monitor monitor;
        start_from_hub(prepared.job, partition.local_edges(observed), monitor);
        const auto made = SamplerFactory::of(prepared).sample({0, 2});
        const auto distance = [&](const Edges& edges) {
          return std::abs(static_cast<double>(count_triangles(input.vertex_count(), edges)) -
                          static_cast<double>(count_triangles(input.vertex_count(), made[1])));
        };
        if (distance(observed) != distance(made[0])) ++greater[bit(distance(observed) > distance(made[0]))];
      }
      EXPECT_GT(chi_square_p(greater, {0.5, 0.5}), kLeastP);
    }
  }
}

TEST(Compare, SaysWhenTheChainIsTooShort) {
  Options options = options_for(Space::kAll, Method::kPaper, 89);
  options.steps_per_edge = 100;
  const Comparison short_run = compare(Input(karate()), options, samples(20));
  EXPECT_THAT(to_text(short_run), testing::ContainsRegex("triangles .*\\(too short\\)"));
  EXPECT_THAT(to_json(short_run), testing::HasSubstr(R"("too_short": true)"));
  EXPECT_THAT(to_html(short_run, "karate", ""), testing::HasSubstr("the chain is too short"));
  EXPECT_THAT(compare(Input(karate()), options, samples(20, true)).warning, testing::HasSubstr("p is valid"));
  for (const Method method : {Method::kSweep, Method::kSwap}) {
    options.method = method;
    EXPECT_EQ(compare(Input(karate()), options, samples(20)).warning, "");
  }
  EXPECT_THAT(to_json(compare(Input(karate()), options_for(Space::kAll, Method::kPaper, 89), samples(20))),
              testing::HasSubstr(R"("too_short": false)"));
}

TEST(Compare, FromAHubTakesItsRunLengthFromTheJdmAlone) {
  const Options options = options_for(Space::kAll, Method::kSweep, 87);
  const Graph other(34, Sampler(Input(karate()), options).sample({0, 1})[0]);
  EXPECT_EQ(compare(Input(karate()), options, samples(1, true)).plan,
            compare(Input(other), options, samples(1, true)).plan);
}

}  // namespace
}  // namespace jdmix::test
