#include "support/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>

namespace jdmix {
namespace {

FrontEnd current_front_end = FrontEnd::kLibrary;

enum class Value : std::uint8_t { kPlain, kText };

struct Spelling {
  std::string_view command;
  std::string_view python;
  std::string_view library;
  Value value = Value::kPlain;
};

constexpr auto kSettings = std::to_array<Spelling>({
    {"-n", "n", "samples"},
    {"--first", "first", "samples.first"},
    {"--space", "space", "Options::space", Value::kText},
    {"--model", "model", "Options::model", Value::kText},
    {"--connected", "connected=True", "Options::connected"},
    {"--kind", "kind", "ReadOptions::kind", Value::kText},
    {"--hub", "hub=True", "CompareOptions::hub"},
    {"--method", "method", "Options::method", Value::kText},
    {"--tolerance", "tolerance", "Options::tolerance"},
    {"--steps", "steps", "Options::steps"},
    {"--steps-per-edge", "steps_per_edge", "Options::steps_per_edge"},
    {"--seed", "seed", "Options::seed"},
    {"--stats", "stats", "Options::statistics", Value::kText},
    {"--device", "device", "Execution::device", Value::kText},
    {"--threads", "threads", "Execution::threads"},
    {"--steps-per-launch", "steps_per_launch", "Execution::steps_per_launch"},
    {"--resume", "resume=True", "WriteOptions::resume"},
    {"--no-edges", "edges=False", "WriteOptions::edges = false"},
    {"--draws", "draws", "DiagnoseOptions::draws"},
    {"--json", ".summary", "to_json"},
    {"--report", ".save()", "to_html"},
});

/// In Python only `jdmix.read` takes these.
constexpr auto kReadingOptions = std::to_array<Spelling>({
    {"--input-format", "format", "ReadOptions::format", Value::kText},
    {"--columns", "columns", "ReadOptions::columns", Value::kText},
    {"--header", "header", "ReadOptions::header"},
    {"--row-names", "row_names", "ReadOptions::row_names"},
    {"--comments", "comments", "ReadOptions::comments"},
    {"--missing", "missing", "ReadOptions::skip_missing", Value::kText},
    {"--zero-weights", "zero_weights", "ReadOptions::skip_zero_weights", Value::kText},
    {"--separator", "separator", "ReadOptions::separator", Value::kText},
    {"--encoding", "encoding", "ReadOptions::encoding", Value::kText},
    {"--colors", "colors", "ReadOptions::colors", Value::kText},
    {"--color-column", "color_column", "ReadOptions::color_column", Value::kText},
});

std::string in_python(const Spelling& option, std::string_view value) {
  if (value.empty()) return std::string(option.python);
  if (option.value == Value::kText) return fmt::format("{}=\"{}\"", option.python, value);
  if (value == "yes" || value == "no") value = value == "yes" ? "True" : "False";
  return fmt::format("{}={}", option.python, value);
}

std::string in_library(const Spelling& option, std::string_view value) {
  if (value == "yes" || value == "skip") value = "true";
  if (value == "no" || value == "keep") value = "false";
  return fmt::format("{}{}{}", option.library, value.empty() ? "" : " = ", value);
}

/// `words` are an option, and perhaps a blank and its value.
std::string spelled(std::string_view words) {
  if (current_front_end == FrontEnd::kCommand) return std::string(words);
  const std::string_view name = words.substr(0, words.find(' '));
  const std::string_view value = words.substr(std::min(name.size() + 1, words.size()));
  const bool is_python = current_front_end == FrontEnd::kPython;
  for (const Spelling& option : kSettings) {
    if (option.command == name) return is_python ? in_python(option, value) : in_library(option, value);
  }
  for (const Spelling& option : kReadingOptions) {
    if (option.command != name) continue;
    if (!is_python) return in_library(option, value);
    return fmt::format("jdmix.read({}{})", in_python(option, value), value.empty() ? "=..." : "");
  }
  return std::string(words);
}

}  // namespace

void word_messages_for(FrontEnd front_end) { current_front_end = front_end; }

std::string with_options_spelled(std::string_view message) {
  std::string text;
  for (bool is_option = false; !message.empty(); is_option = !is_option) {
    const std::string_view part = message.substr(0, message.find('`'));
    text += is_option ? spelled(part) : std::string(part);
    message.remove_prefix(std::min(part.size() + 1, message.size()));
  }
  return text;
}

std::string format_worded(fmt::string_view message, fmt::format_args arguments) {
  return fmt::vformat(with_options_spelled({message.data(), message.size()}), arguments);
}

}  // namespace jdmix
