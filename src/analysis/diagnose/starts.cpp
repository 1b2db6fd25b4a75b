#include "analysis/diagnose/starts.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/diagnose/climb.hpp"
#include "sampling/connected.hpp"

namespace jdmix {

std::vector<Start> different_starts(const Input& input, const PreparedJob& diagnosed, Monitor& monitor) {
  const Plan& plan = diagnosed.plan;
  const SwapSystem& system = diagnosed.job.stubs().system;
  const auto null = null_model_of(input, plan.space, plan.model);
  std::vector<Start> starts;
  const auto add = [&](const char* name, std::optional<std::vector<LocalEdge>> edges) {
    if (edges && (system.constraint != Constraint::kComponents || connect(system, *edges, monitor)))
      starts.push_back({name, std::move(*edges)});
  };
  if (!input.has_only_degrees()) add("input", null->observed());
  add("construction", null->construction());
  const ChainLayout layout = ChainLayout::of_method(system, Method::kSwap);
  Start climbed[] = {{"triangle-rich", starts.front().local_edges}, {"triangle-poor", starts.back().local_edges}};
  parallel_for(2, diagnosed.execution.threads, monitor, "making starts",
               [&](u64 index, const std::stop_token& stop) {
                 std::vector<LocalEdge>& edges = climbed[index].local_edges;
                 edges = climb(layout, edges, index == 0 ? 1 : -1, plan.seed, stop);
               });
  std::ranges::move(climbed, std::back_inserter(starts));
  return starts;
}

Start start_from_long_runs(const Input& input, const PreparedJob& diagnosed) {
  constexpr double kTolerance = 1e-12;
  Options options(diagnosed.plan.space);
  options.tolerance = std::clamp(std::pow(diagnosed.plan.tolerance, 2), 1e-30, kTolerance);
  options.model = diagnosed.plan.model;
  options.connected = diagnosed.plan.connected;
  options.seed = diagnosed.plan.seed;
  options.execution = diagnosed.execution;
  options.execution.steps_per_launch = 0;
  return {"long runs", {}, Sampler(input, options)};
}

}  // namespace jdmix
