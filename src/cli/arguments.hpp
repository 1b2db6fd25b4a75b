#pragma once

#include <optional>
#include <string>
#include <vector>

#include "jdmix/ensemble.hpp"
#include "jdmix/files.hpp"

namespace jdmix::cli {

/// The command line, whatever the command.
struct Arguments {
  std::string command;
  std::string input;
  std::vector<std::filesystem::path> folders;
  std::filesystem::path output;
  std::filesystem::path report;
  std::filesystem::path traces;
  std::string format;
  std::string space;
  std::string method;
  std::vector<SampleRange> chosen_samples;
  std::optional<std::uint64_t> count;
  std::optional<std::uint64_t> first;
  std::uint32_t draws = 8;
  ReadOptions read;
  Options settings{Space::kAll};  ///< All but the space and the method.
  bool json = false;
  bool quiet = false;
  bool no_edges = false;
  bool resume = false;
  bool hub = false;
  /// The words as typed, for reports.
  std::vector<std::string> words;

  /// Throws if the space is missing or a name is unknown.
  [[nodiscard]] Options options(GraphKind kind) const;
  /// This command with its seed, quoted for a POSIX shell.
  [[nodiscard]] std::string command_line(std::uint64_t seed) const;
};

/// Returns nothing after printing the help or the version. Throws `InputError` for wrong usage.
std::optional<Arguments> parse_arguments(int count, const char* const* words);

}  // namespace jdmix::cli
