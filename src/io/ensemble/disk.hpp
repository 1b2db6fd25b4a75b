// Files that appear whole or not at all. Failures of the disk throw `MachineError`.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "support/types.hpp"

namespace jdmix {

namespace fs = std::filesystem;

/// XXH3 in 64 bits, as `xxhsum -H3` prints it.
std::string checksum_of(std::string_view bytes);

inline std::string_view as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Written under the name `path` + ".part", which is removed unless the file is committed.
class NewFile {
 public:
  explicit NewFile(fs::path path);
  NewFile(const NewFile&) = delete;
  NewFile& operator=(const NewFile&) = delete;
  ~NewFile();

  void write(std::string_view bytes);
  /// Returns the checksum, once the content is on the disk and has its name.
  std::string commit();

 private:
  struct Hash;

  fs::path path_;
  fs::path part_path_;
  std::unique_ptr<Hash> hash_;
  int descriptor_;
};

std::string write_file(const fs::path& path, std::string_view bytes);

/// Makes the names in a folder survive a power cut.
void sync_folder(const fs::path& folder);

/// A whole file, mapped for reading. Throws `InputError` if it is missing.
class MappedFile {
 public:
  explicit MappedFile(const fs::path& path);

  [[nodiscard]] std::string_view bytes() const { return bytes_; }

 private:
  std::shared_ptr<void> mapping_;
  std::string_view bytes_;
};

/// Keeps other processes from writing a folder. The kernel releases it when its owner dies.
class FolderLock {
 public:
  static constexpr const char* kName = ".lock";

  /// Creates the folder if need be.
  explicit FolderLock(const fs::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  fs::path path_;
  int descriptor_ = -1;
};

/// True if there is no such folder, or it holds no more than a run leaves before its first manifest.
/// Throws `InputError` if it is a file.
bool is_vacant(const fs::path& folder);

void require_vacant(const fs::path& folder, std::string_view advice = "choose another folder");

/// Throws unless the file system of `path`, which need not exist yet, has this many bytes free.
void require_disk_space(const fs::path& path, double bytes);

}  // namespace jdmix
