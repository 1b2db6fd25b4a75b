// Files and processes for tests.
#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <functional>
#include <map>
#include <string>

#include "jdmix/error.hpp"

namespace jdmix::test {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path);
/// The content of every file, by name.
std::map<std::string, std::string> folder_contents(const fs::path& folder);
/// `kind` is "zip" or "ustar" for any files, or else "gzip", "bzip2", "xz" or "zstd" for one.
std::string packed(const std::string& kind, const std::map<std::string, std::string>& files);
inline std::string gzipped(const std::string& text) { return packed("gzip", {{"text", text}}); }

/// The message of the `Kind` that `action` throws, or "no error".
template <class Kind = InputError>
std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Kind& error) {
    return error.what();
  }
  return "no error";
}

struct Finished {
  int status;
  std::string out;
  std::string err;
};

/// A test with a folder of its own.
class WithScratch : public testing::Test {
 protected:
  WithScratch();
  ~WithScratch() override;

  fs::path write(const std::string& name, const std::string& content) const;  // NOLINT(modernize-use-nodiscard)
  /// Runs a shell command in the folder, with the built `jdmix` on the path and the example as karate.edges.
  [[nodiscard]] Finished shell(const std::string& command) const;

  fs::path folder_;
};

fs::path build_folder();

}  // namespace jdmix::test
