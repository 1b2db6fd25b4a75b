#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/types.hpp"

namespace jdmix {

using Row = std::vector<std::string_view>;
using OwnedRow = std::vector<std::string>;
using Rows = std::span<const OwnedRow>;

/// The separator that stands for any run of blanks and tabs.
inline constexpr char kBlanks = ' ';
inline constexpr usize kMostFields = usize{1} << 20;

/// Splits lines into fields.
class RowSplitter {
 public:
  /// `allows_asides` is for a user's file: trailing comments, NetworkX's attributes, and R's way to escape a
  /// quote.
  explicit RowSplitter(char separator, bool allows_asides = true)
      : separator_(separator), allows_asides_(allows_asides) {}

  /// Returns false if a quoted field is still open at the end of `line`. Trailing empty fields, a trailing
  /// comment and NetworkX's dictionary of attributes are left out of `row`, which lasts until the next call.
  /// It stops one field past `kMostFields`.
  bool split(std::string_view line, Row& row);

  [[nodiscard]] char separator() const { return separator_; }
  /// These three are about the last line.
  [[nodiscard]] std::string_view attributes() const { return attributes_; }
  [[nodiscard]] usize trailing_empty_fields() const { return trailing_empty_fields_; }
  [[nodiscard]] bool was_quoted(std::string_view field) const;

 private:
  [[nodiscard]] bool ends_field(char letter) const;
  [[nodiscard]] usize field_length(std::string_view rest) const;
  bool take_plain_fields(std::string_view& rest, Row& row) const;
  bool is_aside(std::string_view rest);
  usize unquote(std::string_view rest, char escape);
  bool take_quoted(std::string_view& rest, std::string_view& field);

  char separator_;
  bool allows_asides_;
  std::string unquoted_;
  std::string_view attributes_;
  usize trailing_empty_fields_ = 0;
};

/// Whether a line, without its leading blanks, starts with a comment's mark.
bool starts_comment(std::string_view line);

/// A label as one field of a CSV file. One that a spreadsheet would run as a formula gets an apostrophe in front,
/// which `RowSplitter` takes off again.
std::string csv_field(std::string_view label);

/// A label as one field of a line that is split at blanks.
std::string blank_separated_field(std::string_view label);

std::string in_quotes(std::string_view text);

}  // namespace jdmix
