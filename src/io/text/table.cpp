#include "io/text/table.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "io/text/column_names.hpp"
#include "io/text/separator.hpp"
#include "io/text/words.hpp"

namespace jdmix {
namespace {

constexpr usize kPreviewBytes = usize{1} << 16;
constexpr usize kPreviewRows = 400;
constexpr usize kFewestPreviewRows = 8;

/// The lines of a text that has been peeked at.
struct PeekedLines {
  bool next_line(std::string_view& line) {
    if (text.empty()) return false;
    const usize length = line_length(text);
    line = text.substr(0, length);
    text.remove_prefix(std::min(length + (text.substr(length, 2) == "\r\n" ? 2 : 1), text.size()));
    return true;
  }

  std::string_view text;
};

/// The first lines that are neither blank nor comments.
std::vector<std::string_view> first_lines(PeekedLines peeked, bool has_comments) {
  std::vector<std::string_view> lines;
  for (std::string_view line; lines.size() < kPreviewRows && peeked.next_line(line);) {
    const bool is_blank_row = line.find_first_not_of(" \t,;") == std::string_view::npos;
    if (!is_blank_row && (!has_comments || !starts_comment(trim(line)))) lines.push_back(line);
  }
  return lines;
}

/// Whole lines from the start of the source, enough of them to judge the table by.
std::string_view peek_lines(TextSource& source, bool has_comments, bool& is_whole) {
  for (usize bytes = kPreviewBytes;; bytes *= 4) {
    std::string_view text = source.peek(bytes);
    is_whole = text.size() < bytes;
    if (!is_whole) text = text.substr(0, text.find_last_of("\r\n") + 1);
    if (is_whole || bytes >= source.limits().line_bytes ||
        first_lines({text}, has_comments).size() >= kFewestPreviewRows) {
      return text;
    }
  }
}

/// Excel's way to name the separator is a first line such as "sep=;".
std::optional<char> take_separator_line(TextSource& source) {
  std::string_view line;
  if (!PeekedLines{source.peek(6).substr(0, 6)}.next_line(line) || line.size() != 5 || !line.starts_with("sep="))
    return std::nullopt;
  const char separator = line.back();
  source.next_line(line);
  return separator;
}

std::string shown_row(const OwnedRow& row) {
  constexpr usize kMostShown = 8;
  std::string text = " ";
  for (usize column = 0; column < std::min(row.size(), kMostShown); ++column)
    text += fmt::format(" {}", excerpt(row[column]));
  return row.size() > kMostShown ? fmt::format("{} and {} more\n", text, row.size() - kMostShown) : text + "\n";
}

}  // namespace

TableReader::TableReader(TextSource& source, const ReadOptions& options)
    : source_(source),
      splitter_(kBlanks),
      has_comments_(options.comments.value_or(true)),
      doubts_comments_(!options.comments) {
  std::optional<char> given = take_separator_line(source);
  if (!options.separator.empty()) given = parse_separator(options.separator);
  const std::string_view text = peek_lines(source, has_comments_, preview_is_whole_);
  const std::vector<char> separators =
      given ? std::vector{*given}
            : possible_separators(first_lines({text}, has_comments_),
                                  options.format == "csv" ? ".csv" : source.suffix());
  splitter_ = RowSplitter(separators.front());
  if (doubts_comments_ && !by_blanks()) find_marks_of_names(text);
  read_preview(text);
  if (separators.size() == 1) return;
  std::vector<std::string> choices;
  for (const char separator : separators) choices.push_back("`--separator " + separator_name(separator) + "`");
  refuse("its lines can be split in several ways", fmt::format("Say {}", fmt::join(choices, " or ")));
}

TableReader::TableReader(TextSource& source, char separator)
    : source_(source), splitter_(separator, false), has_comments_(false) {}

/// Returns false at the end. `joined_` is then empty unless a quote is still open.
template <class Lines, class OnComment>
bool TableReader::next_of(Lines& lines, Row& row, const OnComment& on_comment) {
  for (std::string_view line; lines.next_line(line);) {
    if (line.starts_with(kUtf8Mark)) line.remove_prefix(kUtf8Mark.size());  // Where files were joined end to end.
    // No mark of a comment comes after '/' in ASCII, so most lines need one comparison.
    if (!line.empty() && line.front() <= '/' && has_comments_ && is_comment(trim(line))) {
      on_comment(trim(line));
      continue;
    }
    if (!splitter_.split(line, row)) {
      // A quoted field may hold line breaks.
      constexpr u32 kMostLines = 100;
      joined_ = line;
      for (u32 count = 0; !splitter_.split(joined_, row); ++count) {
        if (count == kMostLines || joined_.size() > source_.limits().line_bytes || !lines.next_line(line))
          return false;
        joined_.append("\n").append(line);
      }
    }
    if (!row.empty()) return true;
  }
  joined_.clear();
  return false;
}

/// A line that starts with "#rain" is a row if "#rain" is a later field of some line. So are all with that mark.
void TableReader::find_marks_of_names(std::string_view text) {
  std::set<std::string> firsts;
  std::set<std::string> others;
  Row row;
  for (const std::string_view line : first_lines({text}, false)) {
    if (line.find_first_of("#%") == std::string_view::npos || !splitter_.split(line, row)) continue;
    for (usize column = 0; column < row.size(); ++column) {
      const std::string_view name = row[column];
      if (name.size() > 1 && starts_comment(name) && is_letter_or_digit(name[1]))
        (column == 0 ? firsts : others).emplace(name);
    }
  }
  for (const std::string& name : firsts) {
    if (others.contains(name) && marks_of_names_.find(name[0]) == std::string::npos) marks_of_names_ += name[0];
  }
}

bool TableReader::is_comment(std::string_view line) const {
  return starts_comment(line) &&
         (line.size() == 1 || is_blank(line[1]) || marks_of_names_.find(line[0]) == std::string::npos);
}

void TableReader::read_preview(std::string_view text) {
  PeekedLines lines{text};
  std::string_view top_comment;
  const auto on_comment = [&](std::string_view line) { top_comment = preview_.empty() ? line : top_comment; };
  Row row;
  for (usize fields = 0; next_of(lines, row, on_comment); fields += row.size()) {
    if (preview_.size() == kPreviewRows || fields > kMostFields) {
      preview_is_whole_ = false;
      break;
    }
    preview_.emplace_back(row.begin(), row.end());
    quotes_first_column_ = splitter_.was_quoted(row[0]);
  }
  top_comment.remove_prefix(std::min(top_comment.find_first_not_of("#%/"), top_comment.size()));
  if (splitter_.split(top_comment, row)) last_top_comment_.assign(row.begin(), row.end());
  top_comment_names_ends_ = named_ends(last_top_comment_).has_value();
}

void TableReader::note_comment(std::string_view line) {
  constexpr usize kMostKept = 256;
  const usize mark_length = line.starts_with("//") ? 2 : 1;
  if (!doubts_comments_ || line.size() == mark_length || line[mark_length] == ' ') return;
  Row row;
  splitter_.split(line, row);
  const auto is_alike = [&](const DoubtfulComment& known) {
    return known.width == row.size() && known.is_above_rows != saw_row_;
  };
  if (row.size() < 2 || doubtful_comments_.size() == kMostKept ||
      std::ranges::any_of(doubtful_comments_, is_alike))
    return;
  const bool is_header = !saw_row_ && row.size() == last_top_comment_.size() && row[1] == last_top_comment_[1] &&
                         top_comment_names_ends_;
  if (!is_header)
    doubtful_comments_.push_back(
        {std::string(row[0]), std::string(row[1]), row.size(), source_.line_number(), !saw_row_});
}

bool TableReader::next(Row& row) {
  if (!next_of(source_, row, [this](std::string_view line) { note_comment(line); })) {
    if (joined_.empty()) return false;
    source_.set_line_number(source_.line_number() - static_cast<u64>(std::ranges::count(joined_, '\n')));
    source_.fail_here("a quote is never closed");
  }
  if (row.size() > kMostFields) source_.fail_here("the row has more fields than the limit of {}", kMostFields);
  saw_row_ = true;
  return true;
}

void TableReader::skip(usize rows) {
  for (Row row; rows > 0 && next(row);) --rows;
}

void TableReader::refuse(std::string_view problem, std::string_view advice) const {
  constexpr usize kRowsShown = 4;
  std::string rows;
  for (const OwnedRow& row : preview().first(std::min(preview_.size(), kRowsShown))) rows += shown_row(row);
  if (!rows.empty())
    rows.insert(0, fmt::format("Its first rows, split at each {}:\n", separator_name(splitter_.separator())));
  fail("{}{} {}.\n{}{}", source_.name(), problem.starts_with("line ") ? "," : ":", problem, rows,
       with_options_spelled(advice));
}

void TableReader::refuse_comment(const DoubtfulComment& comment) const {
  refuse(fmt::format("line {}: {} could start a comment or a row", comment.line, excerpt(comment.first)),
         "Say `--comments no` if such lines are rows, or `--comments yes` to skip them");
}

void TableReader::refuse_row(std::string_view problem, std::string_view advice) const {
  refuse(fmt::format("line {}: {}", source_.line_number(), problem), advice);
}

}  // namespace jdmix
