#include "sampling/single_graph.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "support/fail.hpp"

namespace jdmix {
namespace {

bool is_almost_constant(std::span<const u32> degrees) {
  return degrees.empty() || std::ranges::max(degrees) - std::ranges::min(degrees) <= 1;
}

}  // namespace

Sampler::Prepared prepare_single_graph(const Graph& graph, u32 first_side, const Options& options) {
  const u32 size = graph.vertex_count();
  if (graph.edges().empty() || first_side >= size)
    fail("the swap chain needs a graph with edges, and vertices on each side");
  const std::vector<u32> degrees = graph.degrees();
  const std::span second_degrees = std::span(degrees).subspan(first_side);
  if (!is_almost_constant(second_degrees) &&
      (first_side == 0 || !is_almost_constant(std::span(degrees).first(first_side)))) {
    fail("the graph is not almost {}regular", first_side == 0 ? "" : "half-");
  }
  std::vector<Edge> edges = graph.edges();
  for (Edge& edge : edges) {
    if (first_side > 0 && (edge.u >= first_side || edge.v < first_side))
      fail("the edge between {} and {} lies within one side", edge.u, edge.v);
    edge.v -= first_side;
  }

  Options chain = options;
  chain.method = options.method.value_or(Method::kSwap);
  if (chain.method != Method::kSwap && chain.method != Method::kSweep)
    fail("a single graph takes the method swap or sweep");
  Sampler::Prepared prepared{resolve(chain), {}, options.execution, size};
  std::vector<VertexClass> sides{{0, 0, size - first_side}};
  if (first_side > 0) sides.insert(sides.begin(), {0, 0, first_side});
  const Block block{0, first_side > 0 ? 1U : 0U, static_cast<u32>(edges.size())};
  const auto layout = std::make_shared<ChainLayout>(StubLayout(sides, {block}, {}), std::array{EdgeSetNeed::kAny},
                                                    Space::kAll, Tuning{});
  layout->schedule(prepared.plan.method);
  Job& job = prepared.job;
  job.chain = layout;
  job.chain_start = layout->state_of(layout->stubs.owners_of(edges));
  job.steps_per_launch = options.execution.steps_per_launch;
  job.seed = prepared.plan.seed;
  job.vertex_of.resize(size);
  std::iota(job.vertex_of.begin(), job.vertex_of.end(), 0);
  return prepared;
}

}  // namespace jdmix
