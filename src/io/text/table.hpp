// Rows of fields, as people, programs and spreadsheets save them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/text/row_splitter.hpp"
#include "io/text/text_source.hpp"

namespace jdmix {

/// A line that was left out as a comment, but may be a row whose first name starts with the mark, as "#rain" does.
struct DoubtfulComment {
  std::string first;
  std::string second;
  usize width = 0;
  u64 line = 0;
  bool is_above_rows = false;
};

/// Reads a text as rows, leaving out blank rows and comments.
class TableReader {
 public:
  /// Tells the separator from the first lines unless `options` give it, and throws if there could be several.
  explicit TableReader(TextSource& source, const ReadOptions& options = {});
  /// For a file that jdmix wrote, which has commas and no comments.
  TableReader(TextSource& source, char separator);

  bool next(Row& row);
  void skip(usize rows);

  [[nodiscard]] const TextSource& source() const { return source_; }
  [[nodiscard]] const RowSplitter& splitter() const { return splitter_; }
  [[nodiscard]] bool by_blanks() const { return splitter_.separator() == kBlanks; }

  /// The first rows, which `next` will also return.
  [[nodiscard]] Rows preview() const { return preview_; }
  [[nodiscard]] bool preview_is_whole() const { return preview_is_whole_; }
  /// Whether the last of those rows opens with a quote, as one that R named does.
  [[nodiscard]] bool quotes_first_column() const { return quotes_first_column_; }
  /// The fields of the last comment above the first row, where many programs name the columns.
  [[nodiscard]] const OwnedRow& last_top_comment() const { return last_top_comment_; }
  /// The first of each width so far, above the rows and among them. None if the user said what comments are.
  [[nodiscard]] const std::vector<DoubtfulComment>& doubtful_comments() const { return doubtful_comments_; }

  /// Refuses the table: says the `problem`, shows the first rows as they were split, and gives the `advice`.
  /// The advice names options as for `worded`, so it must hold none of the file's text.
  [[noreturn]] void refuse(std::string_view problem, std::string_view advice) const;
  /// The same, for a problem with the last row.
  [[noreturn]] void refuse_row(std::string_view problem, std::string_view advice) const;
  [[noreturn]] void refuse_comment(const DoubtfulComment& comment) const;

 private:
  template <class Lines, class OnComment>
  bool next_of(Lines& lines, Row& row, const OnComment& on_comment);
  void find_marks_of_names(std::string_view text);
  [[nodiscard]] bool is_comment(std::string_view line) const;
  void read_preview(std::string_view text);
  void note_comment(std::string_view line);

  TextSource& source_;
  RowSplitter splitter_;
  std::vector<OwnedRow> preview_;
  OwnedRow last_top_comment_;
  std::vector<DoubtfulComment> doubtful_comments_;
  std::string marks_of_names_;  ///< Those of # and % that start names here, and not comments.
  std::string joined_;
  bool preview_is_whole_ = false;
  bool quotes_first_column_ = false;
  bool has_comments_ = true;
  bool doubts_comments_ = false;
  bool top_comment_names_ends_ = false;
  bool saw_row_ = false;
};

}  // namespace jdmix
