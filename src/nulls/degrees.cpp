#include "nulls/degrees.hpp"

#include <algorithm>

#include "model/degree_sequence.hpp"
#include "model/partition.hpp"

namespace jdmix {

SwapSystem Degrees::system() const {
  const Partition& partition = Partition::of(input_);
  const ArcCounts counts = arc_counts_of(input_);
  SwapSystem system;
  if (partition.vertex_of.empty()) return system;
  system.needs_relabelling = input_.kind() == GraphKind::kDirected;
  Group all{static_cast<u32>(partition.vertex_of.size())};
  for (const VertexClass& members : partition.classes) all.alike.push_back(members.size);
  const GroupId group = system.groups.add(all);
  const auto add_pool = [&](const std::vector<u32>& by_vertex) {
    Pool pool{group, false};
    for (const Vertex vertex : partition.vertex_of) pool.degrees.push_back(by_vertex[vertex]);
    system.pool_names.add("any degree");
    return system.pools.add(pool);
  };
  const PoolId first = add_pool(counts.out);
  const PoolId second = input_.kind() == GraphKind::kUndirected ? first : add_pool(counts.in);
  system.blocks.add({first, second, static_cast<u32>(input_.jdm().edge_count())});
  return system;
}

bool Degrees::has_one_realization() const { return jdmix::has_one_realization(arc_counts_of(input_)); }

std::vector<LocalEdge> Degrees::construction() const {
  return local_edges(greedy_edges(arc_counts_of(input_), input_.kind()));
}

bool Degrees::fits(const Graph& graph) const {
  const Partition own(graph);
  const Partition& partition = Partition::of(input_);
  return graph.kind() == input_.kind() && own.classes == partition.classes && own.class_of == partition.class_of;
}

std::vector<LocalEdge> Degrees::local_edges(const std::vector<Edge>& edges) const {
  const Partition& partition = Partition::of(input_);
  std::vector<LocalEdge> local(edges.size());
  std::ranges::transform(edges, local.begin(), [&](Edge edge) {
    return LocalEdge{Member{u32{partition.rank_of(edge.u)}}, Member{u32{partition.rank_of(edge.v)}}};
  });
  return local;
}

std::vector<Edge> Degrees::global_edges(std::span<const LocalEdge> edges) const {
  const Partition& partition = Partition::of(input_);
  std::vector<Edge> global(edges.size());
  std::ranges::transform(edges, global.begin(), [&](LocalEdge edge) {
    return Edge{partition.vertex_of[Rank{u32{edge.u}}], partition.vertex_of[Rank{u32{edge.v}}]};
  });
  return global;
}

}  // namespace jdmix
