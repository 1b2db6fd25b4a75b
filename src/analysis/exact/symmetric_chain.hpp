// Exact answers for a Markov chain with a symmetric transition matrix, whose stationary law is uniform.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "jdmix/options.hpp"
#include "support/monitor.hpp"

namespace jdmix {

/// The entries off the diagonal, row by row.
struct SymmetricChain {
  std::vector<int> row_begin{0};
  std::vector<int> targets;
  std::vector<double> probabilities;

  [[nodiscard]] u32 size() const { return static_cast<u32>(row_begin.size() - 1); }
  void add(u32 target, double probability) {
    targets.push_back(static_cast<int>(target));
    probabilities.push_back(probability);
  }
  void end_row() { row_begin.push_back(static_cast<int>(targets.size())); }
};

/// 1 / (1 - λ2) of a connected chain; none if it has one state.
std::optional<double> relaxation_time(const SymmetricChain& chain, Monitor& monitor);

/// The law after each number of steps from state 0, minus the uniform law.
std::vector<std::vector<double>> deviations_after(const SymmetricChain& chain, std::span<const Steps> steps,
                                                  Monitor& monitor);

/// Tries every subset of the states.
double conductance(const SymmetricChain& chain);

}  // namespace jdmix
