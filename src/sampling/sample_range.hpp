#pragma once

#include "jdmix/limits.hpp"
#include "jdmix/sampler.hpp"
#include "support/fail.hpp"

namespace jdmix {

/// Throws unless the range is within the limit on sample numbers.
inline void check_samples(SampleRange range) {
  if (range.first > kMaxSamples || range.count > kMaxSamples - range.first)
    fail("sample numbers must stay below 1e15");
}

/// The same for the samples that a user asks of a new run.
inline void check_request(SampleRange range, const Options& options) {
  check_samples(range);
  if (range.count == 0) fail("`-n` must be at least 1");
  if (range.first > 0 && !options.seed)
    fail("`--first` needs `--seed`, since it continues the samples of one seed");
}

}  // namespace jdmix
