#include "analysis/diagnose/verdict.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <map>

#include "analysis/diagnose/convergence.hpp"
#include "analysis/moments.hpp"
#include "sampling/run_length.hpp"
#include "support/fail.hpp"
#include "support/wording.hpp"

namespace jdmix {
namespace {

constexpr double kAlarmRate = 0.002;

bool varies(const Watched& quantity) {
  return variance_of(quantity.at_run_length) + variance_of(quantity.at_end) > 0 || quantity.exact_mean;
}

}  // namespace

void test_statistics(const std::vector<Watched>& watched, Diagnosis& diagnosis) {
  for (const Watched& quantity : watched) diagnosis.tests += varies(quantity) ? (quantity.exact_mean ? 3 : 2) : 0;
  const double alarm_rate = kAlarmRate / static_cast<double>(std::max<u64>(diagnosis.tests, 1));
  const usize groups = diagnosis.starts.size();
  const double replicas = diagnosis.replicas;
  // A bias within the tolerance is no failure, however many replicas can see it.
  const double allowed = 2 * diagnosis.plan.tolerance;
  diagnosis.nested_rhat_limit =
      std::max(nested_rhat_limit(groups, diagnosis.replicas / groups, alarm_rate), std::hypot(1, allowed));
  const double t_limit = std::max(quantile(complement(boost::math::students_t(replicas - 1), alarm_rate / 2)),
                                  allowed * std::sqrt(replicas));

  std::multimap<double, std::string, std::greater<>> failures;  // By how far each is past its limit.
  for (const Watched& quantity : watched) {
    if (!varies(quantity)) continue;
    Chains chains;
    std::vector<double> changes;
    for (usize replica = 0; replica < quantity.at_end.size(); ++replica) {
      chains.push_back({quantity.at_run_length[replica]});
      changes.push_back(quantity.at_end[replica] - quantity.at_run_length[replica]);
    }
    if (const double rhat = nested_rhat(chains, groups); rhat > diagnosis.nested_rhat_limit) {
      failures.emplace(std::sqrt((rhat * rhat - 1) / (std::pow(diagnosis.nested_rhat_limit, 2) - 1)),
                       fmt::format("{} still depends on the start (nested R-hat {:.3f}, limit {:.3f})",
                                   quantity.name, rhat, diagnosis.nested_rhat_limit));
    }
    if (const double t = std::abs(mean_of(changes)) / std::sqrt(variance_of(changes) / replicas); t > t_limit) {
      failures.emplace(t / t_limit,
                       fmt::format("{} drifts after the run length ({:.1f} standard errors, limit {:.1f})",
                                   quantity.name, t, t_limit));
    }
    if (!quantity.exact_mean.has_value()) continue;
    const double exact_mean = quantity.exact_mean.value_or(0);
    const double mean = mean_of(quantity.at_run_length);
    const double miss = std::abs(mean - exact_mean);
    // A count that is rarely moved may show no spread in a sample, but cannot have less than its mean's miss.
    if (const double t =
            miss / std::sqrt(std::max(variance_of(quantity.at_run_length), std::min(miss, 0.25)) / replicas);
        t > t_limit) {
      failures.emplace(
          t / t_limit,
          fmt::format("{} is {:.6g}, and its exact mean is {:.6g} ({:.1f} standard errors, limit {:.1f})",
                      quantity.name, mean, exact_mean, t, t_limit));
    }
  }
  for (const auto& [excess, text] : failures) diagnosis.failures.push_back(text);
}

void test_run_length(const SwapSystem& system, Diagnosis& diagnosis) {
  const Plan& plan = diagnosis.plan;
  if (plan.method == Method::kFactor) return;
  diagnosis.sufficient_steps = sufficient_steps(system, plan);
  if (const auto shortfall = shortfall_of(system, plan)) {
    diagnosis.failures.push_back(*shortfall);
  } else if (!diagnosis.failures.empty() && diagnosis.sufficient_steps) {
    diagnosis.sufficient_steps = 4 * std::max(*diagnosis.sufficient_steps, plan.run_length.steps);
  }
}

void conclude(Diagnosis& diagnosis) {
  diagnosis.converged = diagnosis.failures.empty();
  if (diagnosis.converged) {
    diagnosis.verdict = fmt::format("converged: none of {} tests failed", diagnosis.tests);
    return;
  }
  diagnosis.verdict = "not converged: " + diagnosis.failures.front();
  if (diagnosis.plan.run_length.automatic) {
    diagnosis.verdict += worded(". Use `--tolerance {:.0e}`, and diagnose again",
                                std::clamp(diagnosis.plan.tolerance / 1000, 1e-30, 1e-3));
  } else if (const auto steps = diagnosis.sufficient_steps) {
    diagnosis.verdict +=
        worded(". Use `--steps {}`, which is {:.4g} per edge, or leave the length to jdmix", to_string(*steps),
               static_cast<double>(*steps) / static_cast<double>(diagnosis.jdm.edge_count()));
  }
}

}  // namespace jdmix
