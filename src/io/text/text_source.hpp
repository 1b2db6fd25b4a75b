#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/byte_source.hpp"
#include "jdmix/files.hpp"
#include "support/fail.hpp"
#include "support/types.hpp"

namespace jdmix {

inline constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
inline std::string encoding_advice() {
  return worded("name the file's encoding, as in `--encoding windows-1252`");
}

/// How much of `text` comes before its first LF or CR.
usize line_length(std::string_view text);

/// UTF-8 text from a file that may be packed or in another encoding, a piece or a line at a time.
class TextSource {
 public:
  /// The path "-" is standard input. A byte-order mark overrides `encoding`, which is named as iconv names it.
  TextSource(const std::filesystem::path& path, const ReadLimits& limits, std::string encoding = {});

  /// The unread text, or at least its first `bytes`, without consuming it.
  std::string_view peek(usize bytes);
  /// Consumes and returns some text; empty at the end.
  std::string_view next_piece();
  /// Lines end with LF, CRLF or CR, which is left out. The view lasts until the next call.
  bool next_line(std::string_view& line);

  [[nodiscard]] const std::string& name() const { return bytes_.name(); }
  [[nodiscard]] const std::string& suffix() const { return bytes_.suffix(); }
  [[nodiscard]] bool is_converted() const { return converter_ != nullptr; }
  [[nodiscard]] const ReadLimits& limits() const { return limits_; }
  [[nodiscard]] u64 line_number() const { return line_number_; }
  /// For a reader that counts the lines itself.
  void set_line_number(u64 number) { line_number_ = number; }
  [[nodiscard]] std::string place() const { return fmt::format("{}, line {}", name(), line_number_); }

  template <class... Args>
  [[noreturn]] void fail_here(fmt::format_string<Args...> message, Args&&... args) const {
    fail("{}: {}", place(), worded(message, std::forward<Args>(args)...));
  }

  /// UTF-8 is read as it is, so each name is checked when a reader first keeps it.
  void require_utf8(std::string_view name) const;

 private:
  bool read_more();
  usize convert(std::span<char> target);

  ByteSource bytes_;
  ReadLimits limits_;
  std::string encoding_;
  std::shared_ptr<void> converter_;
  std::string unconverted_;
  std::vector<char> buffer_;
  usize begin_ = 0;
  usize end_ = 0;
  u64 total_bytes_ = 0;
  u64 line_number_ = 0;
  bool after_carriage_return_ = false;
};

}  // namespace jdmix
