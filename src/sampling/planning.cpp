#include "sampling/planning.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

#include "model/partition.hpp"
#include "sampling/connected.hpp"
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

/// The automatic `sweep` without a constraint, with its trades and its relabelling. Sets the plan's run length.
ChainLayout lay_out_itinerary(CompiledNull& null, Plan& plan, const Preparation& how) {
  const Itinerary itinerary =
      plan_itinerary(null.system, how.looks_at_start ? null.start : std::span<const LocalEdge>(),
                     {plan.tolerance, how.tuning.trade_below});
  ChainLayout layout = ChainLayout::of_itinerary(std::move(null.system), itinerary, how.tuning, how.stepping);
  plan.run_length = {layout.schedule.step_count(), itinerary.pool_passes};
  for (const u32 rounds : itinerary.pool_trade_rounds)
    plan.run_length.trade_rounds = std::max(plan.run_length.trade_rounds, rounds);
  return layout;
}

/// Swaps alone, for the plan's run length.
ChainLayout lay_out_pure_chain(SwapSystem system, const Plan& plan, const Preparation& how) {
  const std::vector<u32>& sweeps = plan.run_length.class_sweeps;
  if (!sweeps.empty() && sweeps.size() != system.pools.size()) fail("the run length is that of another JDM");
  ChainLayout layout = ChainLayout::of_method(std::move(system), plan.method, how.tuning, how.stepping);
  if (!sweeps.empty()) layout.schedule = Schedule::of_spread_sweeps(layout.stubs, {sweeps.begin(), sweeps.end()});
  return layout;
}

/// Sets the plan's run length.
ChainLayout lay_out_chain(CompiledNull& null, const Options& options, Plan& plan, Preparation how) {
  if (options.execution.steps_per_launch > 0) how.stepping = Stepping::kInPlace;
  const std::optional<RunLength> given = how.known ? how.known : length_by_hand(options, null.start.size());
  const bool may_trade = plan.method == Method::kSweep && null.system.constraint == Constraint::kNone;
  if (!may_trade || (given && !given->automatic)) {
    plan.run_length = given ? *given : automatic_length(null.system, plan);
    return lay_out_pure_chain(std::move(null.system), plan, how);
  }
  ChainLayout layout = lay_out_itinerary(null, plan, how);
  if (given && *given != plan.run_length) fail("the run length is that of another input, tolerance or version");
  return layout;
}

ChainRun chain_run(CompiledNull& null, const Options& options, Plan& plan, const Preparation& how) {
  const auto layout = std::make_shared<const ChainLayout>(lay_out_chain(null, options, plan, how));
  ChainRun run{layout, layout->state_of(null.start), plan.run_length.steps, options.execution.steps_per_launch};
  std::ignore = run.proposals_in(run.steps);
  return run;
}

FactorRun factor_run(CompiledNull& null, Plan& plan, const Preparation& how) {
  FactorRun run{std::make_shared<FactorLayout>(std::move(null.system), null.start, plan.tolerance, how.tuning)};
  plan.run_length = run.layout->run_length();
  return run;
}

}  // namespace

void check_memory(const Input& input) {
  constexpr u64 kLeastBytesPerEdge = 40;
  constexpr u64 kLeastBytesPerVertex = 24;
  const u64 edges = input.jdm().edge_count();
  require_memory(kLeastBytesPerEdge * edges + kLeastBytesPerVertex * input.vertex_count(),
                 fmt::format("sampling graphs of {} vertices and {} edges", input.vertex_count(), edges));
}

Plan resolve(const Options& options, GraphKind kind) {
  Plan plan{options.space, Method::kSweep, options.tolerance, options.seed ? *options.seed : random_seed(), {},
            kind,          options.model,  options.connected};
  const bool has_launches = options.execution.steps_per_launch > 0;
  const Method fastest =
      options.space == Space::kBalanced && !options.connected ? Method::kFactor : Method::kSweep;
  plan.method = options.method.value_or(has_launches ? Method::kSwap : fastest);
  if (plan.method == Method::kPaper && (kind == GraphKind::kDirected || plan.model != Model::kJdm))
    fail("the method paper is defined for the JDM of an undirected graph only; use `--method swap` or sweep");
  if (std::isnan(options.tolerance) || options.tolerance < 1e-30 || options.tolerance >= 1) {
    fail("`--tolerance` must be below 1 and at least 1e-30, not {}", options.tolerance);
  }
  if (options.steps && options.steps_per_edge) fail("give `--steps` or `--steps-per-edge`, not both");
  if (const auto per_edge = options.steps_per_edge;
      per_edge && (std::isnan(*per_edge) || *per_edge < 0 || *per_edge > 1e27)) {
    fail("`--steps-per-edge` must lie between 0 and 1e27, not {}", *per_edge);
  }
  if (plan.method == Method::kFactor) {
    if (options.space == Space::kAll)
      fail("the method factor samples the balanced space only; use `--method sweep`");
    if (options.connected) fail("the method factor makes no connected samples; use `--method sweep`");
    if (has_launches)
      fail("`--steps-per-launch` is for chains, and factor is none; use `--method swap`, sweep or paper");
    if (options.steps || options.steps_per_edge) {
      fail(
          "the method factor has no steps to set; use `--tolerance`, or a chain: `--method swap`, sweep or paper");
    }
  }
  check_execution(options.execution);
  return plan;
}

std::string describe(const PreparedJob& prepared) {
  const Plan& plan = prepared.plan;
  return fmt::format("{}space {}, method {}, seed {}; run length: {} ({})",
                     null_in_words(plan.kind, plan.model, plan.connected), name(plan.space), name(plan.method),
                     plan.seed, prepared.job.length_in_words(),
                     plan.run_length.automatic ? fmt::format("for tolerance {}", plan.tolerance) : "set by hand");
}

PreparedJob prepare(CompiledNull null, Plan plan, const Options& options, const Preparation& how) {
  const auto vertex_count = static_cast<u32>(null.vertex_of.size());
  Job job{.run = {},
          .statistics = {},
          .seed = plan.seed,
          .vertex_of = std::move(null.vertex_of),
          .puts_lower_end_first = plan.kind == GraphKind::kBipartite};
  if (plan.method == Method::kFactor) {
    job.run = factor_run(null, plan, how);
  } else {
    job.run = chain_run(null, options, plan, how);
  }
  return {std::move(plan), std::move(job), options.execution, vertex_count};
}

PreparedJob prepare(const Input& input, const Options& options, const Monitor& monitor, const Preparation& how) {
  const auto null = null_model_of(input, options.space, options.model);
  const Plan plan = resolve(options, input.kind());
  check_memory(input);
  if (plan.connected) require_connectable(input);
  if (null->has_one_realization())
    monitor.warn(fmt::format("{} only one realization, so every sample is that graph",
                             plan.model == Model::kJdm ? "this JDM has" : "these degrees have"));
  std::shared_ptr<const StatisticsLayout> statistics;
  if (!options.statistics.empty()) {
    const auto& graph = input.graph();
    statistics = std::make_shared<StatisticsLayout>(
        Partition::of(input), plan, graph ? graph->edges() : null->global_edges(null->construction()),
        options.statistics);
  }
  CompiledNull compiled = null->compile(plan.method, monitor);
  PreparedJob prepared = plan.connected ? prepare_connected(std::move(compiled), plan, options, how, monitor)
                                        : prepare(std::move(compiled), plan, options, how);
  prepared.job.statistics = std::move(statistics);
  prepared.vertex_count = input.vertex_count();
  return prepared;
}

}  // namespace jdmix
