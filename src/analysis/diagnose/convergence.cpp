#include "analysis/diagnose/convergence.hpp"

#include <algorithm>
#include <boost/math/distributions/fisher_f.hpp>
#include <cmath>

#include "analysis/moments.hpp"

namespace jdmix {
namespace {

std::vector<double> each_of(std::span<const std::vector<double>> chains,
                            double (*moment)(std::span<const double>)) {
  std::vector<double> values;
  for (const std::vector<double>& chain : chains) values.push_back(moment(chain));
  return values;
}

Chains halves_of(const Chains& chains) {
  Chains halves;
  for (const std::vector<double>& chain : chains) {
    const auto half = std::ssize(chain) / 2;
    halves.emplace_back(chain.begin(), chain.begin() + half);
    halves.emplace_back(chain.end() - half, chain.end());
  }
  return halves;
}

/// The mean over the chains of the sum of products at a lag, each chain about its entry of `centres`.
double lagged_sum(const Chains& chains, std::span<const double> centres, usize lag) {
  double sum = 0;
  for (usize index = 0; index < chains.size(); ++index) {
    const std::vector<double>& chain = chains[index];
    for (usize draw = lag; draw < chain.size(); ++draw)
      sum += (chain[draw] - centres[index]) * (chain[draw - lag] - centres[index]);
  }
  return sum / static_cast<double>(chains.size());
}

}  // namespace

double nested_rhat(const Chains& chains, usize groups) {
  const usize each = chains.size() / groups;
  std::vector<double> group_means;
  std::vector<double> within;
  for (usize group = 0; group < groups; ++group) {
    const auto members = std::span(chains).subspan(group * each, each);
    const std::vector<double> means = each_of(members, mean_of);
    group_means.push_back(mean_of(means));
    within.push_back(variance_of(means) + mean_of(each_of(members, variance_of)));
  }
  return std::sqrt(1 + variance_of(group_means) / mean_of(within));
}

double nested_rhat_limit(usize groups, usize chains_per_group, double alarm_rate) {
  const boost::math::fisher_f law(static_cast<double>(groups - 1),
                                  static_cast<double>(groups * (chains_per_group - 1)));
  return std::sqrt(1 + quantile(complement(law, alarm_rate)) / static_cast<double>(chains_per_group));
}

double split_rhat(const Chains& chains) {
  const Chains halves = halves_of(chains);
  const auto draws = static_cast<double>(halves.front().size());
  return std::sqrt((draws - 1) / draws +
                   variance_of(each_of(halves, mean_of)) / mean_of(each_of(halves, variance_of)));
}

double split_effective_samples(const Chains& chains) {
  const Chains halves = halves_of(chains);
  const usize length = halves.front().size();
  const auto draws = static_cast<double>(length);
  const std::vector<double> means = each_of(halves, mean_of);
  const double within = mean_of(each_of(halves, variance_of));
  const double pooled = within * (draws - 1) / draws + variance_of(means);
  const auto correlation = [&](usize lag) {
    return lag == 0 ? 1 : 1 - (within - lagged_sum(halves, means, lag) / draws) / pooled;
  };

  double time = -1;
  double pair = 1 + correlation(1);
  double least_pair = pair;
  usize lag = 0;
  for (; lag + 4 < length && pair > 0; lag += 2) {
    least_pair = std::min(least_pair, pair);
    time += 2 * least_pair;
    pair = correlation(lag + 2) + correlation(lag + 3);
  }
  time += pair >= 0 ? correlation(lag) : std::max(correlation(lag), 0.0);
  const double total = draws * static_cast<double>(halves.size());
  return total / std::max(time, 1 / std::log10(total));
}

double effective_samples(const Chains& chains) {
  const std::vector<double> means = each_of(chains, mean_of);
  const std::vector<double> centres(chains.size(), mean_of(means));
  const double variance = lagged_sum(chains, centres, 0) / static_cast<double>(chains.front().size());
  return static_cast<double>(chains.size()) * variance / variance_of(means);
}

std::vector<double> autocorrelation(const Chains& chains, usize lags) {
  const std::vector<double> centres(chains.size(), mean_of(each_of(chains, mean_of)));
  const usize draws = chains.front().size();
  const auto covariance = [&](usize lag) {
    return lagged_sum(chains, centres, lag) / static_cast<double>(draws - lag);
  };
  std::vector<double> values;
  for (usize lag = 0; lag < std::min(lags, draws); ++lag) values.push_back(covariance(lag) / covariance(0));
  return values;
}

}  // namespace jdmix
