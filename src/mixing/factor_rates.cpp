#include "mixing/factor_rates.hpp"

#include <algorithm>
#include <cmath>

namespace jdmix {
namespace {

double repeats_to_leave(double share_removed_each_time, double relaxations) {
  return std::ceil(relaxations / -std::log1p(-share_removed_each_time));
}

double trade_gap(double difference) { return std::min(difference / 5, 1.0 / 3); }

}  // namespace

double mean_difference(u32 rows, std::span<const u32> column_sums) {
  double sum = 0;
  for (const u32 ones : column_sums) sum += 1.0 * ones * (rows - ones);
  return sum / rows / (rows - 1);
}

double bit_trade_rounds(double difference, double relaxations) {
  return repeats_to_leave(trade_gap(difference), relaxations);
}

double list_trade_rounds(double difference, u32 length, double relaxations) {
  // The two entries that make a rare difference must also be lined up with each other, hence at least 1 / length.
  return repeats_to_leave(trade_gap(difference) * std::max(difference, 1.0) / length, relaxations);
}

double column_trade_rounds(u32 columns, double relaxations) {
  // At worst two particular columns must meet. This allows twice the time for that.
  return repeats_to_leave(0.5 / ((columns - 1) | 1), relaxations);
}

double left_by_block_sweep(double density_a, double density_b, bool diagonal) {
  // An edge is slowest to leave if it gets only one proposal in a sweep. A diagonal edge gets one at each end.
  return diagonal ? density_a * density_b : std::max(density_a, density_b);
}

double block_sweeps(double left_by_each, double relaxations) {
  return repeats_to_leave(1 - left_by_each, relaxations) + 2;
}

}  // namespace jdmix
