#pragma once

#include <optional>
#include <string_view>

#include "support/types.hpp"

namespace jdmix {

__extension__ using u128 = unsigned __int128;

/// Reads a whole number below 1e37 exactly, however it is spelled: "2000", "2000.0" or "2e3".
std::optional<u128> parse_whole_number(std::string_view text);

}  // namespace jdmix
