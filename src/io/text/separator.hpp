#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/text/row_splitter.hpp"

namespace jdmix {

/// The separators that could be meant, told from a table's first lines and its file's suffix. There is at least
/// one, and more only if the user must choose.
std::vector<char> possible_separators(const std::vector<std::string_view>& lines, std::string_view suffix);

/// The values of --separator.
char parse_separator(std::string_view name);
std::string separator_name(char separator);

/// Whether one field opens a bracket that a later one closes, as when "(0, 1)" is split at its comma.
bool cuts_brackets(const OwnedRow& row);

}  // namespace jdmix
