#pragma once

#include <span>
#include <vector>

#include "jdmix/jdm.hpp"
#include "system/indices.hpp"

namespace jdmix {

/// The vertices, class by class. Isolated vertices have no class and no rank.
struct Partition {
  static constexpr u32 kNoClass = ~u32{0};

  explicit Partition(const Graph& graph);
  /// Numbers the vertices by rank.
  explicit Partition(const Jdm& jdm);
  /// It is built once, and lives as long as the input.
  static const Partition& of(const Input& input);

  /// That of the graph that this is the partition of.
  [[nodiscard]] Jdm jdm_of(const Graph& graph) const;
  [[nodiscard]] std::vector<Block> blocks_of(const std::vector<Edge>& edges) const;
  /// True if a table of all pairs of classes is no larger than the edges.
  [[nodiscard]] bool has_few_classes(const std::vector<Edge>& edges) const {
    return classes.size() * classes.size() <= 2 * edges.size();
  }

  [[nodiscard]] Rank rank_of(Vertex vertex) const {
    return Rank{u32{first_rank[class_of[vertex]]} + member_of[vertex]};
  }

  /// The edges in the order of `Jdm::blocks()`, and back.
  [[nodiscard]] std::vector<LocalEdge> local_edges(const std::vector<Edge>& edges) const;
  [[nodiscard]] std::vector<Edge> global_edges(const std::vector<Block>& blocks,
                                               std::span<const LocalEdge> local) const;
  /// The edges, sorted by block, each with its end in the lower class first unless they are directed.
  [[nodiscard]] std::vector<Edge> sorted_by_block(std::vector<Edge> edges) const;

  bool is_directed;
  std::vector<VertexClass> classes;
  std::vector<Rank> first_rank;  ///< By class.
  IdVector<Rank, Vertex> vertex_of;
  std::vector<u32> class_of;      ///< By vertex.
  std::vector<Member> member_of;  ///< By vertex.
};

/// For all that belongs to the balanced space.
void require_undirected(const Jdm& jdm);

bool is_balanced(const Jdm& jdm, std::span<const LocalEdge> realization);

}  // namespace jdmix
