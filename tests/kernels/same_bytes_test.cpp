// A seed gives the same bytes everywhere. Each check runs on the emulated GPU, and on a real one if there is one.
#include <gmock/gmock.h>

#include "cpu/cpu_device.hpp"
#include "cuda_device.hpp"
#include "gpu_device.hpp"
#include "sampling/driver.hpp"
#include "sampling/planning.hpp"
#include "sampling/resident.hpp"
#include "support/emulated_gpu.hpp"
#include "support/models.hpp"
#include "support/planted.hpp"
#include "support/scratch.hpp"

namespace jdmix::test {
namespace {

struct Output {
  std::vector<std::byte> edges;
  std::vector<std::byte> statistics;  ///< As bytes, since an undefined value is not equal to itself.
  std::vector<Counters> counters;

  friend bool operator==(const Output&, const Output&) = default;
};

template <class... Owned>
Devices devices_of(Owned... owned) {
  Devices devices;
  (devices.push_back(std::move(owned)), ...);
  return devices;
}

Output output_of(const Job& job, const Devices& devices, const Order& order) {
  Output output;
  Monitor monitor;
  const auto keep = [&](const Batch& batch) {
    output.edges.insert(output.edges.end(), batch.edges.begin(), batch.edges.end());
    std::ranges::copy(std::as_bytes(batch.statistics), std::back_inserter(output.statistics));
    output.counters.insert(output.counters.end(), batch.counters.begin(), batch.counters.end());
  };
  drive(job, devices, order, keep, monitor);
  return output;
}

/// One replica at a time, in the plainest form of each loop.
Output plain_output(const Job& job, SampleRange range, u32 index_bytes = 2) {
  return output_of(job, devices_of(make_cpu_device(job, 1, available_routines().back())),
                   {{range}, index_bytes, 1});
}

/// About `proposals` proposals for each replica.
Job job_for(const Graph& graph, Way way, const Tuning& tuning = {}, double proposals = 1500, bool measures = true,
            Stepping stepping = Stepping::kOpenPoolsOnly) {
  Options options = options_for(way.space, way.method, 0x1234'5678'9ABC'DEF0);
  if (way.method != Method::kFactor) options.steps = static_cast<Steps>(proposals);
  if (measures)
    options.statistics = {"triangles",         "four_cycles", "components",
                          "largest_component", "overlap",     "spectrum_products"};
  Job job = prepare(Input(graph), options, Monitor(), {.tuning = tuning, .stepping = stepping}).job;
  if (way.method == Method::kPaper)
    job.chain().steps =
        static_cast<Steps>(proposals / job.chain().layout->schedule.paper_clock()->proposals_per_step());
  return job;
}

/// The default job in the space `all`, with its partial passes, its trades and its relabelling.
Job automatic_job(const Graph& graph, Tuning tuning, Stepping stepping = Stepping::kOpenPoolsOnly) {
  Options options = options_for(Space::kAll, Method::kSweep, 0x1234'5678'9ABC'DEF0);
  options.statistics = {"triangles", "overlap"};
  return prepare(Input(graph), options, Monitor(), {.tuning = tuning, .stepping = stepping}).job;
}

Tuning with_eager_trades(Tuning tuning) {
  tuning.trade_below = kEagerTrades.trade_below;
  return tuning;
}

std::vector<Graph> varied_graphs() {
  std::mt19937_64 random(61);
  return {karate(),
          random_graph(40, 0.8, random),
          heavy_tailed_graph(400, 3, random),
          nested_graph(40, random),
          balanced_realization(jdm_of({{4, 4, 60}, {4, 5, 60}, {5, 5, 100}})),
          balanced_realization(small_cases()[1].jdm),
          balanced_realization(rare_rows_jdm(400))};
}

TEST(SameBytes, OnEveryInstructionSetThreadCountAndBatch) {
  constexpr u64 kFirst = (u64{1} << 32) - 19;
  for (const Graph& graph : varied_graphs()) {
    for (const Way way : kAllWays) {
      for (const Tuning& tuning : {Tuning{}, kLargeGraphTunings[0], kLargeGraphTunings[1]}) {
        const Job job = job_for(graph, way, tuning, 700, false);
        const u64 count = way.method == Method::kFactor ? 40 : 6;
        const Output expected = plain_output(job, {kFirst, count});
        for (u32 turn = 0; const Routines& routines : available_routines()) {
          const Order order{{{kFirst, 5}, {kFirst + 5, count - 5}}, 2, turn == 1 ? 7U : 0U};
          ASSERT_TRUE(output_of(job, devices_of(make_cpu_device(job, 1 + turn++, routines)), order) == expected)
              << describe(way) << ", " << routines.name;
        }
      }
    }
  }
}

class Gpu : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "Real" && (driver_obstacle() || cuda_device_count() == 0)) GTEST_SKIP() << "there is no GPU";
  }

