#include "io/ensemble/disk.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "support/fail.hpp"
#include "support/machine.hpp"

namespace jdmix {
namespace {

constexpr mode_t kFileMode = 0666;

[[noreturn]] void fail_to(std::string_view action, const fs::path& path, int error = errno) {
  fail<MachineError>("cannot {} {}: {}", action, path.string(), std::generic_category().message(error));
}

std::string hex(u64 hash) { return fmt::format("{:016x}", hash); }

}  // namespace

std::string checksum_of(std::string_view bytes) { return hex(XXH3_64bits(bytes.data(), bytes.size())); }

struct NewFile::Hash {
  XXH3_state_t state;
};

NewFile::NewFile(fs::path path)
    : path_(std::move(path)),
      part_path_(path_.string() + ".part"),
      hash_(std::make_unique<Hash>()),
      descriptor_(open(part_path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, kFileMode)) {
  if (descriptor_ < 0) fail_to("create", path_);
  XXH3_64bits_reset(&hash_->state);
}

NewFile::~NewFile() {
  if (descriptor_ < 0) return;
  close(descriptor_);
  unlink(part_path_.c_str());
}

void NewFile::write(std::string_view bytes) {
  XXH3_64bits_update(&hash_->state, bytes.data(), bytes.size());
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail_to("write", path_);
    bytes.remove_prefix(static_cast<usize>(std::max<ssize_t>(written, 0)));
  }
}

std::string NewFile::commit() {
  if (fdatasync(descriptor_) != 0 || rename(part_path_.c_str(), path_.c_str()) != 0) fail_to("write", path_);
  close(std::exchange(descriptor_, -1));
  return hex(XXH3_64bits_digest(&hash_->state));
}

std::string write_file(const fs::path& path, std::string_view bytes) {
  NewFile file(path);
  file.write(bytes);
  return file.commit();
}

void sync_folder(const fs::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  // Some network file systems cannot sync a folder, and need not.
  const int error = descriptor < 0 || (fsync(descriptor) != 0 && errno != EINVAL) ? errno : 0;
  if (descriptor >= 0) close(descriptor);
  if (error != 0) fail_to("write", folder, error);
}

MappedFile::MappedFile(const fs::path& path) {
  std::error_code error;
  const usize size = fs::file_size(path, error);
  if (error) fail("cannot open {}: {}", path.string(), error.message());
  if (size == 0) return;
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail_to("open", path);
  void* memory = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  const int map_error = errno;
  close(descriptor);
  if (memory == MAP_FAILED) fail_to("read", path, map_error);
  mapping_.reset(memory, [size](void* mapped) { munmap(mapped, size); });
  bytes_ = {static_cast<const char*>(memory), size};
}

FolderLock::FolderLock(const fs::path& folder) : path_(folder / kName) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) fail_to("create", folder, error.value());
  descriptor_ = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, kFileMode);
  if (descriptor_ < 0) fail_to("write in", folder);
  // A file system without locks gives another error, and is used as it is. A lock on a file that its last owner
  // has just removed is worth nothing.
  struct stat status{};
  if ((flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) || fstat(descriptor_, &status) != 0 ||
      status.st_nlink == 0) {
    close(descriptor_);
    fail("another process is writing {}", folder.string());
  }
}

FolderLock::~FolderLock() {
  unlink(path_.c_str());
  close(descriptor_);
}

bool is_vacant(const fs::path& folder) {
  if (folder.empty()) fail("the output folder has no name");
  if (!fs::exists(folder)) return true;
  if (!fs::is_directory(folder)) fail("{} is a file, not a folder", folder.string());
  return std::ranges::all_of(fs::directory_iterator(folder), [](const fs::directory_entry& entry) {
    return (entry.path().filename() == FolderLock::kName && entry.file_size() == 0) ||
           entry.path().filename() == "manifest.json.part";
  });
}

void require_vacant(const fs::path& folder, std::string_view advice) {
  if (!is_vacant(folder)) fail("{} is not empty, and will not be overwritten; {}", folder.string(), advice);
}

void require_disk_space(const fs::path& path, double bytes) {
  fs::path existing = fs::absolute(path);
  while (!fs::exists(existing)) existing = existing.parent_path();
  if (const auto free = static_cast<double>(fs::space(existing).available); bytes > free) {
    fail<MachineError>("{} needs {} of disk space, and {} is free", path.string(), format_bytes(bytes),
                       format_bytes(free));
  }
}

}  // namespace jdmix
