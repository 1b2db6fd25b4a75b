// A hunt for graphs on which the default run in the space `all` is too short. Each planted graph's samples are
// held against draws from runs 50 times as long. scripts/hunt sets the variables that widen it.
#include <cstdlib>
#include <iostream>

#include "jdmix/ensemble.hpp"
#include "jdmix/files.hpp"
#include "mixing/tolerance.hpp"
#include "sampling/resident.hpp"
#include "support/models.hpp"
#include "support/planted.hpp"
#include "support/scratch.hpp"
#include "support/two_sets.hpp"

namespace jdmix::test {
namespace {

std::string setting(const char* name, const std::string& usual) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  return value != nullptr ? value : usual;
}

u32 sample_count() { return static_cast<u32>(std::stoul(setting("JDMIX_HUNT_SAMPLES", "400"))); }

/// Calls `judge(a name, the graph, a seed)` for each case.
void for_each_case(
    const std::function<void(const std::string&, const Graph&, u64)>& judge,
    const std::function<Planted(u64)>& plant = [](u64 number) { return planted_graph(number); },
    u64 usual_cases = 16) {
  if (const std::string path = setting("JDMIX_HUNT_GRAPH", ""); !path.empty())
    return judge(path, read_input(path).graph().value_or(Graph()), 0);
  const u64 first = std::stoull(setting("JDMIX_HUNT_FIRST", "0"));
  const u64 cases =
      std::stoull(setting("JDMIX_HUNT_CASES", std::to_string(kSlowdown > 1 ? usual_cases / 4 : usual_cases)));
  for (u64 number = first; number < first + cases; ++number) {
    const auto [kind, graph] = plant(number);
    judge(fmt::format("case {} ({}; {} edges)", number, kind, graph.edges().size()), graph, 2 * number);
  }
}

double z_limit(usize statistics) { return std::sqrt(2 * std::log(2 * static_cast<double>(statistics) / kLeastP)); }

Options options_on_one_thread(u64 seed) {
  Options options = options_for(Space::kAll, Method::kSweep, seed);
  options.execution.threads = 1;
  return options;
}

void add_samples(const Sampler& sampler, TwoSets& sets) {
  sampler.run({{0, sample_count()}}, {}, [&](const Batch& batch) {
    for (u64 index = 0; index < batch.samples.count; ++index) sets.add(0, batch.edges_of(index));
  });
}

/// Connected ones are from the chain that never disconnects, which shares nothing with rejection.
void add_long_runs(const Graph& graph, const Options& options, TwoSets& sets) {
  const Job job = prepare(Input(graph), options, Monitor(), {.looks_at_start = !options.connected}).job;
  constexpr u32 kReplicas = 4;
  Monitor monitor;
  Resident resident(open_devices(job, {.device = "cpu", .threads = 1}, {}, monitor), kReplicas);
  resident.advance(49 * job.chain().steps, monitor);
  Edges edges(job.stubs().edge_count());
  for (u32 draw = 0; draw < sample_count(); ++draw) {
    if (draw % kReplicas == 0) resident.advance(job.chain().steps, monitor);
    resident.fetch(draw % kReplicas, 1, job, {.edges = edges.data(), .wide_edges = true});
    sets.add(1, edges);
  }
}

/// Keeps the largest deviation among the cases.
class Deviations {
 public:
  void expect_none(const TwoSets& sets, const std::string& name) {
    const auto differences = sets.differences();
    double z = 0;
    for (const auto& difference : differences) z = std::max(z, std::abs(difference.of_means) / difference.error);
    EXPECT_LT(z, z_limit(differences.size() + 1)) << name;
    largest_ = std::max(largest_, z);
    statistics_ += differences.size();
  }

  void report() const {
    std::cout << statistics_ << " statistics, largest deviation " << largest_ << " standard errors\n";
  }

 private:
  double largest_ = 0;
  usize statistics_ = 0;
};

class Hunt : public WithScratch {
 protected:
  using Take = std::function<void(const Edges&)>;

  /// The samples are this build's, or another's. Returns false if that refuses, or takes too long.
  [[nodiscard]] bool for_each_sample(const Graph& graph, u64 seed, const Take& take) const {
    if (const std::string command = setting("JDMIX_HUNT_COMMAND", ""); !command.empty())
      return for_each_sample_of(command, graph, take);
    Options options = options_on_one_thread(seed);
    options.method = parse_method(setting("JDMIX_HUNT_METHOD", "sweep"));
    options.tolerance = std::stod(setting("JDMIX_HUNT_TOLERANCE", "0.001"));
    Sampler(Input(graph), options).run({{0, sample_count()}}, {}, [&](const Batch& batch) {
      for (u64 index = 0; index < batch.samples.count; ++index) take(batch.edges_of(index));
    });
    return true;
  }