  static std::unique_ptr<Device> gpu(const Job& job) {
    if (GetParam() == "Real") return make_cuda_device(job, 0);
    return make_gpu_device(job, EmulatedGpu());
  }
};

TEST_P(Gpu, GivesTheBytesOfTheCpu) {
  for (const Graph& graph : varied_graphs()) {
    for (const Way way : kAllWays) {
      for (u32 turn = 0; const Tuning& tuning : {Tuning{}, kLargeGraphTunings[0], kLargeGraphTunings[1]}) {
        const Job job = job_for(graph, way, tuning);
        const SampleRange range{27, way.method == Method::kFactor ? 9U : 3U};
        const u32 index_bytes = turn == 1 ? 4 : 2;
        ASSERT_TRUE(output_of(job, devices_of(gpu(job)), {{range}, index_bytes, turn++}) ==
                    plain_output(job, range, index_bytes))
            << describe(way) << ", " << graph.edges().size() << " edges, tuning " << turn;
      }
    }
  }
}

TEST_P(Gpu, GivesTheBytesOfTheCpuAtTheAutomaticLength) {
  std::vector<Graph> graphs = varied_graphs();
  graphs.insert(graphs.end(), {nearly_complete(70).graph, rare_rows(60, 40, 3).graph, twin_hubs(100, 40).graph});
  for (const Graph& graph : graphs) {
    for (const Tuning& tuning :
         {Tuning{}, with_eager_trades(kLargeGraphTunings[0]), with_eager_trades(kLargeGraphTunings[1])}) {
      const Job job = automatic_job(graph, tuning);
      const Output expected = plain_output(job, {27, 2});
      ASSERT_TRUE(output_of(job, devices_of(gpu(job)), {{{27, 2}}, 2}) == expected) << graph.edges().size();
      for (const Routines& routines : available_routines())
        ASSERT_TRUE(output_of(job, devices_of(make_cpu_device(job, 2, routines)), {{{27, 2}}, 2}) == expected);
    }
  }
}

TEST_P(Gpu, GivesTheBytesOfTheCpuUnderEveryNullModel) {
  const auto check = [&](const Graph& graph, Null null, const Tuning& tuning, Method method) {
    Options options = options_for(null, 65);
    options.method = method;
    options.tolerance = 0.9;
    options.statistics = statistic_names(null.kind, null.model);
    const Job job = prepare(Input(graph), options, Monitor(), {.tuning = tuning}).job;
    ASSERT_TRUE(output_of(job, devices_of(gpu(job)), {{{3, 4}}, 2}) == plain_output(job, {3, 4}))
        << describe(null);
  };
  std::mt19937_64 random(65);
  for (const Null null : kOtherNulls) {
    const Graph graph = random_graph(null.kind, 40, null.kind == GraphKind::kDirected ? 0.04 : 0.1, random);
    for (const Tuning& tuning : {Tuning{}, kLargeGraphTunings[0]}) {
      for (const Method method : {Method::kSweep, Method::kSwap}) check(graph, null, tuning, method);
    }
    check(random_graph(null.kind, 12, 0.85, random), null, {.trade_below = 8}, Method::kSweep);
  }
  Edges ring;
  Edges tree;
  for (Vertex vertex = 0; vertex < 60; ++vertex) {
    ring.push_back({vertex % 12, (vertex + 1) % 12});
    tree.push_back({vertex / 2, vertex + 1});
  }
  check(graph_of_kind(GraphKind::kDirected, 12, ring), {GraphKind::kDirected, Model::kJdm, true}, {},
        Method::kSweep);
  check(graph_of_kind(GraphKind::kDirected, 100, tree), {GraphKind::kDirected, Model::kDegrees},
        {.trade_below = 8}, Method::kSweep);
  for (const Model model : {Model::kJdm, Model::kDegrees}) {
    check(Graph(12, ring), {GraphKind::kUndirected, model, true}, {}, Method::kSweep);
    check(Graph(61, tree), {GraphKind::kUndirected, model, true}, {}, Method::kSweep);
  }
}

TEST_P(Gpu, MakesTheAutomaticRunInShortLaunchesToo) {
  const Output expected = plain_output(automatic_job(karate(), kEagerTrades), {0, 3});
  Job job = automatic_job(karate(), kEagerTrades, Stepping::kInPlace);
  EXPECT_GT(job.chain().layout->schedule.trade_count(), 0);
  EXPECT_TRUE(plain_output(job, {0, 3}) == expected);
  for (const u64 steps : {3, 45}) {
    job.chain().steps_per_launch = steps;
    EXPECT_TRUE(output_of(job, devices_of(gpu(job)), {{{0, 3}}, 2}) == expected) << steps;
  }
}

// Short enough for compute-sanitizer.
TEST_P(Gpu, RunsEveryKernelBriefly) {
  std::mt19937_64 random(64);
  const Graph uneven = heavy_tailed_graph(300, 3, random);
  const Graph dense = random_graph(40, 0.7, random);
  const auto check = [&](const Job& job) {
    ASSERT_TRUE(output_of(job, devices_of(gpu(job)), {{{30, 3}}, 2}) == plain_output(job, {30, 3}));
  };
  for (const Tuning& tuning : {Tuning{}, kLargeGraphTunings[0], kLargeGraphTunings[1]}) {
    for (const Way way : kAllWays)
      check(job_for(uneven, way, tuning, way.method == Method::kSweep ? 1900 : 200, false));
    check(job_for(dense, kAllWays[0], tuning));
    check(automatic_job(karate(), with_eager_trades(tuning)));
  }
  check(job_for(karate(), {Space::kAll, Method::kSweep}, {}, 400, true, Stepping::kInPlace));
  check(job_for(balanced_realization(jdm_of({{3, 3, 36'000}})), {Space::kAll, Method::kSweep}, {}, 300, false));
  check(job_for(balanced_realization(rare_rows_jdm(400)), kAllWays[0], {}, 0, false));
  Job single_steps = job_for(karate(), {Space::kBalanced, Method::kSwap}, {}, 20, false);
  single_steps.chain().steps_per_launch = 1;
  check(single_steps);
}

TEST_P(Gpu, GivesTheSameBytesForEveryLaunchLength) {
  for (const Way way : kAllWays) {
    if (way.method == Method::kFactor) continue;
    Job job = job_for(karate(), way, {}, 500, true, Stepping::kInPlace);
    const Output expected = plain_output(job, {0, 10});
    for (const u64 steps : {1, 7, 32, 45, 0}) {
      job.chain().steps_per_launch = steps;
      EXPECT_TRUE(output_of(job, devices_of(gpu(job)), {{{0, 10}}, 2}) == expected)
          << describe(way) << ", " << steps;
    }
  }
}

/// A chain that keeps its edge sets and is launched a few steps at a time makes every step in place.
Output output_in_place(const Graph& graph, double proposals, SampleRange range) {
  Job job = job_for(graph, {Space::kAll, Method::kSweep}, {}, proposals, false, Stepping::kInPlace);
  job.chain().steps_per_launch = 1;
  return output_of(job, devices_of(make_gpu_device(job, EmulatedGpu())), {{range}, 2});
}

TEST_P(Gpu, OpenPoolsMakeTheStepsOfAWholeReplica) {
  std::mt19937_64 random(63);
  std::vector<Graph> graphs = varied_graphs();
  graphs.push_back(random_graph(300, 0.3, random));
  graphs.push_back(heavy_tailed_graph(9000, 2, random));
  // Classes for each tier of shared memory, and two that are too large for it.
  graphs.push_back(
      balanced_realization(jdm_of({{2, 2, 900}, {2, 3, 3000}, {3, 3, 30'000}, {3, 8, 3000}, {8, 8, 30'500}})));
  for (const Graph& graph : graphs) {
    const double proposals = 4.7 * static_cast<double>(graph.edges().size());
    const Output expected = output_in_place(graph, proposals, {5, 2});
    for (const Tuning& tuning : {Tuning{}, kLargeGraphTunings[0], kLargeGraphTunings[1]}) {
      const Job job = job_for(graph, {Space::kAll, Method::kSweep}, tuning, proposals, false);
      ASSERT_TRUE(plain_output(job, {5, 2}) == expected) << graph.edges().size();
      ASSERT_TRUE(output_of(job, devices_of(gpu(job)), {{{5, 2}}, 2}) == expected) << graph.edges().size();
    }
    const Job job = job_for(graph, {Space::kBalanced, Method::kFactor}, {}, 0, false);
    ASSERT_TRUE(output_of(job, devices_of(gpu(job)), {{{5, 2}}, 2}) == plain_output(job, {5, 2}))
        << graph.edges().size();
  }
}

TEST_P(Gpu, AssemblesPartsOfEverySize) {
  // Stars and matrices for each tier of shared memory and past it, and more replicas than one plan covers.
  const Jdm large = jdm_of({{1, 2, 110'000},
                            {2, 3, 30'000},
                            {2, 4, 20'000},
                            {2, 2, 5000},
                            {3, 4, 9000},
                            {1, 3, 12'000},
                            {4, 4, 1500},
                            {3, 3, 1500}});
  for (const auto& [graph, count] : {std::pair(balanced_realization(large), 2U), std::pair(karate(), 600U)}) {
    const Job job = job_for(graph, {Space::kBalanced, Method::kFactor}, {}, 0, false);
    EXPECT_TRUE(output_of(job, devices_of(gpu(job)), {{{0, count}}, 4}) == plain_output(job, {0, count}, 4))
        << count;
  }
}

TEST_P(Gpu, MixesLongSweepsWithSingleSteps) {
  const Job job = job_for(karate(), {Space::kAll, Method::kSweep}, {}, 0, false, Stepping::kInPlace);
  const Output expected = output_in_place(karate(), 3 + 1000 + 40 + 777 + 5, {0, 4});
  for (const Devices& devices : std::array{devices_of(gpu(job)), devices_of(make_cpu_device(job, 1))}) {
    const auto executor = std::dynamic_pointer_cast<ChainExecutor>(devices.front()->executor(4));
    executor->start(0, 4);
    for (const Steps steps : {3, 1000, 40, 777, 5}) executor->advance(steps, {});
    Output output{std::vector<std::byte>(expected.edges.size()), {}, std::vector<Counters>(4)};
    executor->fetch(0, 4, {.edges = output.edges.data(), .counters = output.counters.data()});
    EXPECT_TRUE(output == expected) << devices.front()->description();
  }
}

// In graphs this small and dense, most lanes of a warp meet another's footprint.
TEST_P(Gpu, WarpsCommitExactlyTheSequentialChain) {
  std::mt19937_64 random(62);
  for (u32 trial = 0; trial < 24; ++trial) {
    const Graph graph =
        trial % 4 == 0 ? balanced_realization(jdm_of({{1, 3, 6}, {2, 3, 10}, {3, 3, 10}, {2, 2, 5}, {1, 1, 2}}))
                       : random_graph(13 + trial % 5, 0.5 + 0.1 * (trial % 3), random);
    ASSERT_GE(graph.edges().size(), kWarpLanes);
    for (const Way way : kAllWays) {
      if (way.method == Method::kFactor) continue;
      const Job job = job_for(graph, way, trial % 2 == 0 ? Tuning{} : kLargeGraphTunings[0], 2000, false);
      ASSERT_TRUE(output_of(job, devices_of(gpu(job)), {{{trial, 1}}, 2}) == plain_output(job, {trial, 1}))
          << trial << ", " << describe(way);
    }
  }
}

TEST_P(Gpu, SharesAJobWithOtherDevices) {
  for (const Way way : {kAllWays[0], kAllWays[4]}) {
    const Job job = job_for(karate(), way, {}, 100);
    EXPECT_TRUE(output_of(job, devices_of(gpu(job), gpu(job), make_cpu_device(job, 2)), {{{3, 200}}, 2, 16}) ==
                plain_output(job, {3, 200}));
  }
}

TEST_P(Gpu, KeepsResidentReplicas) {
  const Job job = job_for(karate(), {Space::kAll, Method::kPaper}, {}, 200, false);
  const auto edges_after_moves = [&](Devices devices) {
    Monitor monitor;
    Resident resident(std::move(devices), 7);
    resident.advance(job.chain().steps, monitor);
    resident.load(2, 3, job.chain().start);
    resident.advance(job.chain().steps / 3, monitor);
    Edges edges(usize{6} * job.stubs().edge_count());
    resident.fetch(1, 6, job, {.edges = edges.data(), .wide_edges = true});
    return edges;
  };
  EXPECT_EQ(edges_after_moves(devices_of(gpu(job), gpu(job))),
            edges_after_moves(devices_of(make_cpu_device(job, 1))));
}

INSTANTIATE_TEST_SUITE_P(SameBytes, Gpu, testing::Values("Emulated", "Real"),
                         [](const auto& each) { return each.param; });

TEST(DeviceAuto, LeavesShortJobsAndFewLongChainsToTheCpu) {
  EXPECT_FALSE(gpu_ends_sooner({100, 1200}, 1));
  EXPECT_FALSE(gpu_ends_sooner({1, 1e10}, 1));
  EXPECT_FALSE(gpu_ends_sooner({32, 3e7}, 16));
  EXPECT_TRUE(gpu_ends_sooner({1000, 2.4e6}, 16));
  EXPECT_TRUE(gpu_ends_sooner({1e7, 1200}, 16));
}

TEST(GpuBatches, CanStayOnTheDevice) {
  for (const Way way : {kAllWays[0], kAllWays[4]}) {
    const Job job = job_for(karate(), way, {}, 50, false);
    Monitor monitor;
    const auto memory = drive_in_place(job, *make_gpu_device(job, EmulatedGpu{60'000}), {5, 100}, monitor);
    const std::vector<std::byte> expected = plain_output(job, {5, 100}, 4).edges;
    EXPECT_EQ(std::memcmp(memory.get(), expected.data(), expected.size()), 0);
  }
}

TEST(GpuBatches, AreSizedFromFreeMemory) {
  const Job job = job_for(karate(), kAllWays[4], {}, 50, false);
  const auto small_gpu = [&](u64 bytes) { return make_gpu_device(job, EmulatedGpu{bytes}); };
  const Device::Sizes sizes = small_gpu(20'000)->sizes(1000, 400);
  EXPECT_GT(sizes.slots, 1);
  EXPECT_LT(u64{sizes.workers} * sizes.slots * (job.chain().start.size() * 4 + 400), 20'000);
  EXPECT_TRUE(output_of(job, devices_of(small_gpu(20'000)), {{{0, 100}}, 2}) == plain_output(job, {0, 100}));
  EXPECT_THAT(error_of<MachineError>([&] { std::ignore = small_gpu(100)->sizes(1, 400); }),
              testing::HasSubstr("0.1 KiB is free"));
}

}  // namespace
}  // namespace jdmix::test
