#include "io/reports/common.hpp"

namespace jdmix {

std::string to_text(const ExactAnalysis& analysis) {
  Table facts{{"realizations", analysis.realizations}};
  const auto number = [](std::optional<double> value) { return value ? fmt::format("{:.10g}", *value) : "none"; };
  if (const auto time = analysis.relaxation_time) {
    facts.push_back({"second eigenvalue", fmt::format("{:.15g}", 1 - 1 / *time)});
    facts.push_back({"relaxation time", number(time)});
  }
  if (const auto& cheeger = analysis.cheeger) {
    facts.push_back({"conductance", number(cheeger->conductance)});
    facts.push_back({"Cheeger's lower bound on the eigenvalue", number(cheeger->lower)});
    facts.push_back({"Cheeger's upper bound on the eigenvalue", number(cheeger->upper)});
  }
  if (const auto& parts = analysis.components) {
    facts.push_back({fmt::format("relaxation time of the auxiliary chain ({} states)", parts->auxiliary_states),
                     number(parts->auxiliary_relaxation_time)});
    facts.push_back({fmt::format("relaxation time of the block chain ({} states)", parts->block_states),
                     number(parts->block_relaxation_time)});
    facts.push_back({"bound of Theorem 10 on the relaxation time", number(parts->bound)});
  }
  const std::string text =
      fmt::format("{}space {}, method {}\n\n{}", null_in_words(analysis.kind, analysis.model, analysis.connected),
                  name(analysis.space), name(analysis.method), aligned(facts));
  if (!analysis.relaxation_time) return fmt::format("{}no relaxation time: {}\n", text, analysis.reason);
  Table curve{{"steps", "total-variation distance"}};
  for (const auto& point : analysis.distances)
    curve.push_back({to_string(point.steps), cell(point.total_variation)});
  return text + "\n" + aligned(curve);
}

std::string to_json(const ExactAnalysis& analysis) {
  const auto time = analysis.relaxation_time;
  Json json{{"space", name(analysis.space)},    {"kind", name(analysis.kind)},
            {"model", name(analysis.model)},    {"connected", analysis.connected},
            {"method", name(analysis.method)},  {"realizations", analysis.realizations},
            {"relaxation_time", or_null(time)}, {"lambda2", time ? Json(1 - 1 / *time) : Json()}};
  if (!time) json["reason"] = analysis.reason;
  Json& curve = json["total_variation"] = Json::array();
  for (const auto& point : analysis.distances)
    curve.push_back({{"steps", steps_json(point.steps)}, {"distance", point.total_variation}});
  if (const auto& cheeger = analysis.cheeger) {
    json.update({{"conductance", cheeger->conductance},
                 {"cheeger_lower", cheeger->lower},
                 {"cheeger_upper", cheeger->upper}});
  } else {
    json.update(
        {{"conductance", nullptr},
         {"conductance_reason", fmt::format("it is computed for 2 to {} realizations", kMaxConductanceStates)}});
  }
  if (const auto& parts = analysis.components) {
    json["auxiliary_chain"] = {{"states", parts->auxiliary_states},
                               {"relaxation_time", or_null(parts->auxiliary_relaxation_time)}};
    json["block_chain"] = {{"states", parts->block_states},
                           {"relaxation_time", or_null(parts->block_relaxation_time)}};
    json["theorem_10_bound"] = parts->bound;
  }
  // JSON's numbers have any length, though the library's have not. Python refuses to read very long ones.
  constexpr usize kMostDigits = 4000;
  std::string text = json.dump(2) + "\n";
  const std::string& digits = analysis.realizations;
  return digits.size() > kMostDigits ? text
                                     : text.replace(text.find('"' + digits + '"'), digits.size() + 2, digits);
}

}  // namespace jdmix
