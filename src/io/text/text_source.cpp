#include "io/text/text_source.hpp"

#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "io/text/words.hpp"
#include "support/machine.hpp"

namespace jdmix {
namespace {

using namespace std::string_view_literals;
constexpr usize kTextPieceBytes = usize{128} << 10;

}  // namespace

usize line_length(std::string_view text) {
  // The search for a kind of line end that the file does not have must not run far ahead.
  constexpr usize kWindow = 256;
  for (usize length = 0;; length += kWindow) {
    std::string_view window = text.substr(length, kWindow);
    window = window.substr(0, window.find('\n'));
    window = window.substr(0, window.find('\r'));
    if (window.size() < kWindow) return length + window.size();
  }
}

TextSource::TextSource(const std::filesystem::path& path, const ReadLimits& limits, std::string encoding)
    : bytes_(path), limits_(limits), encoding_(std::move(encoding)) {
  const std::string_view start = peek(4);
  if (start.starts_with(kUtf8Mark)) {
    begin_ += kUtf8Mark.size();
    return;
  }
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) encoding_ = "UTF-16";
  if (start.starts_with("\xFF\xFE\0\0"sv) || start.starts_with("\0\0\xFE\xFF"sv)) encoding_ = "UTF-32";
  if (encoding_.empty()) return;
  iconv_t converter = iconv_open("UTF-8", encoding_.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    fail("there is no encoding {}; `--encoding` takes the names that iconv --list prints", excerpt(encoding_));
  converter_.reset(converter, iconv_close);
  unconverted_ = start;
  total_bytes_ = end_ = 0;
}

usize TextSource::convert(std::span<char> target) {
  for (;;) {
    char* from = unconverted_.data();
    char* to = target.data();
    usize left = unconverted_.size();
    usize room = target.size();
    const bool is_illegal = iconv(converter_.get(), &from, &left, &to, &room) == ~usize{0} && errno == EILSEQ;
    unconverted_.erase(0, unconverted_.size() - left);
    if (room < target.size()) return target.size() - room;
    const usize count = is_illegal ? 0 : bytes_.read(target);
    if (count == 0 && left > 0) fail("{} is not whole {} text; {}", name(), encoding_, encoding_advice());
    if (count == 0) return 0;
    unconverted_.append(target.data(), count);
  }
}

bool TextSource::read_more() {
  if (begin_ > 0) {
    std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
    end_ -= std::exchange(begin_, 0);
  }
  if (buffer_.size() < end_ + kTextPieceBytes) buffer_.resize(end_ + kTextPieceBytes);
  const std::span target(buffer_.data() + end_, kTextPieceBytes);
  const usize count = converter_ ? convert(target) : bytes_.read(target);
  end_ += count;
  total_bytes_ += count;
  if (total_bytes_ > limits_.total_bytes) {
    fail("{} is past the limit of {} of text", name(), format_bytes(static_cast<double>(limits_.total_bytes)));
  }
  return count > 0;
}

void TextSource::require_utf8(std::string_view name) const {
  if (!is_utf8(name) || name.find('\0') != std::string_view::npos)
    fail_here("{} is not UTF-8 text; {}", excerpt(name), encoding_advice());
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
    length += line_length({start + length, available - length});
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
