#include "chain/paper_clock.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "moves/random.hpp"

namespace jdmix {
namespace {

constexpr u64 kMeanPerWindow = 32;
constexpr usize kMostPerWindow = 128;  // The chance of more is far below 2^-63.

Steps uniform_below(Steps range, Generator& generator) {
  Steps mask = range - 1;
  for (int shift = 1; shift < 128; shift *= 2) mask |= mask >> shift;
  for (;;) {
    Steps value = 0;
    for (Steps left = mask; left != 0; left >>= 32) value = value << 32 | generator.next();
    if ((value & mask) < range) return value & mask;
  }
}

}  // namespace

Steps PaperClock::outcomes(u64 vertices) {
  return vertices < 4 ? 0 : Steps{2} * vertices * (vertices - 1) * (vertices - 2) * (vertices - 3);
}

PaperClock::PaperClock(u64 pairs, u64 vertices)
    : probability_(static_cast<double>(pairs) / static_cast<double>(outcomes(vertices))),
      window_steps_(outcomes(vertices) / pairs * kMeanPerWindow) {
  // Ratios of neighbouring terms, outward from the mean, need no logarithm and so round alike everywhere.
  const auto steps = static_cast<double>(window_steps_);
  const auto active = static_cast<double>(pairs);
  const auto idle = static_cast<double>(outcomes(vertices) - pairs);
  std::vector<double> weight(static_cast<usize>(std::min<Steps>(window_steps_, kMostPerWindow)) + 1);
  const auto mean = static_cast<usize>(steps * probability_);
  weight[mean] = 1;
  for (usize k = mean + 1; k < weight.size(); ++k) {
    weight[k] = weight[k - 1] * (steps - static_cast<double>(k - 1)) / static_cast<double>(k) * active / idle;
  }
  for (usize k = mean; k > 0; --k) {
    weight[k - 1] = weight[k] * static_cast<double>(k) / (steps - static_cast<double>(k - 1)) * idle / active;
  }
  std::partial_sum(weight.begin(), weight.end(), weight.begin());
  for (const double sum : weight) cumulative_.push_back(static_cast<u64>(sum / weight.back() * 0x1p63));
}

u64 PaperClock::proposals_by(Steps steps, u64 seed, u64 replica, Cursor& cursor) const {
  const RandomStream stream{seed, replica, Purpose::kPaperClock};
  const auto count_in = [&](u64 window) {
    const RandomBlock block = stream.block(2 * window);
    const u64 fraction = (u64{block.word[0]} << 32 | block.word[1]) >> 1;
    return static_cast<usize>(std::ranges::upper_bound(cumulative_, fraction) - cumulative_.begin());
  };
  for (const Steps whole = steps / window_steps_; cursor.window < whole; ++cursor.window) {
    cursor.proposals += count_in(cursor.window);
  }
  const Steps inside = steps % window_steps_;
  if (inside == 0) return cursor.proposals;

  // Floyd's algorithm for a uniform subset.
  const usize count = count_in(cursor.window);
  Generator generator(stream.block(2 * cursor.window + 1));
  std::array<Steps, kMostPerWindow> chosen;
  u64 passed = 0;
  for (usize known = 0; known < count; ++known) {
    const Steps newest = window_steps_ - count + known;
    const Steps step = uniform_below(newest + 1, generator);
    chosen[known] = std::count(chosen.begin(), chosen.begin() + known, step) > 0 ? newest : step;
    passed += chosen[known] < inside ? 1 : 0;
  }
  return cursor.proposals + passed;
}

}  // namespace jdmix
