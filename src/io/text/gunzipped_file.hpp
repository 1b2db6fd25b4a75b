#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace jdmix {

/// The bytes of a file, through zlib if it is gzipped. libarchive does not test gzip's checksum, and zlib's
/// `gzread` stops in silence at a later member whose header is damaged, so either could give another graph.
class GunzippedFile {
 public:
  /// The path "-" is standard input.
  explicit GunzippedFile(const std::filesystem::path& path);
  ~GunzippedFile();

  /// Empty at the end. The view lasts until the next call.
  std::string_view next_piece();

  /// For messages.
  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  struct Inflater;

  void refill();

  std::string name_;
  std::shared_ptr<std::FILE> file_;
  std::unique_ptr<Inflater> inflater_;  ///< Null unless the file is gzipped.
  std::vector<char> stored_;
  std::string_view unread_;  ///< Of `stored_`.
};

}  // namespace jdmix
