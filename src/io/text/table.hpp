// Rows of fields, as people, programs and spreadsheets save them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/text/text_source.hpp"

namespace jdmix {

using Row = std::vector<std::string_view>;
using OwnedRow = std::vector<std::string>;

/// Splits lines into fields. The separator ' ' stands for any run of blanks.
class RowSplitter {
 public:
  explicit RowSplitter(char separator) : separator_(separator) {}

  /// Returns false if a quoted field is still open at the end of `line`. Trailing empty fields, a trailing
  /// comment and NetworkX's dictionary of attributes are left out of `row`, which lasts until the next call.
  bool split(std::string_view line, Row& row);

  [[nodiscard]] char separator() const { return separator_; }
  /// Whether any line so far had a dictionary with something in it.
  [[nodiscard]] bool saw_attributes() const { return saw_attributes_; }

 private:
  bool take_quoted(std::string_view& rest, std::string_view& field);

  char separator_;
  bool saw_attributes_ = false;
  std::string unquoted_;
};

/// Reads a text as rows, leaving out blank rows and comments. The separator is told from the first lines.
class TableReader {
 public:
  explicit TableReader(TextSource& source);
  /// For a file that jdmix wrote, which has commas and no comments.
  TableReader(TextSource& source, char separator);

  bool next(Row& row);

  /// The first rows, which `next` will also return.
  [[nodiscard]] const std::vector<OwnedRow>& preview() const { return preview_; }
  [[nodiscard]] bool preview_is_whole() const { return preview_is_whole_; }
  [[nodiscard]] const RowSplitter& splitter() const { return splitter_; }
  /// True once a comment that starts with this letter, and has no blank after it, was left out.
  [[nodiscard]] bool skipped_tight_comment(char mark) const {
    return tight_marks_.find(mark) != std::string::npos;
  }

 private:
  bool is_comment(std::string_view line);

  TextSource& source_;
  RowSplitter splitter_;
  std::vector<OwnedRow> preview_;
  std::string joined_;
  std::string tight_marks_;
  bool preview_is_whole_ = false;
  bool has_comments_ = true;
};

/// A label as one field of a CSV file. One that a spreadsheet would run as a formula gets an apostrophe in front,
/// which `RowSplitter` takes off again.
std::string csv_field(std::string_view label);

/// A label as one field of a line that is split at blanks.
std::string blank_separated_field(std::string_view label);

}  // namespace jdmix
