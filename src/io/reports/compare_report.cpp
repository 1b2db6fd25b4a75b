#include <algorithm>

#include "io/reports/page.hpp"

namespace jdmix {
namespace {

std::string setting_of(const Comparison& comparison) {
  return fmt::format("{} samples{}; {}", comparison.samples, comparison.hub ? " from a hub" : "",
                     plan_text(comparison.plan));
}

std::vector<std::string> reasons_of(const Comparison& comparison) {
  std::vector<std::string> lines;
  for (const NullTest& test : comparison.statistics) {
    if (!test.reason.empty() && !degree_in_name(test.name))
      lines.push_back(fmt::format("{} has no z, since {}", test.name, test.reason));
  }
  return lines;
}

/// Values on a lattice, such as counts, get bins that hold equally many of its points.
Plot histogram(const NullTest& test, double observed) {
  constexpr double kBins = 30;
  std::vector<double> sorted = test.values;
  std::ranges::sort(sorted);
  const double range = sorted.back() - sorted.front();
  double spacing =
      range > 0 ? range : std::max(std::abs(observed - sorted.front()) / kBins, std::abs(observed) / 100 + 1e-3);
  for (usize index = 1; index < sorted.size(); ++index) {
    if (const double gap = sorted[index] - sorted[index - 1]; gap > 1e-9 * range) spacing = std::min(spacing, gap);
  }
  const double width = spacing * std::max(1.0, std::ceil(range / spacing / kBins - 1e-6));
  const double first = sorted.front() - spacing / 2;
  std::vector<double> counts(static_cast<usize>((sorted.back() - first) / width) + 1);
  for (const double value : sorted) ++counts[static_cast<usize>((value - first) / width)];
  std::vector<Point> outline{{first, 0}};
  for (const double count : counts) {
    const double left = outline.back().x;
    outline.insert(outline.end(), {{left, count}, {left + width, count}});
  }
  outline.push_back({outline.back().x, 0});
  Plot plot(test.name, {test.name}, {"samples"});
  plot.area(outline, 0, "null");
  plot.line(outline, 0);
  plot.vertical_rule(observed, "observed");
  return plot;
}

}  // namespace

Table comparison_table(const Comparison& comparison, bool by_degree) {
  Table table{{by_degree ? "c(k) at degree" : "statistic", "observed", "null mean", "sd", "2.5%", "median",
               "97.5%", "z", "p"}};
  for (const NullTest& test : comparison.statistics) {
    const auto degree = degree_in_name(test.name);
    if (degree.has_value() != by_degree) continue;
    const auto quantile = [&](usize index) { return test.quantiles.empty() ? "-" : cell(test.quantiles[index]); };
    table.push_back({degree ? std::to_string(*degree) : test.name, cell(test.observed), cell(test.mean),
                     cell(test.sd, 3), quantile(0), quantile(2), quantile(4),
                     test.z ? fmt::format("{:.2f}", *test.z) : "-",
                     cell(test.p, 2) + (test.p && !comparison.warning.empty() ? " (too short)" : "")});
  }
  return table;
}

std::string to_text(const Comparison& comparison) {
  constexpr usize kMostDegreesShown = 20;
  std::string text = setting_of(comparison) + "\n";
  if (!comparison.warning.empty()) text += "Warning: " + comparison.warning + "\n";
  const Table main = comparison_table(comparison, false);
  if (main.size() > 1) text += "\n" + aligned(main);
  for (const std::string& reason : reasons_of(comparison)) text += reason + "\n";
  const Table by_degree = comparison_table(comparison, true);
  if (by_degree.size() > kMostDegreesShown + 1 && main.size() > 1) {
    return worded(
        "{}\nc(k) has {} degrees; see them with `--stats clustering_by_degree`, `--json` or `--report`\n", text,
        by_degree.size() - 1);
  }
  return by_degree.size() > 1 ? text + "\n" + aligned(by_degree) : text;
}

std::string to_json(const Comparison& comparison) {
  Json json = plan_json(comparison.plan);
  json.update(
      {{"samples", comparison.samples}, {"hub", comparison.hub}, {"too_short", !comparison.warning.empty()}});
  if (!comparison.warning.empty()) json["warning"] = comparison.warning;
  json["statistics"] = Json::object();
  for (const NullTest& test : comparison.statistics) {
    Json& entry = json["statistics"][test.name] = {{"observed", or_null(test.observed)},
                                                   {"mean", or_null(test.mean)},
                                                   {"sd", or_null(test.sd)},
                                                   {"z", or_null(test.z)},
                                                   {"p", or_null(test.p)}};
    for (usize index = 0; index < test.quantiles.size(); ++index)
      entry["quantiles"][fmt::format("{}", kQuantileLevels.at(index))] = test.quantiles[index];
    if (!test.reason.empty()) entry["reason"] = test.reason;
  }
  return json.dump(2) + "\n";
}

std::string to_html(const Comparison& comparison, std::string_view subject, std::string_view command) {
  Page page("Null comparison of", subject);
  page.paragraph(setting_of(comparison));
  if (!comparison.warning.empty()) page.paragraph("Warning: " + comparison.warning);
  page.table(comparison_table(comparison, false));
  for (const std::string& reason : reasons_of(comparison)) page.paragraph(reason);

  std::vector<Plot> plots;
  std::vector<Point> observed, mean, band;
  for (const NullTest& test : comparison.statistics) {
    if (!test.observed || !test.mean) continue;
    if (const auto degree = degree_in_name(test.name)) {
      const double k = *degree;
      band.insert(band.begin() + std::ssize(mean), {{k, test.quantiles.front()}, {k, test.quantiles.back()}});
      observed.push_back({k, *test.observed});
      mean.push_back({k, *test.mean});
    } else if (test.sd != 0.0 || test.observed != test.mean) {
      plots.push_back(histogram(test, *test.observed));
    }
  }
  if (!observed.empty()) {
    Plot& plot = plots.emplace_back("clustering by degree", Axis{"degree k", true}, Axis{"c(k)"});
    plot.area(band, 0);
    plot.line(mean, 0, "null mean and 95% band");
    plot.dots(observed, 1, "observed");
  }
  page.heading("The observed graph and its null ensemble");
  page.plots(plots);
  return page.finish(comparison.jdm, comparison.plan, command);
}

}  // namespace jdmix
