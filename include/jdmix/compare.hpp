#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "jdmix/cluster.hpp"
#include "jdmix/sampler.hpp"

namespace jdmix {

inline constexpr std::array kQuantileLevels{0.025, 0.25, 0.5, 0.75, 0.975};

/// One statistic of the observed graph, against its values on the samples.
struct NullTest {
  std::string name;
  std::optional<double> observed;
  std::optional<double> mean;
  std::optional<double> sd;
  std::optional<double> z;
  /// Twice the smaller of (1 + samples at least as far out) / (1 + N) on the two sides, and at most 1.
  std::optional<double> p;
  std::vector<double> quantiles;  ///< At `kQuantileLevels`, interpolated as in NumPy.
  std::string reason;             ///< Why something above is missing.
  std::vector<double> values;     ///< Of the samples, in their order.
};

/// NaN stands for a value that is undefined.
[[nodiscard]] NullTest test_against_null(std::string name, double observed, std::vector<double> values);

struct CompareOptions {
  std::uint64_t samples = 0;
  /// Besag and Clifford's method: run the chain backward from the observed graph to a hub, and each sample forward
  /// from there. The p-values are then valid however badly the chain mixes.
  bool hub = false;
  Cluster cluster;
  /// Also receives the edges of every sample that this rank makes, in 32 bits.
  std::function<void(const Batch&)> receive;
};

struct Comparison {
  Plan plan;
  std::string device;
  std::uint64_t samples = 0;
  bool hub = false;
  Jdm jdm;
  std::vector<NullTest> statistics;
  /// Empty unless the run length was set by hand, and is shorter than the margins ask.
  std::string warning{};
};

/// Without `options.statistics` it takes all but `four_cycles` and `overlap`.
[[nodiscard]] Comparison compare(const Input& input, const Options& options, const CompareOptions& settings,
                                 const Observer& observer = {});

}  // namespace jdmix
