// What every automatic run length has in common.
#pragma once

#include <algorithm>
#include <cmath>

#include "support/types.hpp"

namespace jdmix {

/// How many of its own relaxation times each part of a sampler runs. The second term pays for the start: a sum of
/// so many `terms` can lie about sqrt(terms) standard deviations from its mean.
inline double relaxations_for(double tolerance, u64 terms) {
  return -std::log(tolerance) + std::max(5.0, std::log(static_cast<double>(terms)) / 2);
}

/// The most work that an automatic run length may ask for one sample, in proposals or words traded.
inline double affordable_work(u64 edges) { return std::max(2e10, 1e4 * static_cast<double>(edges)); }

}  // namespace jdmix
