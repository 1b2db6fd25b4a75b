#include "sampling/run_length.hpp"

#include <algorithm>
#include <cmath>

#include "mixing/pure_chains.hpp"
#include "mixing/tolerance.hpp"
#include "support/fail.hpp"

namespace jdmix {
namespace {

constexpr double kMostProposals = 1e18;
constexpr double kMostSteps = 0x1p127;

/// A run in which no class can have more than its share of the steps, so that the slowest decides.
struct EvenRun {
  double steps = 0;
  double proposals = 0;
  usize slowest = 0;
};

EvenRun even_run(const Jdm& jdm, const Plan& plan) {
  const std::vector<ClassMargins> classes = margins_of(jdm);
  const std::vector<double> sweeps = sweeps_needed(jdm, classes, plan.space, plan.method, plan.tolerance);
  const auto all_stubs_of = [&](usize index) {
    return 1.0 * jdm.classes()[index].size * jdm.classes()[index].degree;
  };
  const auto paper_outcomes = static_cast<double>(PaperClock::outcomes(jdm.vertex_count()));
  double free_stubs = 0;
  double paper_pairs = 0;
  for (usize index = 0; index < classes.size(); ++index) {
    free_stubs += classes[index].stubs;
    paper_pairs += classes[index].stubs > 0 ? std::pow(all_stubs_of(index), 2) : 0;
  }
  EvenRun run;
  for (usize index = 0; index < classes.size(); ++index) {
    if (sweeps[index] == 0) continue;
    // The steps in which the class gets as many proposals of two free stubs as it has such stubs.
    double each = free_stubs;
    if (plan.method == Method::kSwap)
      each = 2.0 * static_cast<double>(jdm.edge_count()) * all_stubs_of(index) / classes[index].stubs;
    if (plan.method == Method::kPaper) each = paper_outcomes / classes[index].stubs;
    if (const double steps = std::ceil(sweeps[index] * each); steps > run.steps) run = {steps, steps, index};
  }
  if (plan.method == Method::kPaper && run.steps > 0) run.proposals *= paper_pairs / paper_outcomes;
  return run;
}

std::string_view fastest_method(Space space) { return space == Space::kAll ? "sweep" : "factor"; }

void require_affordable(const Jdm& jdm, const Plan& plan, double proposals, usize slowest) {
  const double limit = affordable_work(jdm.edge_count());
  if (proposals <= limit) return;
  fail(
      "under the method {}, the {} vertices of {} mix too slowly: each sample would need {:.2g} proposals, and "
      "the "
      "limit for an automatic run length is {:.2g}. Use --method {}, or set --steps",
      name(plan.method), jdm.classes()[slowest].size, describe_class(jdm, slowest), proposals, limit,
      fastest_method(plan.space));
}

/// A sweep can give each class its own number.
RunLength length_by_class(const Jdm& jdm, const Plan& plan) {
  const std::vector<ClassMargins> classes = margins_of(jdm);
  const std::vector<double> sweeps = sweeps_needed(jdm, classes, plan.space, plan.method, plan.tolerance);
  const auto proposals_of = [&](usize index) { return sweeps[index] * classes[index].stubs; };
  double proposals = 0;
  usize costliest = 0;
  for (usize index = 0; index < classes.size(); ++index) {
    proposals += proposals_of(index);
    if (proposals_of(index) > proposals_of(costliest)) costliest = index;
  }
  require_affordable(jdm, plan, proposals, costliest);
  return {.steps = static_cast<Steps>(proposals), .class_sweeps = {sweeps.begin(), sweeps.end()}};
}

}  // namespace

RunLength automatic_length(const Jdm& jdm, const Plan& plan) {
  if (plan.method == Method::kSweep) return length_by_class(jdm, plan);
  const EvenRun run = even_run(jdm, plan);
  require_affordable(jdm, plan, run.proposals, run.slowest);
  if (run.steps > kMostSteps) fail("this graph needs more than 2^127 steps of the method {}", name(plan.method));
  return {.steps = static_cast<Steps>(run.steps), .class_sweeps = {}};
}

std::optional<Steps> sufficient_steps(const Jdm& jdm, const Plan& plan) {
  const EvenRun run = even_run(jdm, plan);
  if (run.steps > kMostSteps || run.proposals > kMostProposals) return std::nullopt;
  return static_cast<Steps>(run.steps);
}

std::optional<std::string> shortfall_of(const Jdm& jdm, const Plan& plan) {
  if (plan.run_length.automatic) return std::nullopt;
  const EvenRun run = even_run(jdm, plan);
  const auto steps = static_cast<double>(plan.run_length.steps);
  if (steps >= run.steps) return std::nullopt;
  return fmt::format("the class of {} needs {:.0f} steps by its margins, and the run has {:.3g}% of them",
                     describe_class(jdm, run.slowest), run.steps, 100 * steps / run.steps);
}

double expected_proposals(const ChainLayout& layout, Steps steps) {
  if (layout.is_empty()) return 0;
  const PaperClock* clock = layout.paper_clock();
  const double proposals = static_cast<double>(steps) * (clock != nullptr ? clock->proposals_per_step() : 1);
  if (proposals > kMostProposals)
    fail("{} steps make {:.2g} proposals, past the limit of 1e18", to_string(steps), proposals);
  return proposals;
}

std::string describe_class(const Jdm& jdm, usize index) {
  const VertexClass& group = jdm.classes()[index];
  return fmt::format("degree {}{}", group.degree,
                     jdm.color_names().empty() ? "" : ", colour " + jdm.color_names()[group.color]);
}

}  // namespace jdmix
