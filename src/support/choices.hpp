#pragma once

#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <string_view>

#include "support/fail.hpp"

namespace jdmix {

/// The value of an enumeration whose `names` are in its order. `what` says in a message what they are names of.
template <class Choice>
Choice parse_choice(std::string_view what, std::span<const std::string_view> names, std::string_view text) {
  const auto found = std::ranges::find(names, text);
  if (found == names.end()) fail("there is no {} '{}'; choose from {}", what, text, fmt::join(names, ", "));
  return static_cast<Choice>(found - names.begin());
}

}  // namespace jdmix
