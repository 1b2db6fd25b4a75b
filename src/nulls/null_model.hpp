// An input under a null model. A new model is a new description of this kind, not a new sampler.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "jdmix/sampler.hpp"
#include "support/monitor.hpp"
#include "system/swap_system.hpp"

namespace jdmix {

/// All that a sampler needs to know of a null model.
struct CompiledNull {
  SwapSystem system;
  std::vector<LocalEdge> start;
  IdVector<Rank, Vertex> vertex_of;
};

/// It refers to its input. Ranks are those of the input's partition.
class NullModel {
 public:
  virtual ~NullModel() = default;

  [[nodiscard]] virtual SwapSystem system() const = 0;
  [[nodiscard]] virtual bool has_one_realization() const = 0;
  /// A realization that does not depend on the input's graph.
  [[nodiscard]] virtual std::vector<LocalEdge> construction() const = 0;
  /// Whether a graph with the margins of the system meets its constraint too.
  [[nodiscard]] virtual bool admits(std::span<const LocalEdge> /*realization*/) const { return true; }
  /// Whether this graph has the margins of the system.
  [[nodiscard]] virtual bool fits(const Graph& graph) const = 0;

  /// A realization in the terms of the system, and back.
  [[nodiscard]] virtual std::vector<LocalEdge> local_edges(const std::vector<Edge>& edges) const = 0;
  [[nodiscard]] virtual std::vector<Edge> global_edges(std::span<const LocalEdge> edges) const = 0;

  /// The input's graph, unless it has none or that is not admitted.
  [[nodiscard]] std::optional<std::vector<LocalEdge>> observed() const;
  /// A chain starts from `observed()` if there is one. Else it starts from the construction, as `factor` always
  /// does.
  [[nodiscard]] CompiledNull compile(Method method, const Monitor& monitor) const;

 protected:
  explicit NullModel(const Input& input) : input_(input) {}

  const Input& input_;
};

/// Throws `InputError`, with the reason, for a combination whose law jdmix cannot vouch for.
std::unique_ptr<NullModel> null_model_of(const Input& input, Space space, Model model);

/// Such as "directed, model degrees, ". Empty for the JDM of an undirected graph.
std::string null_in_words(GraphKind kind, Model model, bool connected);

}  // namespace jdmix
