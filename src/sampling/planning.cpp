#include "sampling/planning.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

#include "jdmix/limits.hpp"
#include "layout/mixing_rates.hpp"
#include "model/construction.hpp"
#include "sampling/devices.hpp"
#include "sampling/pilot.hpp"
#include "support/fail.hpp"
#include "support/machine.hpp"

namespace jdmix {
namespace {

/// Below 2^53, so that every JSON reader keeps it whole.
u64 random_seed() {
  std::random_device source;
  return std::uniform_int_distribution<u64>(0, (u64{1} << 53) - 1)(source);
}

std::optional<Steps> steps_by_hand(const Options& options, u64 edges) {
  if (!options.steps_per_edge) return options.steps;
  return static_cast<Steps>(std::round(*options.steps_per_edge * static_cast<double>(edges)));
}

RunLength choose_length(ChainLayout& layout, const std::vector<u32>& start, const Plan& plan,
                        const Options& options, Monitor& monitor) {
  if (const auto steps = steps_by_hand(options, layout.stubs.edge_count())) {
    return {.steps = *steps, .class_sweeps = {}, .automatic = false};
  }
  RunLength length = length_for_sweeps(layout, plan.method,
                                       measure_sweeps(layout, start, plan, options.execution.threads, monitor));
  apply_schedule(layout, plan.method, length);
  const double proposals = expected_proposals(layout, length.steps);
  if (const double limit = affordable_work(layout.stubs.edge_count());
      plan.method != Method::kSweep && proposals > limit) {
    fail(
        "the method {} mixes too slowly here: each sample would need {:.2g} proposals, and the limit for an "
        "automatic "
        "run length is {:.2g}. Use --method sweep, or set --steps",
        name(plan.method), proposals, limit);
  }
  return length;
}

}  // namespace

void check_samples(SampleRange range) {
  if (range.first > kMaxSamples || range.count > kMaxSamples - range.first)
    fail("sample numbers must stay below 1e15");
}

void check_memory(const Input& input) {
  constexpr u64 kLeastBytesPerEdge = 40;
  constexpr u64 kLeastBytesPerVertex = 24;
  const u64 edges = input.jdm().edge_count();
  require_memory(kLeastBytesPerEdge * edges + kLeastBytesPerVertex * input.vertex_count(),
                 fmt::format("sampling graphs of {} vertices and {} edges", input.vertex_count(), edges));
}

Plan resolve(const Options& options) {
  Plan plan{options.space, Method::kSweep, options.tolerance, options.seed ? *options.seed : random_seed(), {}};
  const bool has_launches = options.execution.steps_per_launch > 0;
  const Method fastest = options.space == Space::kBalanced ? Method::kFactor : Method::kSweep;
  plan.method = options.method.value_or(has_launches ? Method::kSwap : fastest);
  if (std::isnan(options.tolerance) || options.tolerance < 1e-30 || options.tolerance >= 1) {
    fail("--tolerance must be below 1 and at least 1e-30, not {}", options.tolerance);
  }
  if (options.steps && options.steps_per_edge) fail("give --steps or --steps-per-edge, not both");
  if (const auto per_edge = options.steps_per_edge;
      per_edge && (std::isnan(*per_edge) || *per_edge < 0 || *per_edge > 1e27)) {
    fail("--steps-per-edge must lie between 0 and 1e27, not {}", *per_edge);
  }
  if (plan.method == Method::kFactor) {
    if (options.space == Space::kAll)
      fail("the method factor samples the balanced space only; use --method sweep");
    if (has_launches)
      fail("--steps-per-launch is for chains, and factor is none; use --method swap, sweep or paper");
    if (options.steps || options.steps_per_edge) {
      fail("the method factor has no steps to set; use --tolerance, or a chain: --method swap, sweep or paper");
    }
  }
  check_execution(options.execution);
  return plan;
}

std::vector<Edge> chain_start(const Input& input, const Partition& partition, Space space,
                              const Monitor& monitor) {
  if (const auto& graph = input.graph()) {
    std::vector<Edge> edges = partition.local_edges(graph->edges());
    if (space == Space::kAll || is_balanced(input.jdm(), edges)) return edges;
    monitor.note("the input graph is not balanced, so the chain starts from a constructed balanced realization");
  }
  return balanced_local_edges(input.jdm());
}

std::vector<u32> measure_sweeps(ChainLayout& layout, const std::vector<u32>& start, const Plan& plan, u32 threads,
                                Monitor& monitor) {
  const double relaxations = relaxations_for(plan.tolerance, layout.stubs.edge_count());
  std::vector<u32> sweeps;
  for (const double time : run_pilot(layout, start, plan.seed, relaxations, threads, monitor)) {
    // One sweep shuffles vertices of degree 1 exactly, and who they are means nothing to the other classes.
    const bool is_exact = plan.method == Method::kSweep && layout.stubs.classes[sweeps.size()].degree == 1;
    sweeps.push_back(static_cast<u32>(std::ceil(is_exact ? time : time * relaxations)));
  }
  return sweeps;
}

RunLength length_for_sweeps(const ChainLayout& layout, Method method, std::vector<u32> class_sweeps) {
  const StubLayout& stubs = layout.stubs;
  u64 vertices = 0;
  for (const VertexClass& group : stubs.classes) vertices += group.size;
  RunLength length;
  for (u32 group = 0; group < class_sweeps.size(); ++group) {
    const Steps sweeps = class_sweeps[group];
    const u32 free = stubs.free_stubs[group];
    if (method == Method::kSweep) length.steps += sweeps * free;
    if (method == Method::kSweep || sweeps == 0) continue;
    // The steps in which the class gets as many proposals of two free stubs as it has such stubs.
    const Steps per_sweep = method == Method::kSwap
                                ? ceil_div<u64>(u64{stubs.stub_count()} * stubs.class_stubs(group), free)
                                : PaperClock::outcomes(vertices) / free + 1;
    if (sweeps > ~Steps{0} / per_sweep)
      fail("this graph needs more than 2^128 steps of the method {}", name(method));
    length.steps = std::max(length.steps, sweeps * per_sweep);
  }
  if (method == Method::kSweep) length.class_sweeps = std::move(class_sweeps);
  return length;
}

void apply_schedule(ChainLayout& layout, Method method, const RunLength& length) {
  if (length.class_sweeps.empty()) return layout.schedule(method);
  if (length.class_sweeps.size() != layout.stubs.classes.size()) fail("the run length is that of another JDM");
  layout.schedule_sweeps(length.class_sweeps);
}

double expected_proposals(const ChainLayout& layout, Steps steps) {
  if (layout.is_empty()) return 0;
  const PaperClock* clock = layout.paper_clock();
  const double proposals = static_cast<double>(steps) * (clock != nullptr ? clock->proposals_per_step() : 1);
  if (proposals > 1e18)
    fail("{} steps make {:.2g} proposals, past the limit of 1e18", to_string(steps), proposals);
  return proposals;
}

std::string describe(const Sampler::Prepared& prepared) {
  const Plan& plan = prepared.plan;
  const Job& job = prepared.job;
  const RunLength& length = plan.run_length;
  const double edges = std::max<double>(job.stubs().edge_count(), 1);
  std::string text =
      fmt::format("space {}, method {}, seed {}; run length: ", name(plan.space), name(plan.method), plan.seed);
  if (job.factor) {
    text += fmt::format("up to {} rounds of trades, and {} swaps within blocks", length.trade_rounds,
                        to_string(length.steps));
  } else {
    text += fmt::format("{} steps, {:.4g} proposals per edge", to_string(length.steps),
                        expected_proposals(*job.chain, length.steps) / edges);
  }
  return text + (length.automatic ? fmt::format(" (for tolerance {})", plan.tolerance) : " (set by hand)");
}

double work_per_sample(const Job& job) {
  constexpr double kWorkPerEdgeMeasured = 8;
  const double edges = job.stubs().edge_count();
  const double sampling =
      job.factor ? job.factor->work() : expected_proposals(*job.chain, job.chain_steps) + edges;
  return sampling + (job.statistics ? kWorkPerEdgeMeasured * edges : 0);
}

Sampler::Prepared prepare(const Input& input, const Options& options, const std::optional<RunLength>& known,
                          Monitor& monitor, const Tuning& tuning, Stepping stepping) {
  Sampler::Prepared prepared{resolve(options), {}, options.execution, input.vertex_count()};
  check_memory(input);
  Plan& plan = prepared.plan;
  Job& job = prepared.job;
  job.seed = plan.seed;
  job.steps_per_launch = options.execution.steps_per_launch;
  if (input.jdm().has_one_realization())
    monitor.note("this JDM has only one realization, so every sample is that graph");
  const Partition partition = Partition::of(input);
  job.vertex_of = partition.vertex_of;
  if (!options.statistics.empty()) {
    const auto& graph = input.graph();
    job.statistics = std::make_shared<StatisticsLayout>(
        partition, graph ? graph->edges() : balanced_realization(input.jdm()).edges(), options.statistics);
  }
  if (plan.method == Method::kFactor) {
    job.factor =
        std::make_shared<FactorLayout>(input.jdm(), balanced_local_edges(input.jdm()), plan.tolerance, tuning);
    plan.run_length = job.factor->run_length();
    return prepared;
  }
  if (plan.method != Method::kSweep || plan.space != Space::kAll || job.steps_per_launch > 0)
    stepping = Stepping::kInPlace;
  const auto layout = std::make_shared<ChainLayout>(input.jdm(), plan.space, tuning, stepping);
  job.chain_start = layout->state_of(layout->stubs.owners_of(chain_start(input, partition, plan.space, monitor)));
  plan.run_length = known ? *known : choose_length(*layout, job.chain_start, plan, options, monitor);
  apply_schedule(*layout, plan.method, plan.run_length);
  expected_proposals(*layout, plan.run_length.steps);
  job.chain_steps = plan.run_length.steps;
  job.chain = layout;
  return prepared;
}

}  // namespace jdmix