 private:
  [[nodiscard]] bool for_each_sample_of(const std::string& command, const Graph& graph, const Take& take) const {
    std::string edges;
    std::string colors;
    for (const auto [u, v] : graph.edges()) edges += fmt::format("{} {}\n", u, v);
    const VertexTable& table = graph.vertices();
    const std::vector<u32> degrees = graph.degrees();
    for (Vertex vertex = 0; vertex < graph.vertex_count(); ++vertex) {
      if (degrees[vertex] > 0)
        colors += fmt::format("{} c{}\n", vertex, table.colors.empty() ? 0 : table.colors[vertex]);
    }
    write("graph.edges", edges);
    write("graph.colors", colors);
    fs::remove_all(folder_ / "out");
    const Finished run = shell(
        fmt::format("timeout 60 {} sample graph.edges --colors graph.colors --space all -n {} --seed 1 -o out",
                    command, sample_count()));
    if (run.status != 0) return false;
    const Ensemble ensemble(folder_ / "out");
    const auto number_of = [&](Vertex index) {
      return static_cast<Vertex>(std::stoul(ensemble.vertices().label(index)));
    };
    ensemble.read({0, sample_count()}, [&](const Batch& batch) {
      for (u64 index = 0; index < batch.samples.count; ++index) {
        Edges sample = batch.edges_of(index);
        for (Edge& edge : sample) edge = {number_of(edge.u), number_of(edge.v)};
        take(sample);
      }
    });
    return true;
  }
};

TEST_F(Hunt, FindsNoBiasAtDefaultSettings) {
  Deviations deviations;
  for_each_case([&](const std::string& name, const Graph& graph, u64 seed) {
    TwoSets sets(graph);
    ASSERT_TRUE(for_each_sample(graph, seed + 1, [&](const Edges& edges) { sets.add(0, edges); }))
        << name << " was refused, or took over a minute";
    add_long_runs(graph, options_on_one_thread(seed), sets);
    deviations.expect_none(sets, name);
  });
  deviations.report();
}

// Long runs of graphs this large would take minutes, but symmetry gives their means.
TEST_F(Hunt, FindsNoBiasInLargeCasesWithKnownMeans) {
  const u64 cases = std::max<u64>(std::stoull(setting("JDMIX_HUNT_CASES", "100")) / 50 / kSlowdown, 1);
  double largest = 0;
  for (u64 number = 0; number < cases; ++number) {
    std::mt19937_64 random(number);
    const auto between = [&](u32 least, u32 most) { return least + static_cast<u32>(random() % (most - least)); };
    const std::array sizes{between(10'000, 30'000), between(200, 800), between(10, 30), between(2, 5)};
    const KnownCase known =
        number % 2 == 0 ? rare_rows(sizes[1], sizes[2], 2 * sizes[3], true) : twin_hubs(sizes[0], sizes[2]);
    double sum = 0;
    const bool is_sampled =
        for_each_sample(known.graph, number, [&](const Edges& edges) { sum += known.statistic(edges); });
    EXPECT_TRUE(is_sampled) << "large case " << number << " was refused, or took over a minute";
    const double z =
        is_sampled ? std::abs(sum / sample_count() - known.mean) / known.sd * std::sqrt(sample_count()) : 0;
    EXPECT_LT(z, kMostZ) << "large case " << number;
    largest = std::max(largest, z);
  }
  std::cout << cases << " large cases, largest deviation " << largest << " standard errors\n";
}

class HuntUnder : public testing::TestWithParam<Null> {};

TEST_P(HuntUnder, FindsNoBias) {
  const Null null = GetParam();
  Deviations deviations;
  const auto judge = [&](const std::string& name, const Graph& graph, u64 seed) {
    Options options = options_for(null, seed);
    options.execution.threads = 1;
    TwoSets sets(graph, null.model);
    add_long_runs(graph, options, sets);
    options.seed = seed + 1;
    options.tolerance = std::stod(setting("JDMIX_HUNT_TOLERANCE", "0.001"));
    add_samples(Sampler(Input(graph), options), sets);
    deviations.expect_none(sets, name);
  };
  const auto plant = [&](u64 number) {
    return null.connected ? barely_connected_graph(null.kind, number) : planted_graph(null.kind, number);
  };
  for_each_case(judge, plant, 4);
  deviations.report();
}

std::vector<Null> nulls_to_hunt() {
  std::vector<Null> nulls(kOtherNulls.begin(), kOtherNulls.end());
  for (const GraphKind kind : {GraphKind::kUndirected, GraphKind::kBipartite})
    nulls.insert(nulls.end(), {{kind, Model::kJdm, true}, {kind, Model::kDegrees, true}});
  return nulls;
}

INSTANTIATE_TEST_SUITE_P(Model, HuntUnder, testing::ValuesIn(nulls_to_hunt()),
                         [](const auto& each) { return describe(each.param); });

// No number of samples could show a bias as small as the tolerance. So here the run is planned for only three
// relaxation times, and must leave at most exp(-3) of each statistic's distance from its mean.
TEST_F(Hunt, FindsNoSlowerDecayThanTheRuleAssumes) {
  constexpr double kRelaxations = 3;
  constexpr double kPreciseEnough = 0.005;
  double largest = 0;
  usize statistics = 0;
  for_each_case([&](const std::string& name, const Graph& graph, u64 seed) {
    const Input input(graph);
    const auto start = Partition(graph).local_edges(graph.edges());
    const double tolerance = std::exp(relaxations_for(1, 2 * start.size()) - kRelaxations);
    PreparedJob prepared = prepare(input, options_on_one_thread(seed + 1));
    Job& job = prepared.job;
    const SwapSystem& system = job.stubs().system;
    const auto layout = std::make_shared<ChainLayout>(ChainLayout::of_itinerary(
        system, plan_itinerary(system, start, {tolerance, Tuning().trade_below}), {}, Stepping::kOpenPoolsOnly));
    job.run = ChainRun{layout, layout->state_of(start), layout->schedule.step_count()};

    TwoSets sets(graph);
    add_samples(SamplerFactory::of(prepared), sets);
    add_long_runs(graph, options_on_one_thread(seed), sets);
    const auto differences = sets.differences();
    for (const auto& [of_means, error, of_start] : differences) {
      EXPECT_LT(std::abs(of_means),
                std::exp(-kRelaxations) * std::abs(of_start) + z_limit(differences.size()) * error)
          << name;
      if (error > kPreciseEnough * std::abs(of_start)) continue;
      largest = std::max(largest, std::abs(of_means / of_start));
      ++statistics;
    }
  });
  std::cout << statistics << " statistics are known to " << kPreciseEnough << "; the most left of one is "
            << largest << "\n";
}

}  // namespace
}  // namespace jdmix::test
