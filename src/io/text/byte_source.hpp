#pragma once

#include <exception>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "io/text/gunzipped_file.hpp"
#include "support/types.hpp"

struct archive;

namespace jdmix {

/// The bytes of a file, unpacked if it is compressed, or is a zip of one file.
class ByteSource {
 public:
  /// The path "-" is standard input.
  explicit ByteSource(const std::filesystem::path& path);
  ByteSource(const ByteSource&) = delete;  // libarchive holds its address.
  ByteSource& operator=(const ByteSource&) = delete;

  /// Fills the start of `target`, and returns how many bytes that took: 0 at the end.
  usize read(std::span<char> target);

  /// For messages.
  [[nodiscard]] const std::string& name() const { return file_.name(); }
  /// Of the file within, in lower case: ".csv" for "Edges.CSV.gz".
  [[nodiscard]] const std::string& suffix() const { return suffix_; }

 private:
  /// The name of the archive's next file; empty if there is none.
  std::string next_member();
  void require_end();
  [[noreturn]] void fail_to_unpack() const;

  GunzippedFile file_;
  std::string suffix_;
  std::string member_;
  std::exception_ptr failure_;
  std::shared_ptr<archive> archive_;
  u64 supplied_bytes_ = 0;  ///< To libarchive.
  bool is_at_end_ = false;
};

}  // namespace jdmix
