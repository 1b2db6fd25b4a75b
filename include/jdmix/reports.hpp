// Results as text, as JSON and as pages.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "jdmix/ensemble.hpp"

namespace jdmix {

[[nodiscard]] std::string to_text(const Input& input);
[[nodiscard]] std::string to_json(const Input& input);
[[nodiscard]] std::string to_text(const Counters& counters);
[[nodiscard]] std::string to_text(const Verification& verification);

/// Throws `InputError` if `write_new_file` would, so that a long job can fail before it starts.
void require_new_file(const std::filesystem::path& path);
/// Never overwrites a file.
void write_new_file(const std::filesystem::path& path, std::string_view content);

}  // namespace jdmix
