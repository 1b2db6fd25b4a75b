// Results as text, as JSON and as pages.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "jdmix/compare.hpp"
#include "jdmix/diagnose.hpp"
#include "jdmix/ensemble.hpp"
#include "jdmix/exact.hpp"

namespace jdmix {

[[nodiscard]] std::string to_text(const Input& input);
[[nodiscard]] std::string to_json(const Input& input);
[[nodiscard]] std::string to_text(const Counters& counters);
[[nodiscard]] std::string to_json(const Counters& counters);
[[nodiscard]] std::string to_json(const Plan& plan);
[[nodiscard]] std::string to_text(const Verification& verification);
[[nodiscard]] std::string to_text(const ExactAnalysis& analysis);
[[nodiscard]] std::string to_json(const ExactAnalysis& analysis);
[[nodiscard]] std::string to_text(const Comparison& comparison);
[[nodiscard]] std::string to_json(const Comparison& comparison);
[[nodiscard]] std::string to_text(const Diagnosis& diagnosis);
[[nodiscard]] std::string to_json(const Diagnosis& diagnosis);

/// One self-contained page. `subject` names the input, and `command` is shown as the way to make the page again.
[[nodiscard]] std::string to_html(const Comparison& comparison, std::string_view subject,
                                  std::string_view command);
[[nodiscard]] std::string to_html(const Diagnosis& diagnosis, std::string_view subject, std::string_view command);

/// The groups `posterior` and `warmup_posterior`, each with a (chain, draw) array for every trace, as ArviZ loads
/// them.
[[nodiscard]] std::string traces_json(const Diagnosis& diagnosis);

/// Throws `InputError` if `write_new_file` would, so that a long job can fail before it starts.
void require_new_file(const std::filesystem::path& path);
/// Never overwrites a file.
void write_new_file(const std::filesystem::path& path, std::string_view content);

}  // namespace jdmix
