// What the reports share.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "jdmix/reports.hpp"
#include "nulls/null_model.hpp"
#include "support/types.hpp"
#include "support/wording.hpp"

namespace jdmix {

using Json = nlohmann::ordered_json;
/// Its first row is the header.
using Table = std::vector<std::vector<std::string>>;

inline Json or_null(const std::optional<double>& value) { return value ? Json(*value) : Json(); }

/// A number where it fits in 64 bits, and else its digits.
Json steps_json(Steps steps);
Json plan_json(const Plan& plan);
std::string plan_text(const Plan& plan);

/// Counts keep all their digits. A missing value is a dash.
std::string cell(std::optional<double> value, int digits = 5);

std::string aligned(const Table& table);

/// The k of a statistic that is named for c(k).
std::optional<u32> degree_in_name(const std::string& name);

Table comparison_table(const Comparison& comparison, bool by_degree);
Table diagnosis_table(const Diagnosis& diagnosis);

}  // namespace jdmix
