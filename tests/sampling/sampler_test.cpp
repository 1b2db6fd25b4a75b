#include "jdmix/sampler.hpp"

#include "jdmix/replicas.hpp"
#include "support/reference.hpp"
#include "support/scratch.hpp"

namespace jdmix::test {
namespace {

using testing::HasSubstr;

TEST(Samples, AreSimpleHaveTheJdmAndLieInTheirSpace) {
  std::mt19937_64 random(51);
  for (u32 trial = 0; trial < 60; ++trial) {
    Graph graph = trial % 4 == 0 ? heavy_tailed_graph(20 + 3 * trial, 3, random)
                                 : random_graph(3 + trial / 2, 0.08 + 0.1 * (trial % 10), random);
    if (trial % 3 == 0) graph = with_random_colors(graph, 2, random);
    for (const Way way : kAllWays) {
      Options options = options_for(way.space, way.method, trial);
      if (way.method != Method::kFactor)
        options.steps_per_edge = way.method == Method::kPaper ? std::pow(graph.vertex_count(), 2) : 8;
      const Tuning tuning = trial % 5 < 2 ? kLargeGraphTunings[trial % 5] : Tuning{};
      for (const Edges& sample : tuned_sampler(Input(graph), options, tuning).sample({trial, 3})) {
        ASSERT_TRUE(realizes(graph, sample, way.space)) << "trial " << trial << ", " << describe(way);
      }
    }
  }
}

TEST(Replicas, TakeAtMost160BytesForEachEdge) {
  std::vector<JdmEntry> hubs_of_every_degree;
  for (u64 degree = 3; degree <= 1502; ++degree) hubs_of_every_degree.push_back({2, degree, degree, "", ""});
  // The first regular graph is the sparsest that gets a bitset, and the second the sparsest that gets no lists.
  for (const Jdm& jdm : {Jdm(hubs_of_every_degree), jdm_of({{10, 10, 25'500}}), jdm_of({{66, 66, 2'178'000}})}) {
    for (const Way way : kAllWays) {
      if (jdm.edge_count() > 2'000'000 && (way.space != Space::kAll || way.method != Method::kSweep)) continue;
      Options options = options_for(way.space, way.method, 1);
      if (way.method != Method::kFactor) options.steps = 0;
      EXPECT_LE(Sampler(Input(jdm), options).replica_bytes(), 160 * jdm.edge_count())
          << describe(way) << ", " << jdm.edge_count();
    }
  }
}

TEST(Samples, CanBeReceivedOnTheThreadsThatMakeThem) {
  Options options = options_for(Space::kAll, Method::kSweep, 2);
  options.execution.threads = 3;
  options.execution.batch = 7;
  const Sampler sampler(Input(karate()), options);
  std::vector<Edges> samples(100);
  const RunSummary summary = sampler.run({{0, 100}}, {.in_order = false}, [&](const Batch& batch) {
    for (u64 index = 0; index < batch.samples.count; ++index)
      samples[batch.samples.first + index] = batch.edges_of(index);
  });
  EXPECT_EQ(samples, sampler.sample({0, 100}));
  EXPECT_EQ(summary.counters, sampler.run({{0, 100}}, {}, [](const Batch&) {}).counters);
  EXPECT_THROW(sampler.run({{0, 100}}, {.in_order = false}, [](const Batch&) { throw std::range_error("stop"); }),
               std::range_error);
}

TEST(Samples, OfAColoredBipartiteGraphStayBipartite) {
  Graph cycle(8, {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {5, 6}, {6, 7}, {0, 7}});
  cycle.set_colors({"even", "odd", "even", "odd", "even", "odd", "even", "odd"});
  for (const Way way : kAllWays) {
    for (const Edges& sample : Sampler(Input(cycle), options_for(way.space, way.method, 52)).sample({0, 20})) {
      for (const Edge& edge : sample) ASSERT_NE(edge.u % 2, edge.v % 2);
    }
  }
}

TEST(Samples, UseWideIndicesOnlyPast65536Vertices) {
  for (const u64 pairs : {32'768, 32'769}) {
    const Input input(jdm_of({{1, 1, pairs}}));
    const Sampler sampler(input, options_for(Space::kAll, Method::kSweep, 53));
    EXPECT_EQ(sampler.index_bytes(), pairs == 32'768 ? 2 : 4);
    EXPECT_EQ(Graph(2 * pairs, sampler.sample({0, 1})[0]).degrees(), input.degrees());
  }
}

TEST(Sampler, ReturnsTheStartAfterNoStepsAndCountsEveryProposal) {
  Options options = options_for(Space::kAll, Method::kSwap, 54);
  options.steps = 0;
  EXPECT_EQ(sorted(Sampler(Input(karate()), options).sample({0, 1})[0]), karate().edges());
  options.steps = 1001;
  const Counters counters = Sampler(Input(karate()), options).run({{0, 3}}, {}, [](const Batch&) {}).counters;
  EXPECT_EQ(counters.proposals(), 3003);
  EXPECT_THAT((std::array{counters.within_block, counters.between_blocks, counters.same_vertex, counters.loop,
                          counters.edge_exists}),
              testing::Each(testing::Gt(0)));
  EXPECT_EQ(counters.balance, 0);
}

TEST(Sampler, SaysWhenAnUnbalancedInputIsNotTheStart) {
  std::string notes;
  Options options = options_for(Space::kBalanced, Method::kSwap, 55);
  options.steps = 0;
  const Sampler sampler(Input(karate()), options,
                        {.progress = {}, .note = [&](const std::string& note) { notes += note; }, .stop = {}});
  EXPECT_THAT(notes, HasSubstr("not balanced"));
  EXPECT_TRUE(realizes(karate(), sampler.sample({0, 1})[0], Space::kBalanced));
}

TEST(Sampler, RefusesSettingsThatContradictEachOther) {
  const auto refusal = [](Space space, const std::function<void(Options&)>& change) {
    Options options(space);
    change(options);
    return error_of([&] { Sampler(Input(karate()), options); });
  };
  EXPECT_THAT(refusal(Space::kAll, [](Options& o) { o.method = Method::kFactor; }),
              HasSubstr("balanced space only"));
  EXPECT_THAT(refusal(Space::kBalanced, [](Options& o) { o.steps = 5; }), HasSubstr("no steps"));
  EXPECT_THAT(refusal(Space::kAll, [](Options& o) { o.tolerance = 0; }), HasSubstr("Options::tolerance"));
  EXPECT_THAT(refusal(Space::kAll, [](Options& o) { o.steps_per_edge = -1; }),
              HasSubstr("Options::steps_per_edge"));
  EXPECT_THAT(refusal(Space::kAll, [](Options& o) { o.steps = Steps{1} << 70; }), HasSubstr("past the limit"));
  EXPECT_THAT(refusal(Space::kAll, [](Options& o) { o.execution.device = "cuda:0,0"; }), HasSubstr("no device"));
  EXPECT_THAT(
      refusal(Space::kBalanced, [](Options& o) { o.method = Method::kFactor, o.execution.steps_per_launch = 1; }),
      HasSubstr("for chains"));

  Options launches(Space::kBalanced);
  launches.execution.steps_per_launch = 1;
  EXPECT_EQ(Sampler(Input(karate()), launches).plan().method, Method::kSwap);
}

TEST(Sampler, ReportsProgressAndStopsInTheMiddleOfASample) {
  Options options = options_for(Space::kAll, Method::kSwap, 56);
  options.steps = Steps{1} << 50;
  const std::stop_source source;
  const auto stop_at_first_report = [&](const Progress& progress) {
    EXPECT_EQ(progress.total, 4);
    source.request_stop();
  };
  EXPECT_THROW(Sampler(Input(karate()), options)
                   .run({{0, 4}}, {}, [](const Batch&) {}, {stop_at_first_report, {}, source.get_token()}),
               Cancelled);
}

TEST(Replicas, AdvanceInPartsAsInOneGoAndAsASampler) {
  const Input input(karate());
  for (const Way way : kAllWays) {
    if (way.method == Method::kFactor) continue;
    const Steps unit = way.method == Method::kPaper ? 1234 : 1;
    Options options = options_for(way.space, way.method, 57);
    Replicas whole(input, options, 9);
    Replicas parts(input, options, 9);
    whole.advance(1000 * unit);
    for (const Steps steps : {1, 0, 254, 3, 742}) parts.advance(steps * unit);
    options.steps = 1000 * unit;
    const auto samples = Sampler(input, options).sample({0, 9});
    for (u32 replica = 0; replica < 9; ++replica) {
      EXPECT_EQ(parts.edges(replica), whole.edges(replica)) << describe(way);
      EXPECT_EQ(parts.counters(replica), whole.counters(replica));
      EXPECT_EQ(samples[replica], whole.edges(replica));
    }
    EXPECT_GT(whole.counters().accepted(), 100);
    EXPECT_EQ(whole.counters().balance > 0, way.space == Space::kBalanced);
  }
}

TEST(Replicas, StartFromManyGraphs) {
  const Options options = options_for(Space::kAll, Method::kSwap, 58);
  const Graph other(34, Sampler(Input(karate()), options).sample({0, 1})[0]);
  const Replicas replicas({karate(), other}, options, 3);
  ASSERT_EQ(replicas.size(), 6);
  for (u32 replica = 0; replica < 6; ++replica)
    EXPECT_EQ(sorted(replicas.edges(replica)), (replica < 3 ? karate() : other).edges());
  EXPECT_THAT(error_of([&] { std::ignore = replicas.edges(6); }), HasSubstr("no replica 6"));
  EXPECT_THAT(error_of([&] { Replicas({karate(), balanced_realization(Jdm(karate()))}, options, 1); }),
              HasSubstr("start 1 differs"));
  EXPECT_THAT(error_of([&] { Replicas(std::vector{karate()}, Options(Space::kBalanced), 1); }),
              HasSubstr("start 0 is not balanced"));
}

}  // namespace
}  // namespace jdmix::test
