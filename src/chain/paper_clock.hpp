#pragma once

#include <vector>

#include "jdmix/options.hpp"
#include "support/types.hpp"

namespace jdmix {

/// The most that one replica can make.
inline constexpr double kMostProposals = 1e18;

/// Counts the steps of Definition 2 that are not idle, without visiting the others.
///
/// Time is cut into windows that hold about 32 proposals. A window's count is binomial, and its proposals fall
/// on a uniform subset of its steps, which is drawn only if a run stops inside it. All of this depends on the
/// window's number alone, so a run can stop and go on anywhere. It runs on the host for every device.
class PaperClock {
 public:
  /// Remembers the whole windows that one replica has passed.
  struct Cursor {
    u64 window = 0;
    u64 proposals = 0;
  };

  /// A step proposes each of `pairs` pairs of stubs with probability 1 / outcomes(vertices).
  PaperClock(u64 pairs, u64 vertices);

  /// 2 n (n - 1) (n - 2) (n - 3): a coin, and four distinct vertices in order.
  static Steps outcomes(u64 vertices);

  [[nodiscard]] double proposals_per_step() const { return probability_; }

  /// The proposals among the first `steps` steps, which must not lie before the cursor.
  u64 proposals_by(Steps steps, u64 seed, u64 replica, Cursor& cursor) const;

 private:
  double probability_;
  Steps window_steps_;
  std::vector<u64> cumulative_;  ///< The law of a window's count, in units of 2^-63.
};

}  // namespace jdmix
