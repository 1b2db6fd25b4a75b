// Standard diagnostics, as small pure functions. Each gives NaN if the values do not vary at all.
#pragma once

#include <span>
#include <vector>

#include "support/types.hpp"

namespace jdmix {

/// Chains of equal length.
using Chains = std::vector<std::vector<double>>;

/// Margossian and others (2024). Consecutive chains form `groups` groups of equal size, each with one start.
double nested_rhat(const Chains& chains, usize groups);

/// With one draw from each of M chains in K groups, M (R² - 1) follows F(K - 1, K (M - 1)). This is the R that a
/// converged run passes with the probability `alarm_rate`.
double nested_rhat_limit(usize groups, usize chains_per_group, double alarm_rate);

/// Gelman and Rubin's, on the halves of each chain.
double split_rhat(const Chains& chains);

/// For the mean, by Geyer's initial monotone sequence on the halves of each chain. Needs long chains.
double split_effective_samples(const Chains& chains);

/// The variance of a draw, over that of the mean of all, as estimated from the chains' means. Right for short
/// chains.
double effective_samples(const Chains& chains);

/// At the lags 0, 1, ..., about the mean of all chains; a short chain's own mean would hide most of it.
std::vector<double> autocorrelation(const Chains& chains, usize lags);

}  // namespace jdmix
