#include <algorithm>
#include <cmath>

#include "analysis/moments.hpp"
#include "jdmix/compare.hpp"
#include "support/types.hpp"

namespace jdmix {
namespace {

/// Equal sums of fractions can differ in their last digits, which must not count as a difference.
constexpr double kRounding = 1e-13;

std::vector<double> quantiles_of(std::vector<double> values) {
  std::vector<double> quantiles;
  for (auto unsorted = values.begin(); const double level : kQuantileLevels) {
    const double place = level * static_cast<double>(values.size() - 1);
    const auto below = values.begin() + static_cast<std::ptrdiff_t>(place);
    std::nth_element(unsorted, below, values.end());
    unsorted = below;
    const double above = below + 1 == values.end() ? *below : *std::min_element(below + 1, values.end());
    quantiles.push_back(*below + (place - std::floor(place)) * (above - *below));
  }
  return quantiles;
}

}  // namespace

NullTest test_against_null(std::string name, double observed, std::vector<double> values) {
  NullTest test;
  test.name = std::move(name);
  test.values = std::move(values);
  const std::vector<double>& null = test.values;
  if (!std::isfinite(observed) || null.empty() ||
      !std::ranges::all_of(null, [](double value) { return std::isfinite(value); })) {
    test.reason = "it is not defined on these graphs";
    return test;
  }
  const double mean = mean_of(null);
  test.observed = observed;
  test.mean = mean;
  test.quantiles = quantiles_of(null);
  const double tie = kRounding * std::abs(observed);
  const auto as_low = std::ranges::count_if(null, [&](double value) { return value <= observed + tie; });
  const auto as_high = std::ranges::count_if(null, [&](double value) { return value >= observed - tie; });
  test.p =
      std::min(1.0, 2 * static_cast<double>(1 + std::min(as_low, as_high)) / static_cast<double>(1 + null.size()));

  const auto [least, most] = std::ranges::minmax(null);
  if (null.size() == 1) {
    test.reason = "one sample has no spread";
  } else if (most - least <= kRounding * std::abs(mean)) {
    test.sd = 0;
    test.reason = "it does not vary among the samples";
  } else {
    const double sd = std::sqrt(variance_of(null));
    test.sd = sd;
    test.z = (observed - mean) / sd;
  }
  return test;
}

}  // namespace jdmix
