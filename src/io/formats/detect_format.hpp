#pragma once

#include "io/text/text_source.hpp"

namespace jdmix {

/// Throws for a file that is empty or no text, whatever its format is said to be.
void require_text(TextSource& source);

/// One of `input_formats()`, or nothing for a table. Throws for a format that is known and not read.
std::optional<std::string_view> detect_format(TextSource& source);

}  // namespace jdmix
