#include "io/text/byte_source.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>

#include "io/text/words.hpp"
#include "support/fail.hpp"

namespace jdmix {
namespace {

constexpr usize kStoredBytes = usize{128} << 10;

std::string suffix_of(const std::string& name) {
  std::filesystem::path path = lowercase(name);
  if (is_among(path.extension().string(), ".gz .bz2 .xz .zst .zip")) path.replace_extension();
  if (path.extension() == ".txt") path.replace_extension();  // Notepad adds it.
  return path.extension().string();
}

/// macOS packs its own files along with the user's.
bool is_clutter(const std::filesystem::path& member) {
  return member.filename() == ".DS_Store" || member.filename().string().starts_with("._");
}

bool is_part_of_workbook(std::string_view member) {
  return is_among(member.substr(0, member.find('/')), "[Content_Types].xml _rels docProps xl mimetype");
}

}  // namespace

ByteSource::ByteSource(const std::filesystem::path& path)
    : name_(path == "-" ? "standard input" : path.string()),
      stored_(kStoredBytes),
      archive_(archive_read_new(), archive_read_free) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) fail("{} is a folder, not a file", name_);
  gzFile file = path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rbe");
  if (file == nullptr) fail("cannot open {}: {}", name_, std::generic_category().message(errno));
  file_.reset(file, gzclose);

  for (const auto support :
       {archive_read_support_filter_bzip2, archive_read_support_filter_xz, archive_read_support_filter_zstd,
        archive_read_support_format_zip_streamable, archive_read_support_format_tar,
        archive_read_support_format_empty, archive_read_support_format_raw}) {
    support(archive_.get());
  }
  const auto supply = [](archive* /*archive*/, void* self, const void** bytes) -> la_ssize_t {
    auto& source = *static_cast<ByteSource*>(self);
    *bytes = source.stored_.data();
    try {
      return static_cast<la_ssize_t>(source.read_stored());
    } catch (...) {  // Exceptions must not cross libarchive's C frames.
      source.failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  };
  if (archive_read_open(archive_.get(), this, nullptr, supply, nullptr) != ARCHIVE_OK) fail_to_unpack();
  member_ = next_member();
  is_at_end_ = member_.empty();
  if (is_part_of_workbook(member_)) fail("{} is a workbook, which jdmix does not read; save it as CSV", name_);
  suffix_ = suffix_of(archive_format(archive_.get()) == ARCHIVE_FORMAT_RAW ? name_ : member_);
}

// libarchive does not test gzip's checksum, so a damaged file would pass for another graph. zlib does, and hands
// all other files through as they are.
usize ByteSource::read_stored() {
  const int count = gzread(file_.get(), stored_.data(), kStoredBytes);
  int status = Z_OK;
  const char* reason = gzerror(file_.get(), &status);
  if (status == Z_BUF_ERROR) fail("{} is cut short: its gzip stream has no end", name_);
  if (status == Z_ERRNO) fail<MachineError>("cannot read {}", reason);
  if (status != Z_OK) fail("damaged gzip data in {}", reason);
  return static_cast<usize>(count);
}

std::string ByteSource::next_member() {
  for (archive_entry* entry = nullptr;;) {
    const int status = archive_read_next_header(archive_.get(), &entry);
    // A warning here is about a name that the locale cannot spell.
    if (failure_ || (status != ARCHIVE_OK && status != ARCHIVE_WARN && status != ARCHIVE_EOF)) fail_to_unpack();
    if (status == ARCHIVE_EOF) return {};
    const char* spelled = archive_entry_pathname(entry);
    const std::string name = spelled != nullptr && *spelled != '\0' ? spelled : "?";
    if (archive_entry_filetype(entry) != AE_IFDIR && !is_clutter(name)) return name;
  }
}

usize ByteSource::read(std::span<char> target) {
  if (is_at_end_) return 0;
  const la_ssize_t count = archive_read_data(archive_.get(), target.data(), target.size());
  if (count < 0 || failure_) fail_to_unpack();
  is_at_end_ = count == 0;
  if (const std::string second = is_at_end_ ? next_member() : ""; !second.empty()) {
    fail("{} holds several files, such as {} and {}; unpack it, and name the one with the graph", name_,
         excerpt(member_), excerpt(second));
  }
  return static_cast<usize>(count);
}

void ByteSource::fail_to_unpack() const {
  if (failure_) std::rethrow_exception(failure_);
  const char* reason = archive_error_string(archive_.get());
  fail("cannot unpack {}, which may be damaged or cut short: {}", name_,
       excerpt(reason != nullptr ? reason : "no reason is known"));
}

}  // namespace jdmix
