#include "sampling/planning.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

#include "jdmix/limits.hpp"
#include "model/construction.hpp"
#include "sampling/devices.hpp"
#include "sampling/run_length.hpp"
#include "support/fail.hpp"
#include "support/machine.hpp"

namespace jdmix {
namespace {

/// Below 2^53, so that every JSON reader keeps it whole.
u64 random_seed() {
  std::random_device source;
  return std::uniform_int_distribution<u64>(0, (u64{1} << 53) - 1)(source);
}

std::optional<RunLength> length_by_hand(const Options& options, u64 edges) {
  std::optional<Steps> steps = options.steps;
  if (const auto per_edge = options.steps_per_edge)
    steps = static_cast<Steps>(std::round(*per_edge * static_cast<double>(edges)));
  if (!steps) return std::nullopt;
  return RunLength{.steps = *steps, .class_sweeps = {}, .automatic = false};
}

/// The automatic `sweep` in `all`, with its trades and its relabelling. Sets the plan's run length.
ChainLayout lay_out_itinerary(const Jdm& jdm, std::span<const Edge> start, Plan& plan, const Preparation& how) {
  const Itinerary itinerary = plan_itinerary(jdm, how.looks_at_start ? start : std::span<const Edge>(),
                                             {plan.tolerance, how.tuning.trade_below});
  ChainLayout layout(jdm, itinerary, how.tuning, how.stepping);
  plan.run_length = {layout.period() + layout.trades.trade_count(), itinerary.class_passes};
  for (const u32 rounds : itinerary.class_trade_rounds)
    plan.run_length.trade_rounds = std::max(plan.run_length.trade_rounds, rounds);
  return layout;
}

/// Swaps alone, for the plan's run length.
ChainLayout lay_out_pure_chain(const Jdm& jdm, const Plan& plan, const Preparation& how) {
  ChainLayout layout(jdm, plan.space, how.tuning, how.stepping);
  const std::vector<u32>& class_sweeps = plan.run_length.class_sweeps;
  if (!class_sweeps.empty() && class_sweeps.size() != jdm.classes().size())
    fail("the run length is that of another JDM");
  class_sweeps.empty() ? layout.schedule(plan.method) : layout.schedule_sweeps(class_sweeps);
  return layout;
}

/// Sets the plan's run length.
ChainLayout lay_out_chain(const Jdm& jdm, std::span<const Edge> start, const Options& options, Plan& plan,
                          Preparation how) {
  const bool sweeps_all = plan.method == Method::kSweep && plan.space == Space::kAll;
  if (!sweeps_all || options.execution.steps_per_launch > 0) how.stepping = Stepping::kInPlace;
  const std::optional<RunLength> given = how.known ? how.known : length_by_hand(options, jdm.edge_count());
  if (!sweeps_all || (given && !given->automatic)) {
    plan.run_length = given ? *given : automatic_length(jdm, plan);
    return lay_out_pure_chain(jdm, plan, how);
  }
  ChainLayout layout = lay_out_itinerary(jdm, start, plan, how);
  if (given && *given != plan.run_length) fail("the run length is that of another input, tolerance or version");
  return layout;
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
    const Steps swaps = length.steps - job.chain->trades.trade_count();
    text += fmt::format("{} steps, {:.4g} proposals per edge", to_string(length.steps),
                        expected_proposals(*job.chain, swaps) / edges);
    if (length.trade_rounds > 0) text += fmt::format(" and up to {} rounds of trades", length.trade_rounds);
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

Sampler::Prepared prepare(const Input& input, const Options& options, const Monitor& monitor,
                          const Preparation& how) {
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
        std::make_shared<FactorLayout>(input.jdm(), balanced_local_edges(input.jdm()), plan.tolerance, how.tuning);
    plan.run_length = job.factor->run_length();
    return prepared;
  }
  const std::vector<Edge> start = chain_start(input, partition, plan.space, monitor);
  const auto layout = std::make_shared<const ChainLayout>(lay_out_chain(input.jdm(), start, options, plan, how));
  job.chain_start = layout->state_of(layout->stubs.owners_of(start));
  expected_proposals(*layout, plan.run_length.steps);
  job.chain_steps = plan.run_length.steps;
  job.chain = layout;
  return prepared;
}

}  // namespace jdmix
