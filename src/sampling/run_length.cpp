#include "sampling/run_length.hpp"

#include <algorithm>
#include <cmath>

#include "chain/paper_clock.hpp"
#include "mixing/pure_chains.hpp"
#include "mixing/tolerance.hpp"
#include "support/fail.hpp"

namespace jdmix {
namespace {

constexpr double kMostSteps = 0x1p127;

/// A run in which no pool can have more than its share of the steps, so that the slowest decides.
struct EvenRun {
  double steps = 0;
  double proposals = 0;
  PoolId slowest{};
};

EvenRun even_run(const SwapSystem& system, const Plan& plan) {
  const Margins pools = margins_of(system);
  const auto sweeps = sweeps_needed(system, pools, plan.method, plan.tolerance);
  const IdVector<PoolId, u32> all_stubs = system.stub_counts();
  const auto stubs = 2 * static_cast<double>(system.edge_count());
  const auto paper_outcomes = static_cast<double>(PaperClock::outcomes(system.vertex_count()));
  double free_stubs = 0;
  double paper_pairs = 0;
  for (const PoolId pool : pools.ids()) {
    free_stubs += pools[pool].stubs;
    paper_pairs += pools[pool].stubs > 0 ? std::pow(all_stubs[pool], 2) : 0;
  }
  EvenRun run;
  for (const PoolId pool : pools.ids()) {
    if (sweeps[pool] == 0) continue;
    // The steps in which the pool gets as many proposals of two free stubs as it has such stubs.
    double each = free_stubs;
    if (plan.method == Method::kSwap) each = stubs * all_stubs[pool] / pools[pool].stubs;
    if (plan.method == Method::kPaper) each = paper_outcomes / pools[pool].stubs;
    if (const double steps = std::ceil(sweeps[pool] * each); steps > run.steps) run = {steps, steps, pool};
  }
  if (plan.method == Method::kPaper && run.steps > 0) run.proposals *= paper_pairs / paper_outcomes;
  return run;
}

std::string_view fastest_method(Space space) { return space == Space::kAll ? "sweep" : "factor"; }

void require_affordable(const SwapSystem& system, const Plan& plan, double proposals, PoolId slowest) {
  const double limit = affordable_work(system.edge_count());
  if (proposals <= limit) return;
  if (system.constraint == Constraint::kComponents) {
    fail(
        "few of these graphs are connected, and swaps mix those too slowly: each sample would need {:.2g} "
        "proposals, "
        "and the limit for an automatic run length is {:.2g}. Leave out `--connected`, or set `--steps`",
        proposals, limit);
  }
  fail(
      "under the method {}, the {} vertices of {} mix too slowly: each sample would need {:.2g} proposals, and "
      "the limit for an automatic run length is {:.2g}. Use `--method {}`, or set `--steps`",
      name(plan.method), system.size_of(slowest), system.pool_names[slowest], proposals, limit,
      fastest_method(plan.space));
}

/// A sweep can give each pool its own number.
RunLength length_by_pool(const SwapSystem& system, const Plan& plan) {
  const Margins pools = margins_of(system);
  const auto sweeps = sweeps_needed(system, pools, plan.method, plan.tolerance);
  const auto proposals_of = [&](PoolId pool) { return sweeps[pool] * pools[pool].stubs; };
  double proposals = 0;
  PoolId costliest{};
  for (const PoolId pool : pools.ids()) {
    proposals += proposals_of(pool);
    if (proposals_of(pool) > proposals_of(costliest)) costliest = pool;
  }
  require_affordable(system, plan, proposals, costliest);
  return {.steps = static_cast<Steps>(proposals), .class_sweeps = {sweeps.begin(), sweeps.end()}};
}

}  // namespace

RunLength automatic_length(const SwapSystem& system, const Plan& plan) {
  if (plan.method == Method::kSweep) return length_by_pool(system, plan);
  const EvenRun run = even_run(system, plan);
  require_affordable(system, plan, run.proposals, run.slowest);
  if (run.steps > kMostSteps) fail("this graph needs more than 2^127 steps of the method {}", name(plan.method));
  return {.steps = static_cast<Steps>(run.steps), .class_sweeps = {}};
}

std::optional<Steps> sufficient_steps(const SwapSystem& system, const Plan& plan) {
  const EvenRun run = even_run(system, plan);
  if (run.steps > kMostSteps || run.proposals > kMostProposals) return std::nullopt;
  return static_cast<Steps>(run.steps);
}

std::optional<std::string> shortfall_of(const SwapSystem& system, const Plan& plan) {
  if (plan.run_length.automatic) return std::nullopt;
  const EvenRun run = even_run(system, plan);
  const auto steps = static_cast<double>(plan.run_length.steps);
  if (steps >= run.steps) return std::nullopt;
  return fmt::format("the vertices of {} need {:.0f} steps by their margins, and the run has {:.3g}% of them",
                     system.pool_names[run.slowest], run.steps, 100 * steps / run.steps);
}

}  // namespace jdmix
