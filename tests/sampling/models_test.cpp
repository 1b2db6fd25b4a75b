// The laws of the directed, bipartite, degrees-only and connected null models.
#include "support/models.hpp"

#include "jdmix/compare.hpp"
#include "jdmix/diagnose.hpp"
#include "jdmix/exact.hpp"
#include "jdmix/replicas.hpp"
#include "sampling/planning.hpp"
#include "support/scratch.hpp"

namespace jdmix::test {
namespace {

constexpr auto kUndirected = GraphKind::kUndirected;
constexpr auto kDirected = GraphKind::kDirected;
constexpr auto kBipartite = GraphKind::kBipartite;

struct Enumerated {
  Graph graph;
  std::vector<Edges> states;
};

/// Seeded random graphs of every density, with 2 to 600 realizations.
std::vector<Enumerated> small_graphs(Null null, usize count, u64 seed) {
  std::mt19937_64 random(seed);
  std::vector<Enumerated> cases;
  while (cases.size() < std::max<usize>(count / kSlowdown, 1)) {
    const u32 vertices = (null.kind == kDirected    ? 3
                          : null.kind == kBipartite ? 6
                                                    : 5) +
                         static_cast<u32>(random() % 4);
    const double density = 0.15 + static_cast<double>(random() % 8) / (null.connected ? 25 : 10);
    const Graph graph = random_graph(null.kind, vertices, density, random);
    if (null.connected && !is_connected(vertices, graph.edges())) continue;
    if (auto states = all_realizations(graph, null); states.size() > 1 && states.size() <= 600)
      cases.push_back({graph, std::move(states)});
  }
  return cases;
}

std::vector<Null> nulls_to_test() {
  std::vector<Null> nulls{{kUndirected, Model::kJdm, true}};
  for (const Null null : kOtherNulls) nulls.insert(nulls.end(), {null, {null.kind, null.model, true}});
  return nulls;
}

class Models : public testing::TestWithParam<Null> {};

TEST_P(Models, AreUniformAtDefaultSettings) {
  for (const auto& [graph, states] : small_graphs(GetParam(), 30, 141))
    EXPECT_GT(p_of_uniform(Sampler(Input(graph), options_for(GetParam(), 1)), states), kLeastP)
        << testing::PrintToString(states[0]);
}

TEST_P(Models, AreUniformOnEveryPath) {
  for (const auto& [graph, states] : small_graphs(GetParam(), 4, 142)) {
    Options options = options_for(GetParam(), 2);
    for (const Tuning& tuning : {kLargeGraphTunings[0], kLargeGraphTunings[1], Tuning{.trade_below = 8}})
      EXPECT_GT(p_of_uniform(tuned_sampler(Input(graph), options, tuning), states), kLeastP);
    options.method = Method::kSwap;
    EXPECT_GT(p_of_uniform(Sampler(Input(graph), options), states), kLeastP);
  }
}

TEST_P(Models, AreEnumeratedExactly) {
  Options options = options_for(GetParam(), 0);
  options.method.reset();
  for (const auto& [graph, states] : small_graphs(GetParam(), 40, 143)) {
    const ExactChain chain(Input(graph), options);
    std::vector<Edges> found;
    for (u32 state = 0; state < chain.size(); ++state) found.push_back(chain.realization(state).edges());
    EXPECT_THAT(found, testing::UnorderedElementsAreArray(states));
    EXPECT_TRUE(graph.is_directed() || chain.relaxation_time()) << "swaps do not join all realizations";
  }
}

// However short the run, the observed graph and a sample are exchangeable.
TEST_P(Models, GiveValidPValuesFromAHub) {
  if (GetParam().connected && GetParam().kind == kDirected) GTEST_SKIP() << "rejection has no hub";
  const Enumerated known = small_graphs(GetParam(), 10, 144).back();
  std::vector<double> sample_is_lower(2);
  for (u64 seed = 0; seed < 2000 / kSlowdown; ++seed) {
    const Edges& observed = known.states[seed % known.states.size()];
    Options options = options_for(GetParam(), seed);
    options.steps = 2;
    options.execution.threads = 1;
    std::vector<Edges> samples;
    const auto keep = [&](const Batch& batch) {
      for (u64 index = 0; index < batch.samples.count; ++index)
        samples.push_back(canonical(GetParam().kind, batch.edges_of(index)));
    };
    std::ignore = compare(Input(graph_of_kind(GetParam().kind, known.graph.vertex_count(), observed)), options,
                          {2, true, {}, keep});
    if ((samples[0] == samples[1]) != (observed == samples[1])) ++sample_is_lower[bit(observed == samples[1])];
  }
  EXPECT_GT(chi_square_p(sample_is_lower, {0.5, 0.5}), kLeastP);
}

TEST_P(Models, PassTheirDiagnosisAndFailItWhenCutShort) {
  std::mt19937_64 random(145);
  Graph graph;
  do {
    graph = random_graph(GetParam().kind, 24, GetParam().kind == kDirected ? 0.1 : 0.25, random);
  } while (!is_connected(24, graph.edges()));
  Options options = options_for(GetParam(), 3);
  const Diagnosis diagnosis = diagnose(Input(graph), options, {512});
  EXPECT_TRUE(diagnosis.converged) << diagnosis.verdict;
  if (GetParam().connected && GetParam().kind == kDirected) return;
  options.steps = 3;
  EXPECT_THAT(diagnose(Input(graph), options, {512}).verdict, testing::HasSubstr("not converged"));
}

INSTANTIATE_TEST_SUITE_P(Uniformity, Models, testing::ValuesIn(nulls_to_test()),
                         [](const auto& each) { return describe(each.param); });

/// The default job, after `change` has altered the compiled null model.
PreparedJob altered_job(const Graph& graph, Null null, const std::function<void(SwapSystem&)>& change) {
  const Input input(graph);
  const Options options = options_for(null, 4);
  CompiledNull compiled = null_model_of(input, Space::kAll, null.model)->compile(Method::kSweep, Monitor());
  change(compiled.system);
  return prepare(std::move(compiled), resolve(options, null.kind), options, {});
}

TEST(DirectedModels, NeedTheRelabelling) {
  const Graph triangle = graph_of_kind(kDirected, 3, {{0, 1}, {1, 2}, {2, 0}});
  const Graph path = graph_of_kind(kDirected, 4, {{0, 1}, {1, 2}, {2, 3}});
  for (const auto& [graph, model] : {std::pair(triangle, Model::kDegrees), std::pair(path, Model::kJdm)}) {
    const Null null{kDirected, model};
    const std::vector<Edges> states = all_realizations(graph, null);
    ASSERT_EQ(states.size(), 2);
    for (const bool relabels : {true, false}) {
      PreparedJob prepared = altered_job(graph, null, [](SwapSystem&) {});
      SwapSystem system = prepared.job.stubs().system;
      system.needs_relabelling = relabels;
      const auto start = prepared.job.chain().layout->local_edges_in(prepared.job.chain().start.data());
      const auto layout = std::make_shared<ChainLayout>(ChainLayout::of_method(system, Method::kSweep));
      prepared.job.run = ChainRun{layout, layout->state_of(start), 500};
      EXPECT_EQ(p_of_uniform(SamplerFactory::of(prepared), states) > kLeastP, relabels);
    }
  }
}

TEST(DirectedModels, NeedTheTailsSweptTooForAJdm) {
  // Two alike tails have the heads of two classes, in equal shares or not.
  const Graph graph = graph_of_kind(kDirected, 8, {{0, 2}, {0, 3}, {1, 4}, {1, 5}, {4, 6}, {5, 7}});
  const Null null{kDirected, Model::kJdm};
  for (const bool sweeps_tails : {true, false}) {
    PreparedJob prepared = altered_job(graph, null, [](SwapSystem&) {});
    const SwapSystem system = prepared.job.stubs().system;
    IdVector<PoolId, u32> sweeps(system.pools.size(), 30);
    for (const PoolBlock& block : system.blocks) sweeps[block.a] = sweeps_tails ? 30 : 0;
    const auto start = prepared.job.chain().layout->local_edges_in(prepared.job.chain().start.data());
    const auto layout = std::make_shared<ChainLayout>(ChainLayout::of_method(system, Method::kSweep));
    layout->schedule = Schedule::of_spread_sweeps(layout->stubs, sweeps);
    prepared.job.run = ChainRun{layout, layout->state_of(start), layout->schedule.step_count()};
    EXPECT_EQ(p_of_uniform(SamplerFactory::of(prepared), all_realizations(graph, null)) > kLeastP, sweeps_tails);
  }
}

TEST(DegreeModels, AreUniformWithTradesOfSparseStubs) {
  // Many vertices that are pinned to two hubs make the pool too large for rows of bits.
  for (const GraphKind kind : {kUndirected, kDirected}) {
    Edges edges{{0, 1}, {1, 2}, {2, 3}, {3, 0}, {4, 0}};
    constexpr u32 kHub = 5;
    constexpr u32 kVertices = 160;
    for (Vertex vertex = 0; vertex < kVertices; ++vertex) edges.push_back({kHub, vertex});
    const Graph graph = graph_of_kind(kind, kVertices, edges);
    const Graph core = graph_of_kind(kind, kVertices, {edges.begin(), edges.begin() + 5});
    std::vector<Edges> states = all_realizations(core, {kind, Model::kDegrees});
    for (Edges& state : states) {
      state.insert(state.end(), edges.begin() + 5, edges.end());
      state = graph_of_kind(kind, kVertices, state).edges();
    }
    const Sampler sampler(Input(graph), options_for({kind, Model::kDegrees}, 5));
    EXPECT_GT(sampler.plan().run_length.trade_rounds, 0);
    EXPECT_GT(p_of_uniform(sampler, states), kLeastP);
  }
}

TEST(ConnectedModels, AreUniformWhateverSizeOfComponentIsRefused) {
  for (const Null null : {Null{kUndirected, Model::kDegrees, true},
                          {kUndirected, Model::kJdm, true},
                          {kBipartite, Model::kDegrees, true},
                          {kBipartite, Model::kJdm, true}}) {
    for (const auto& [graph, states] : small_graphs(null, 8, 146)) {
      for (const u32 size : {3U, 4U, graph.vertex_count()}) {
        PreparedJob prepared = altered_job(graph, null, [&](SwapSystem& system) {
          system.constraint = Constraint::kComponents;
          system.least_component = size;
        });
        prepared.job.chain().rejects_disconnected = size < graph.vertex_count();
        EXPECT_GT(p_of_uniform(SamplerFactory::of(prepared), states), kLeastP) << describe(null) << ", " << size;
      }
    }
  }
}

// By Prüfer's code, two vertices of a uniform tree are joined with the probability (d + d' - 2) / (n - 2).
TEST(ConnectedModels, GiveUniformLargeTreesFromBareDegrees) {
  DegreeSequence degrees{kUndirected, {12, 9}};
  degrees.first.insert(degrees.first.end(), 20, 2);
  degrees.first.insert(degrees.first.end(), 19, 1);
  constexpr double kChance = (12 + 9 - 2) / 39.0;
  constexpr u64 kSamples = 2000 / kSlowdown;
  double joined = 0;
  for (const Edges& tree :
       Sampler(Input(degrees), options_for({kUndirected, Model::kDegrees, true}, 6)).sample({0, kSamples})) {
    ASSERT_TRUE(is_connected(41, tree));
    joined += static_cast<double>(std::ranges::count(sorted(tree), Edge{0, 1}));
  }
  EXPECT_NEAR(joined / kSamples, kChance, kMostZ * std::sqrt(kChance * (1 - kChance) / kSamples));
}

TEST(ConnectedModels, KeepTheirReplicasConnected) {
  Edges cycle;
  for (Vertex vertex = 0; vertex < 30; ++vertex) cycle.push_back({vertex, (vertex + 1) % 30});
  Replicas replicas(Input(Graph(30, cycle)), options_for({kUndirected, Model::kDegrees, true}, 7), 8);
  replicas.advance(1000);
  for (u32 replica = 0; replica < 8; ++replica) EXPECT_TRUE(is_connected(30, replicas.edges(replica)));
  EXPECT_GT(replicas.counters().balance, 1000);
}

TEST(NullModels, AreRefusedWithTheReasonWhereTheirLawIsUnknown) {
  using testing::HasSubstr;
  const auto refusal = [](const Input& input, const std::function<void(Options&)>& change) {
    Options options(Space::kAll);
    change(options);
    return error_of([&] { Sampler(input, options); });
  };
  const auto by_degrees = [](Options& options) { options.model = Model::kDegrees; };
  const auto connected = [](Options& options) { options.connected = true; };
  std::mt19937_64 random(147);
  const Input arcs(graph_of_kind(kDirected, 3, {{0, 1}, {1, 2}}));
  EXPECT_THAT(refusal(Input(with_random_colors(karate(), 2, random)), by_degrees),
              HasSubstr("cannot keep colours"));
  EXPECT_THAT(refusal(arcs, [](Options& options) { options.space = Space::kBalanced; }),
              HasSubstr("only undirected"));
  EXPECT_THAT(refusal(arcs, [](Options& options) { options.method = Method::kPaper; }), HasSubstr("method paper"));
  EXPECT_THAT(refusal(Input(DegreeSequence{kUndirected, {1, 1}}), [](Options&) {}), HasSubstr("no JDM to keep"));
  EXPECT_THAT(refusal(Input(Graph(5, {{0, 1}, {2, 3}})), connected),
              HasSubstr("3 components, of which 1 are isolated"));
  EXPECT_THAT(refusal(Input(jdm_of({{1, 1, 1}, {3, 3, 6}})), connected), HasSubstr("found no connected graph"));

  Edges tree;
  for (Vertex vertex = 1; vertex < 400; ++vertex) tree.push_back({static_cast<Vertex>(random() % vertex), vertex});
  for (usize index = 0; index < tree.size(); index += 2) std::swap(tree[index].u, tree[index].v);
  EXPECT_THAT(refusal(Input(graph_of_kind(kDirected, 400, tree)), connected),
              HasSubstr("too few of these directed graphs"));
}

}  // namespace
}  // namespace jdmix::test
