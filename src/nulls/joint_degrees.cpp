#include "nulls/joint_degrees.hpp"

#include "model/construction.hpp"
#include "model/partition.hpp"

namespace jdmix {

SwapSystem swap_system_of(const Jdm& jdm, Space space) {
  SwapSystem system;
  system.constraint = space == Space::kBalanced ? Constraint::kBalance : Constraint::kNone;
  system.needs_relabelling = jdm.is_directed();
  std::vector<PoolId> tails(jdm.classes().size());
  std::vector<PoolId> heads(tails.size());
  for (u32 index = 0; index < tails.size(); ++index) {
    const VertexClass& members = jdm.classes()[index];
    const GroupId group = system.groups.add({members.size});
    const auto add_pool = [&] {
      system.pool_names.add(jdm.describe_class(index));
      return system.pools.add({group, true});
    };
    if (members.out_degree > 0) tails[index] = add_pool();
    if (members.out_degree < members.degree) heads[index] = add_pool();
    if (!jdm.is_directed()) tails[index] = heads[index];
  }
  system.blocks.reserve(jdm.blocks().size());
  for (const Block& block : jdm.blocks()) system.blocks.add({tails[block.a], heads[block.b], block.edges});
  return system;
}

std::vector<LocalEdge> JointDegrees::construction() const { return balanced_local_edges(input_.jdm()); }

bool JointDegrees::admits(std::span<const LocalEdge> realization) const {
  return space_ == Space::kAll || is_balanced(input_.jdm(), realization);
}

bool JointDegrees::fits(const Graph& graph) const {
  const Partition own(graph);
  return own.class_of == Partition::of(input_).class_of && own.jdm_of(graph) == input_.jdm();
}

std::vector<LocalEdge> JointDegrees::local_edges(const std::vector<Edge>& edges) const {
  return Partition::of(input_).local_edges(edges);
}

std::vector<Edge> JointDegrees::global_edges(std::span<const LocalEdge> edges) const {
  return Partition::of(input_).global_edges(input_.jdm().blocks(), edges);
}

}  // namespace jdmix
