#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "jdmix/files.hpp"
#include "support/fail.hpp"
#include "support/types.hpp"

struct gzFile_s;

namespace jdmix {

/// UTF-8 text from a file that may be gzipped, a piece or a line at a time.
class TextSource {
 public:
  /// The path "-" is standard input.
  TextSource(const std::filesystem::path& path, const ReadLimits& limits);

  /// The unread text, or at least its first `bytes`, without consuming it.
  std::string_view peek(usize bytes);
  /// Consumes and returns some text; empty at the end.
  std::string_view next_piece();
  /// Lines end with LF, CRLF or CR, which is left out. The view lasts until the next call.
  bool next_line(std::string_view& line);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const ReadLimits& limits() const { return limits_; }
  [[nodiscard]] u64 line_number() const { return line_number_; }
  /// For a reader that counts the lines itself.
  void set_line_number(u64 number) { line_number_ = number; }
  [[nodiscard]] std::string place() const { return fmt::format("{}, line {}", name_, line_number_); }

  template <class... Args>
  [[noreturn]] void fail_here(fmt::format_string<Args...> message, Args&&... args) const {
    fail("{}: {}", place(), fmt::format(message, std::forward<Args>(args)...));
  }

 private:
  bool read_more();
  void refuse_other_than_text();

  std::string name_;
  ReadLimits limits_;
  std::shared_ptr<gzFile_s> file_;
  std::vector<char> buffer_;
  usize begin_ = 0;
  usize end_ = 0;
  u64 total_bytes_ = 0;
  u64 line_number_ = 0;
  bool after_carriage_return_ = false;
};

}  // namespace jdmix
