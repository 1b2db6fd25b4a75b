#include "io/text/byte_source.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <array>

#include "io/text/words.hpp"
#include "support/fail.hpp"

namespace jdmix {
namespace {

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
    : file_(path), archive_(archive_read_new(), archive_read_free) {
  for (const auto support : {archive_read_support_filter_bzip2, archive_read_support_filter_xz,
                             archive_read_support_filter_zstd, archive_read_support_format_zip_streamable,
                             archive_read_support_format_empty, archive_read_support_format_raw}) {
    support(archive_.get());
  }
  const auto supply = [](archive* /*archive*/, void* self, const void** bytes) -> la_ssize_t {
    auto& source = *static_cast<ByteSource*>(self);
    try {
      const std::string_view piece = source.file_.next_piece();
      *bytes = piece.data();
      source.supplied_bytes_ += piece.size();
      return std::ssize(piece);
    } catch (...) {  // Exceptions must not cross libarchive's C frames.
      source.failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  };
  if (archive_read_open(archive_.get(), this, nullptr, supply, nullptr) != ARCHIVE_OK) fail_to_unpack();
  member_ = next_member();
  is_at_end_ = member_.empty();
  if (is_part_of_workbook(member_)) fail("{} is a workbook, which jdmix does not read; save it as CSV", name());
  suffix_ = suffix_of(archive_format(archive_.get()) == ARCHIVE_FORMAT_RAW ? name() : member_);
}

std::string ByteSource::next_member() {
  // Clutter is unpacked too, and no limit on the text would count it.
  constexpr u32 kMostSkippedPieces = 16'384;
  std::array<char, 4096> skipped{};
  for (u32 pieces = 0; pieces < kMostSkippedPieces; ++pieces) {
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(archive_.get(), &entry);
    // A warning here is about a name that the locale cannot spell.
    if (failure_ || (status != ARCHIVE_OK && status != ARCHIVE_WARN && status != ARCHIVE_EOF)) fail_to_unpack();
    if (status == ARCHIVE_EOF) return {};
    const char* spelled = archive_entry_pathname(entry);
    const std::string member = spelled != nullptr && *spelled != '\0' ? spelled : "?";
    if (archive_entry_filetype(entry) != AE_IFDIR && !is_clutter(member)) return member;
    while (pieces < kMostSkippedPieces && archive_read_data(archive_.get(), skipped.data(), skipped.size()) > 0)
      ++pieces;
  }
  fail("{} has more folders and hidden files than the limit; unpack it", name());
}

usize ByteSource::read(std::span<char> target) {
  if (is_at_end_) return 0;
  const la_ssize_t count = archive_read_data(archive_.get(), target.data(), target.size());
  if (count < 0 || failure_) fail_to_unpack();
  is_at_end_ = count == 0;
  if (is_at_end_) require_end();
  return static_cast<usize>(count);
}

void ByteSource::require_end() {
  if (const std::string second = next_member(); !second.empty()) {
    fail("{} holds several files, such as {} and {}; unpack it, and name the one with the graph", name(),
         excerpt(member_), excerpt(second));
  }
  // libarchive stops in silence at a later bzip2 stream whose header is damaged.
  if (archive_format(archive_.get()) == ARCHIVE_FORMAT_RAW &&
      (static_cast<u64>(archive_filter_bytes(archive_.get(), -1)) < supplied_bytes_ ||
       !file_.next_piece().empty()))
    fail("{} is damaged: other bytes follow its compressed data", name());
}

void ByteSource::fail_to_unpack() const {
  if (failure_) std::rethrow_exception(failure_);
  const char* reason = archive_error_string(archive_.get());
  fail("cannot unpack {}, which may be damaged or cut short: {}", name(),
       excerpt(reason != nullptr ? reason : "no reason is known"));
}

}  // namespace jdmix
