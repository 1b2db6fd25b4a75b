#pragma once

#include <optional>
#include <string>
#include <vector>

namespace jdmix {

/// A phrase for `Input::ignored` if two of the distinct `names` differ only in ASCII capitals, a last full stop,
/// or no-break spaces around them. They are kept apart, but are most likely one name that was typed twice.
std::optional<std::string> note_on_lookalikes(const std::vector<std::string>& names);

}  // namespace jdmix
