#include "io/text/text_source.hpp"

#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include "support/machine.hpp"

namespace jdmix {
namespace {

using namespace std::string_view_literals;
constexpr usize kPieceBytes = usize{128} << 10;

}  // namespace

TextSource::TextSource(const std::filesystem::path& path, const ReadLimits& limits)
    : name_(path == "-" ? "standard input" : path.string()), limits_(limits) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) fail("{} is a folder, not a file", name_);
  gzFile file = path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb");
  if (file == nullptr) fail("cannot open {}: {}", name_, std::generic_category().message(errno));
  file_.reset(file, gzclose);
  refuse_other_than_text();
  if (peek(3).starts_with("\xEF\xBB\xBF")) begin_ += 3;
}

void TextSource::refuse_other_than_text() {
  const std::string_view start = peek(kPieceBytes / 2);
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF"))
    fail("{} is UTF-16 text; save it as UTF-8", name_);
  constexpr std::array kArchives{std::pair{"BZh91AY"sv, "a bzip2 file"},
                                 std::pair{"\xFD"
                                           "7zXZ"sv,
                                           "an xz file"},
                                 std::pair{"\x28\xB5\x2F\xFD"sv, "a zstd file"},
                                 std::pair{"PK\x03\x04"sv, "a zip file or a spreadsheet"}};
  for (const auto& [magic, kind] : kArchives) {
    if (start.starts_with(magic))
      fail("{} is {}; unpack it or save it as text, which may be gzipped", name_, kind);
  }
  if (start.find('\0') != std::string_view::npos) {
    fail("{} holds zero bytes, so it is not UTF-8 text; if it is an archive, unpack it", name_);
  }
}

bool TextSource::read_more() {
  if (begin_ > 0) {
    std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
    end_ -= std::exchange(begin_, 0);
  }
  if (buffer_.size() < end_ + kPieceBytes) buffer_.resize(end_ + kPieceBytes);
  const int count = gzread(file_.get(), buffer_.data() + end_, kPieceBytes);
  int status = Z_OK;
  const char* reason = gzerror(file_.get(), &status);
  if (status == Z_BUF_ERROR) fail("{} is cut short: its gzip stream has no end", name_);
  if (status == Z_ERRNO) fail<MachineError>("cannot read {}", reason);
  if (status != Z_OK) fail("damaged gzip data in {}", reason);
  end_ += static_cast<usize>(count);
  total_bytes_ += static_cast<u64>(count);
  if (total_bytes_ > limits_.total_bytes) {
    fail("{} is past the limit of {} of text", name_, format_bytes(static_cast<double>(limits_.total_bytes)));
  }
  return count > 0;
}

std::string_view TextSource::peek(usize bytes) {
  while (end_ - begin_ < bytes && read_more()) {
  }
  return {buffer_.data() + begin_, end_ - begin_};
}

std::string_view TextSource::next_piece() {
  const std::string_view piece = peek(1);
  begin_ = end_;
  return piece;
}

bool TextSource::next_line(std::string_view& line) {
  if (std::exchange(after_carriage_return_, false) && peek(1).starts_with('\n')) ++begin_;
  for (usize length = 0;;) {
    const char* start = buffer_.data() + begin_;
    const usize available = end_ - begin_;
    while (length < available && start[length] != '\n' && start[length] != '\r') ++length;
    if (length > limits_.line_bytes) {
      ++line_number_;
      fail_here("the line is longer than the limit of {}", format_bytes(static_cast<double>(limits_.line_bytes)));
    }
    if (length == available && read_more()) continue;
    if (available == 0) return false;
    line = {buffer_.data() + begin_, length};
    after_carriage_return_ = length < available && buffer_[begin_ + length] == '\r';
    begin_ += std::min(length + 1, available);
    ++line_number_;
    return true;
  }
}

}  // namespace jdmix
