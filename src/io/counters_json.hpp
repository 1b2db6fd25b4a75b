#pragma once

#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "jdmix/counters.hpp"

namespace jdmix {

inline constexpr std::array<std::pair<const char*, std::uint64_t Counters::*>, 6> kCounterFields{{
    {"within_block", &Counters::within_block},
    {"between_blocks", &Counters::between_blocks},
    {"same_vertex", &Counters::same_vertex},
    {"loop", &Counters::loop},
    {"edge_exists", &Counters::edge_exists},
    {"balance", &Counters::balance},
}};

inline nlohmann::ordered_json counters_json(const Counters& counters) {
  nlohmann::ordered_json json{{"proposals", counters.proposals()}, {"accepted", counters.accepted()}};
  for (const auto& [name, field] : kCounterFields) json[name] = counters.*field;
  return json;
}

}  // namespace jdmix
