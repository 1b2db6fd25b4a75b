#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/moments.hpp"
#include "io/counters_json.hpp"
#include "io/reports/page.hpp"

namespace jdmix {
namespace {

constexpr usize kMostFailuresShown = 8;

std::string setting_of(const Diagnosis& diagnosis) {
  return fmt::format("{} replicas from {} starts ({}); {}", diagnosis.replicas, diagnosis.starts.size(),
                     fmt::join(diagnosis.starts, ", "), plan_text(diagnosis.plan));
}

/// The values of one start's replicas at a checkpoint, or those of all.
std::vector<double> values_at(const Diagnosis& diagnosis, const Trace& trace, usize checkpoint,
                              std::optional<usize> group = {}) {
  const usize count = diagnosis.replicas / (group ? diagnosis.starts.size() : 1);
  std::vector<double> values;
  for (usize index = 0; index < count; ++index)
    values.push_back(trace.values[(group.value_or(0) * count + index) * diagnosis.times.size() + checkpoint]);
  return values;
}

std::vector<std::string> details_of(const Diagnosis& diagnosis) {
  std::vector<std::string> lines;
  if (diagnosis.plan.method != Method::kFactor) lines.push_back(to_text(diagnosis.counters));
  for (usize index = 0; index < std::min(diagnosis.failures.size(), kMostFailuresShown); ++index)
    lines.push_back("failed: " + diagnosis.failures[index]);
  if (diagnosis.failures.size() > kMostFailuresShown)
    lines.push_back(fmt::format("and {} more failures", diagnosis.failures.size() - kMostFailuresShown));
  return lines;
}

Plot trace_plot(const Diagnosis& diagnosis, const Trace& trace) {
  Plot plot(trace.name, {"time, in run lengths"}, {"mean ± standard deviation"});
  for (u32 group = 0; group < diagnosis.starts.size(); ++group) {
    std::vector<Point> means, band;
    for (usize checkpoint = 0; checkpoint < diagnosis.times.size(); ++checkpoint) {
      const std::vector<double> values = values_at(diagnosis, trace, checkpoint, group);
      const Point mean{diagnosis.times[checkpoint], mean_of(values)};
      const double sd = std::sqrt(variance_of(values));
      band.insert(band.begin() + std::ssize(means), {{mean.x, mean.y - sd}, {mean.x, mean.y + sd}});
      means.push_back(mean);
    }
    plot.area(band, group);
    plot.line(means, group, diagnosis.starts[group]);
  }
  if (trace.exact_mean) plot.horizontal_rule(*trace.exact_mean, "exact mean");
  return plot;
}

Plot rhat_plot(const Diagnosis& diagnosis) {
  constexpr double kFloor = 1e-5;
  Plot plot("nested R-hat across the starts", {"time, in run lengths"}, {"R-hat − 1", true});
  for (u32 series = 0; const Trace& trace : diagnosis.traces) {
    std::vector<Point> points;
    for (usize checkpoint = 0; checkpoint < diagnosis.times.size(); ++checkpoint) {
      const double rhat = trace.nested_rhat[checkpoint];
      if (std::isfinite(rhat)) points.push_back({diagnosis.times[checkpoint], std::max(rhat - 1, kFloor)});
    }
    if (!points.empty()) plot.line(points, series++, trace.name);
  }
  plot.horizontal_rule(diagnosis.nested_rhat_limit - 1, "limit");
  return plot;
}

}  // namespace

Table diagnosis_table(const Diagnosis& diagnosis) {
  Table table{{"statistic", "mean", "std. error", "exact", "nested R-hat", "split R-hat", "autocorr.", "ESS"}};
  for (const Trace& trace : diagnosis.traces) {
    const std::vector<double> values = values_at(diagnosis, trace, diagnosis.first_draw);
    const auto fixed = [](std::optional<double> value, int decimals) {
      return value && !std::isnan(*value) ? fmt::format("{:.{}f}", *value, decimals) : "-";
    };
    table.push_back({trace.name, cell(mean_of(values)),
                     cell(std::sqrt(variance_of(values) / diagnosis.replicas), 2), cell(trace.exact_mean),
                     fixed(trace.nested_rhat[diagnosis.first_draw], 4), fixed(trace.split_rhat, 4),
                     trace.autocorrelation.empty() ? "-" : fixed(trace.autocorrelation[1], 2),
                     fixed(trace.effective_samples, 0)});
  }
  return table;
}

std::string to_text(const Diagnosis& diagnosis) {
  std::string text = fmt::format("{}\n\n{}\n", setting_of(diagnosis), aligned(diagnosis_table(diagnosis)));
  for (const std::string& line : details_of(diagnosis)) text += line + "\n";
  return text + diagnosis.verdict + "\n";
}

std::string to_json(const Diagnosis& diagnosis) {
  Json json{{"converged", diagnosis.converged},
            {"verdict", diagnosis.verdict},
            {"failures", diagnosis.failures},
            {"sufficient_steps", diagnosis.sufficient_steps ? steps_json(*diagnosis.sufficient_steps) : Json()}};
  json.update(plan_json(diagnosis.plan));
  json.update({{"replicas", diagnosis.replicas},
               {"starts", diagnosis.starts},
               {"times", diagnosis.times},
               {"tests", diagnosis.tests},
               {"nested_rhat_limit", diagnosis.nested_rhat_limit}});
  if (diagnosis.plan.method != Method::kFactor) json["counters"] = counters_json(diagnosis.counters);
  for (const Trace& trace : diagnosis.traces) {
    const std::vector<double> values = values_at(diagnosis, trace, diagnosis.first_draw);
    Json& entry =
        json["statistics"][trace.name] = {{"mean", mean_of(values)},
                                          {"standard_error", std::sqrt(variance_of(values) / diagnosis.replicas)},
                                          {"exact_mean", or_null(trace.exact_mean)},
                                          {"nested_rhat", trace.nested_rhat[diagnosis.first_draw]},
                                          {"split_rhat", or_null(trace.split_rhat)},
                                          {"autocorrelation", trace.autocorrelation},
                                          {"ess", or_null(trace.effective_samples)},
                                          {"split_ess", or_null(trace.split_effective_samples)}};
    if (!trace.split_rhat)
      entry["reason"] =
          trace.effective_samples ? worded("the split diagnostics need `--draws 100`") : "it does not vary";
  }
  return json.dump(2) + "\n";
}

std::string traces_json(const Diagnosis& diagnosis) {
  Json json{{"posterior", Json::object()}, {"warmup_posterior", Json::object()}};
  const auto warmup = static_cast<std::ptrdiff_t>(diagnosis.first_draw);
  for (const Trace& trace : diagnosis.traces) {
    for (auto row = trace.values.begin(); row != trace.values.end(); row += std::ssize(diagnosis.times)) {
      json["warmup_posterior"][trace.name].push_back(std::vector(row, row + warmup));
      json["posterior"][trace.name].push_back(std::vector(row + warmup, row + std::ssize(diagnosis.times)));
    }
  }
  return json.dump() + "\n";
}

std::string to_html(const Diagnosis& diagnosis, std::string_view subject, std::string_view command) {
  Page page("Convergence on", subject);
  page.paragraph(diagnosis.verdict, true);
  page.paragraph(setting_of(diagnosis));
  page.table(diagnosis_table(diagnosis));
  for (const std::string& line : details_of(diagnosis)) page.paragraph(line);
  std::vector<Plot> plots{rhat_plot(diagnosis)};
  for (const Trace& trace : diagnosis.traces) plots.push_back(trace_plot(diagnosis, trace));
  page.heading("Each start through time");
  page.plots(plots);
  return page.finish(diagnosis.jdm, diagnosis.plan, command);
}

}  // namespace jdmix
