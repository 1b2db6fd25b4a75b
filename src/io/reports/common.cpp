#include "io/reports/common.hpp"

#include <algorithm>
#include <limits>

namespace jdmix {

Json steps_json(Steps steps) {
  return steps <= std::numeric_limits<u64>::max() ? Json(static_cast<u64>(steps)) : Json(to_string(steps));
}

Json plan_json(const Plan& plan) {
  const RunLength& length = plan.run_length;
  return {{"kind", name(plan.kind)},
          {"model", name(plan.model)},
          {"connected", plan.connected},
          {"space", name(plan.space)},
          {"method", name(plan.method)},
          {"seed", plan.seed},
          {"tolerance", plan.tolerance},
          {"run_length",
           {{"automatic", length.automatic},
            {"steps", steps_json(length.steps)},
            {"trade_rounds", length.trade_rounds},
            {"class_sweeps", length.class_sweeps}}}};
}

std::string plan_text(const Plan& plan) {
  const std::string length = plan.method == Method::kFactor ? fmt::format("tolerance {}", plan.tolerance)
                                                            : to_string(plan.run_length.steps) + " steps";
  return fmt::format("{}space {}, method {}, {}, seed {}", null_in_words(plan.kind, plan.model, plan.connected),
                     name(plan.space), name(plan.method), length, plan.seed);
}

std::string cell(std::optional<double> value, int digits) {
  if (!value || std::isnan(*value)) return "-";
  return std::abs(*value) >= 1e4 && std::abs(*value) < 1e15 ? fmt::format("{:.0f}", *value)
                                                            : fmt::format("{:.{}g}", *value, digits);
}

std::string aligned(const Table& table) {
  std::vector<usize> widths(table.front().size());
  for (const auto& row : table) {
    for (usize column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  std::string text;
  for (const auto& row : table) {
    text += fmt::format("{:<{}}", row[0], widths[0]);
    for (usize column = 1; column < row.size(); ++column)
      text += fmt::format("  {:>{}}", row[column], widths[column]);
    text += '\n';
  }
  return text;
}

std::optional<u32> degree_in_name(const std::string& name) {
  constexpr std::string_view kPrefix = "clustering_k";
  return name.starts_with(kPrefix) ? std::optional(static_cast<u32>(std::stoul(name.substr(kPrefix.size()))))
                                   : std::nullopt;
}

}  // namespace jdmix
