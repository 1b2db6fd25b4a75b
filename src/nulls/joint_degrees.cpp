#include "nulls/joint_degrees.hpp"

#include "model/construction.hpp"
#include "model/partition.hpp"

namespace jdmix {

SwapSystem swap_system_of(const Jdm& jdm, Space space) {
  SwapSystem system;
  system.constraint = space == Space::kBalanced ? Constraint::kBalance : Constraint::kNone;
  for (const VertexClass& members : jdm.classes()) {
    system.pools.add({system.groups.add({members.size}), true});
    system.pool_names.add("degree " + std::to_string(members.degree) +
                          (jdm.color_names().empty() ? "" : ", colour " + jdm.color_names()[members.color]));
  }
  system.blocks.reserve(jdm.blocks().size());
  for (const Block& block : jdm.blocks()) system.blocks.add({PoolId{block.a}, PoolId{block.b}, block.edges});
  return system;
}

std::optional<std::vector<LocalEdge>> realization_in(const Input& input, Space space) {
  const auto& graph = input.graph();
  if (!graph) return std::nullopt;
  std::vector<LocalEdge> edges = Partition::of(input).local_edges(graph->edges());
  if (space == Space::kBalanced && !is_balanced(input.jdm(), edges)) return std::nullopt;
  return edges;
}

CompiledNull compile_jdm(const Input& input, Space space, Method method, const Monitor& monitor) {
  auto start = method == Method::kFactor ? std::nullopt : realization_in(input, space);
  if (!start && input.graph() && method != Method::kFactor)
    monitor.warn("the input graph is not balanced, so the chain starts from a constructed balanced realization");
  return {swap_system_of(input.jdm(), space), start ? std::move(*start) : balanced_local_edges(input.jdm()),
          Partition::of(input).vertex_of};
}

}  // namespace jdmix
