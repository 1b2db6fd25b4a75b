#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "jdmix/sampler.hpp"

namespace jdmix {

struct DiagnoseOptions {
  std::uint32_t replicas = 0;  ///< 0 for 2,048, or fewer for a large graph on the CPU.
  std::uint32_t draws = 8;     ///< Checkpoints from the run length on, an eighth of it apart.
};

/// One statistic through time.
struct Trace {
  std::string name;
  std::vector<double> values;  ///< An array of shape (replicas, checkpoints).
  std::optional<double> exact_mean;
  /// By checkpoint, across the starts; NaN where all replicas agree, and infinite where only each group does.
  std::vector<double> nested_rhat;
  /// These use the draws. They are missing where the statistic does not vary; the split R-hat and the ESS that
  /// goes with it also need 100 draws.
  std::vector<double> autocorrelation;
  std::optional<double> effective_samples;  ///< From the spread of the replicas' means.
  std::optional<double> split_rhat;
  std::optional<double> split_effective_samples;
};

struct Diagnosis {
  Plan plan;
  std::string device;
  Jdm jdm;
  std::vector<std::string> starts;  ///< The replicas are grouped by start, in this order.
  std::uint32_t replicas = 0;
  std::vector<double> times;   ///< Of the checkpoints, as fractions of the run length.
  std::size_t first_draw = 0;  ///< The checkpoint at time 1, which the verdict is about.
  std::vector<Trace> traces;
  double nested_rhat_limit = 0;
  Counters counters;  ///< Up to time 1.

  bool converged = false;
  std::uint64_t tests = 0;
  std::vector<std::string> failures;  ///< What decided against, the gravest first.
  std::string verdict;
  std::optional<Steps> sufficient_steps;  ///< For a chain: a value of `Options::steps` that would do.
};

/// Runs replicas from structurally different starts, and judges whether the run length that `options` give is
/// enough. A converged run is failed with a probability of about 0.002.
[[nodiscard]] Diagnosis diagnose(const Input& input, const Options& options, const DiagnoseOptions& settings = {},
                                 const Observer& observer = {});

}  // namespace jdmix
