#pragma once

#include "nulls/null_model.hpp"

namespace jdmix {

/// The graphs with the input's degrees. All vertices are one group, and all edges one block. Its stubs are one
/// pool if the graph is undirected, and else two: the tails and the heads, or the left ends and the right ends.
class Degrees final : public NullModel {
 public:
  explicit Degrees(const Input& input) : NullModel(input) {}

  [[nodiscard]] SwapSystem system() const override;
  [[nodiscard]] bool has_one_realization() const override;
  [[nodiscard]] std::vector<LocalEdge> construction() const override;
  [[nodiscard]] bool fits(const Graph& graph) const override;
  [[nodiscard]] std::vector<LocalEdge> local_edges(const std::vector<Edge>& edges) const override;
  [[nodiscard]] std::vector<Edge> global_edges(std::span<const LocalEdge> edges) const override;
};

}  // namespace jdmix
