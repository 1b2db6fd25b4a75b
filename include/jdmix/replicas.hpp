#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "jdmix/counters.hpp"
#include "jdmix/jdm.hpp"
#include "jdmix/observer.hpp"
#include "jdmix/options.hpp"

namespace jdmix {

/// Replicas of a chain that stay on their device between calls.
///
/// The method is `swap` unless the options name another chain. Their run length is not used: a `sweep` visits
/// each class that can move in turn, without end. Replica k after T steps is sample k of a `Sampler` with the
/// same seed and `steps = T`. A directed sample is relabelled too; swaps alone do not reach every directed graph.
class Replicas {
 public:
  /// All start from the input graph. A bare JDM, or a graph outside the space, starts from the construction.
  Replicas(const Input& input, const Options& options, std::uint32_t count, const Observer& observer = {});

  /// Starts `copies` replicas from each graph in turn. The graphs must lie in the space, and agree in their JDM
  /// and in the class of every vertex.
  Replicas(const std::vector<Graph>& starts, const Options& options, std::uint32_t copies,
           const Observer& observer = {});

  /// The swap chain of Theorems 12 and 13, which keeps only the degrees: on an almost regular graph if
  /// `first_side` is 0, and else on an almost half-regular bipartite one, one side of which is its first
  /// `first_side` vertices. The space in the options is not used.
  static Replicas of_single_graph(const Graph& graph, std::uint32_t first_side, const Options& options,
                                  std::uint32_t count, const Observer& observer = {});

  Replicas(Replicas&&) noexcept;
  Replicas& operator=(Replicas&&) noexcept;
  ~Replicas();

  /// Advancing by T1 and then by T2 equals advancing by T1 + T2. After a call that was cancelled or failed, the
  /// replicas stand at different times, and every further call throws.
  void advance(Steps steps, const Observer& observer = {});

  [[nodiscard]] std::vector<Edge> edges(std::uint32_t replica) const;
  [[nodiscard]] Counters counters(std::uint32_t replica) const;
  /// Summed over the replicas.
  [[nodiscard]] Counters counters() const;

  [[nodiscard]] std::uint32_t size() const;
  [[nodiscard]] Steps elapsed() const;
  [[nodiscard]] std::uint64_t seed() const;
  [[nodiscard]] std::string device() const;

 private:
  struct State;
  explicit Replicas(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace jdmix
