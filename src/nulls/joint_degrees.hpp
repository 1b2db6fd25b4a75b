#pragma once

#include "nulls/null_model.hpp"

namespace jdmix {

/// Each class is a group, and each entry of the matrix a block. A class has one pool, or if the graph is directed
/// one for its tails and one for its heads.
SwapSystem swap_system_of(const Jdm& jdm, Space space);

/// The graphs with the input's JDM.
class JointDegrees final : public NullModel {
 public:
  JointDegrees(const Input& input, Space space) : NullModel(input), space_(space) {}

  [[nodiscard]] SwapSystem system() const override { return swap_system_of(input_.jdm(), space_); }
  [[nodiscard]] bool has_one_realization() const override { return input_.jdm().has_one_realization(); }
  [[nodiscard]] std::vector<LocalEdge> construction() const override;
  [[nodiscard]] bool admits(std::span<const LocalEdge> realization) const override;
  [[nodiscard]] bool fits(const Graph& graph) const override;
  [[nodiscard]] std::vector<LocalEdge> local_edges(const std::vector<Edge>& edges) const override;
  [[nodiscard]] std::vector<Edge> global_edges(std::span<const LocalEdge> edges) const override;

 private:
  Space space_;
};

}  // namespace jdmix
