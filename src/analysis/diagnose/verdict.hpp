#pragma once

#include "analysis/diagnose/recording.hpp"

namespace jdmix {

/// One quantity in every replica, at the run length and at the last checkpoint.
struct Watched {
  std::string name;
  std::vector<double> at_run_length;
  std::vector<double> at_end;
  std::optional<double> exact_mean;
};

/// Tests each quantity across the starts, for drift, and against its exact mean where that is known. Sets the
/// number of tests and the limit of R-hat, and appends the failures.
void test_statistics(const std::vector<Watched>& watched, Diagnosis& diagnosis);

/// No statistic need show a slow class, so a chain's length is also held against the pilot's rates. Sets the
/// length that would do, and appends a failure if the run was shorter.
void test_run_length(const Input& input, const Sampler::Prepared& prepared, Diagnosis& diagnosis,
                     Monitor& monitor);

/// Sets `converged` and `verdict` from the failures.
void conclude(Diagnosis& diagnosis);

std::string describe_class(const Jdm& jdm, usize index);

}  // namespace jdmix
