#pragma once

#include <vector>

#include "jdmix/jdm.hpp"
#include "support/types.hpp"

namespace jdmix {

/// The vertices, class by class. A vertex's *rank* is its place in that order, and its *local index* is its
/// place within its class. Isolated vertices have no class and no rank.
struct Partition {
  static constexpr u32 kNoClass = ~u32{0};

  explicit Partition(const Graph& graph);
  /// Numbers the vertices by rank.
  explicit Partition(const Jdm& jdm);
  static Partition of(const Input& input);

  [[nodiscard]] std::vector<Block> blocks_of(const std::vector<Edge>& edges) const;
  /// True if a table of all pairs of classes is no larger than the edges.
  [[nodiscard]] bool has_few_classes(const std::vector<Edge>& edges) const {
    return classes.size() * classes.size() <= 2 * edges.size();
  }

  /// The edges in the order of `Jdm::blocks()`, each as the local indices of its ends in the classes a and b.
  [[nodiscard]] std::vector<Edge> local_edges(const std::vector<Edge>& edges) const;
  /// The inverse of `local_edges`.
  [[nodiscard]] std::vector<Edge> global_edges(const std::vector<Block>& blocks, std::vector<Edge> local) const;
  /// The edges, sorted by block, each with its end in the lower class first.
  [[nodiscard]] std::vector<Edge> sorted_by_block(std::vector<Edge> edges) const;

  std::vector<VertexClass> classes;
  std::vector<u32> first_rank;    ///< By class.
  std::vector<Vertex> vertex_of;  ///< By rank.
  std::vector<u32> class_of;      ///< By vertex.
  std::vector<u32> local_index;   ///< By vertex.
};

/// True if edges in the form of `Partition::local_edges` are balanced.
bool is_balanced(const Jdm& jdm, const std::vector<Edge>& local_edges);

}  // namespace jdmix
