#pragma once

#include <exception>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "support/types.hpp"

struct archive;
struct gzFile_s;

namespace jdmix {

/// The bytes of a file, unpacked if it is compressed, or is an archive of one file.
class ByteSource {
 public:
  /// The path "-" is standard input.
  explicit ByteSource(const std::filesystem::path& path);
  ByteSource(const ByteSource&) = delete;  // libarchive holds its address.
  ByteSource& operator=(const ByteSource&) = delete;

  /// Fills the start of `target`, and returns how many bytes that took: 0 at the end.
  usize read(std::span<char> target);

  /// For messages.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// Of the file within, in lower case: ".csv" for "Edges.CSV.gz".
  [[nodiscard]] const std::string& suffix() const { return suffix_; }

 private:
  usize read_stored();
  /// The name of the archive's next file; empty if there is none.
  std::string next_member();
  [[noreturn]] void fail_to_unpack() const;

  std::string name_;
  std::string suffix_;
  std::string member_;
  std::vector<char> stored_;
  std::exception_ptr failure_;
  std::shared_ptr<gzFile_s> file_;
  std::shared_ptr<archive> archive_;
  bool is_at_end_ = false;
};

}  // namespace jdmix
