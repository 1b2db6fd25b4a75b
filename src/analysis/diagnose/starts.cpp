#include "analysis/diagnose/starts.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/diagnose/climb.hpp"
#include "model/construction.hpp"
#include "nulls/joint_degrees.hpp"

namespace jdmix {

std::vector<Start> different_starts(const Input& input, Space space, u64 seed, u32 threads, Monitor& monitor) {
  std::vector<Start> starts;
  if (auto edges = realization_in(input, space)) starts.push_back({"input", std::move(*edges)});
  starts.push_back({"construction", balanced_local_edges(input.jdm())});
  const ChainLayout layout = ChainLayout::of_method(swap_system_of(input.jdm(), space), Method::kSwap);
  Start climbed[] = {{"triangle-rich", starts.front().local_edges}, {"triangle-poor", starts.back().local_edges}};
  parallel_for(2, threads, monitor, "making starts", [&](u64 index, const std::stop_token& stop) {
    std::vector<LocalEdge>& edges = climbed[index].local_edges;
    edges = climb(layout, edges, index == 0 ? 1 : -1, seed, stop);
  });
  std::ranges::move(climbed, std::back_inserter(starts));
  return starts;
}

Start start_from_long_runs(const Input& input, const PreparedJob& diagnosed) {
  constexpr double kTolerance = 1e-12;
  Options options(diagnosed.plan.space);
  options.tolerance = std::clamp(std::pow(diagnosed.plan.tolerance, 2), 1e-30, kTolerance);
  options.seed = diagnosed.plan.seed;
  options.execution = diagnosed.execution;
  options.execution.steps_per_launch = 0;
  return {"long runs", {}, Sampler(input, options)};
}

}  // namespace jdmix
