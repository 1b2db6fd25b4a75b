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

/// A length that was set by hand is also held against the margins, since the tests cannot see a bias as small as
/// the tolerance. Sets the length that would do, and appends a failure if the run was shorter.
void test_run_length(const SwapSystem& system, Diagnosis& diagnosis);

/// Sets `converged` and `verdict` from the failures.
void conclude(Diagnosis& diagnosis);

}  // namespace jdmix
