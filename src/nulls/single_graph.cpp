#include "nulls/single_graph.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "support/fail.hpp"

namespace jdmix {

CompiledNull compile_single_graph(const Graph& graph, u32 first_side) {
  const u32 size = graph.vertex_count();
  if (graph.edges().empty() || first_side >= size)
    fail("the swap chain needs a graph with edges, and vertices on each side");
  if (graph.is_directed()) fail("the swap chain of a single graph is that of an undirected one");
  CompiledNull null;
  SwapSystem& system = null.system;
  const std::vector<u32> degrees = graph.degrees();
  for (const std::span side : {std::span(degrees).first(first_side), std::span(degrees).subspan(first_side)}) {
    if (side.empty()) continue;
    system.pools.add({system.groups.add({static_cast<u32>(side.size())}),
                      std::ranges::max(side) - std::ranges::min(side) <= 1});
  }
  if (std::ranges::none_of(system.pools, &Pool::is_even))
    fail("the graph is not almost {}regular", first_side == 0 ? "" : "half-");
  system.blocks.add({PoolId{0}, PoolId{first_side > 0 ? 1U : 0U}, static_cast<u32>(graph.edges().size())});

  for (const Edge& edge : graph.edges()) {
    if (first_side > 0 && (edge.u >= first_side || edge.v < first_side))
      fail("the edge between {} and {} lies within one side", edge.u, edge.v);
    null.start.push_back({Member{edge.u}, Member{edge.v - first_side}});
  }
  null.vertex_of.resize(size);
  std::iota(null.vertex_of.begin(), null.vertex_of.end(), 0);
  return null;
}

}  // namespace jdmix
