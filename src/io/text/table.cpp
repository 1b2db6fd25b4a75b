#include "io/text/table.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>

#include "io/text/words.hpp"

namespace jdmix {
namespace {

constexpr usize kPreviewBytes = usize{1} << 16;
constexpr usize kPreviewRows = 400;
constexpr usize kMostFields = usize{1} << 20;

/// A spreadsheet's error values start with # too, but stand for data that is missing.
bool starts_comment(std::string_view line) {
  if (!line.starts_with('#')) return line.starts_with('%') || line.starts_with("//");
  constexpr std::array kErrors{"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"};
  return std::ranges::none_of(kErrors, [&](const char* error) { return line.starts_with(error); });
}

/// True for text that a spreadsheet would run, however many apostrophes already shield it.
bool looks_like_formula(std::string_view text) {
  const usize first = text.find_first_not_of('\'');
  return first != std::string_view::npos &&
         std::string_view("=+-@\t\r").find(text[first]) != std::string_view::npos;
}

std::string in_quotes(std::string_view text) {
  return '"' + boost::replace_all_copy(std::string(text), "\"", "\"\"") + '"';
}

/// The first whole lines that are neither blank nor comments.
std::vector<std::string_view> first_lines(TextSource& source, bool& is_whole) {
  for (usize bytes = kPreviewBytes;; bytes *= 4) {
    std::string_view text = source.peek(bytes);
    is_whole = text.size() < bytes;
    if (!is_whole) text = text.substr(0, text.find_last_of("\r\n") + 1);
    std::vector<std::string_view> lines;
    while (!text.empty() && lines.size() < kPreviewRows) {
      const usize length = std::min(text.find_first_of("\r\n"), text.size());
      const std::string_view line = text.substr(0, length);
      if (!trim(line).empty() && !starts_comment(trim(line))) lines.push_back(line);
      text.remove_prefix(std::min(length + 1, text.size()));
    }
    const bool is_enough = is_whole || lines.size() >= 4 || bytes > source.limits().line_bytes / 4;
    is_whole = is_whole && text.empty();
    if (is_enough) return lines;
  }
}

/// The separator that gives most lines at least two fields. Blanks come last, since names have them too, unless
/// they clearly do the job: between two numbers, or before a weight with a decimal comma.
char choose_separator(const std::vector<std::string_view>& lines) {
  Row row;
  const auto lines_where = [&](char separator, const auto& holds) {
    RowSplitter splitter(separator);
    return static_cast<usize>(
        std::ranges::count_if(lines, [&](auto line) { return splitter.split(line, row) && holds(line); }));
  };
  const usize clearly_blank = lines_where(' ', [&](std::string_view line) {
    if (row.size() < 2) return false;
    const bool has_decimal_comma = row.size() > 2 && real_number(row.back()) &&
                                   line.find('\t') == std::string_view::npos &&
                                   row[0].find_first_of(",;") == std::string_view::npos &&
                                   row[1].find_first_of(",;") == std::string_view::npos;
    return (whole_number(row[0]) && whole_number(row[1])) || has_decimal_comma;
  });
  const usize tabbed = lines_where('\t', [&](std::string_view) { return row.size() >= 2; });
  if (2 * clearly_blank > lines.size() && tabbed < lines.size()) return ' ';
  char best = ' ';
  usize most = (lines.size() - (lines.empty() ? 0 : 1)) / 2;
  for (const char separator : {'\t', ';', ',', '|'}) {
    if (const usize count = lines_where(separator, [&](std::string_view) { return row.size() >= 2; });
        count > most) {
      best = separator;
      most = count;
    }
  }
  return best;
}

}  // namespace

bool RowSplitter::take_quoted(std::string_view& rest, std::string_view& field) {
  const usize begin = unquoted_.size();
  for (usize at = 1; at < rest.size(); ++at) {
    if (rest[at] == '"' && rest.substr(++at, 1) != "\"") {
      rest.remove_prefix(at);
      field = std::string_view(unquoted_).substr(begin);
      return true;
    }
    unquoted_ += rest[at];
  }
  return false;
}

bool RowSplitter::split(std::string_view line, Row& row) {
  row.clear();
  unquoted_.clear();
  unquoted_.reserve(line.size());  // Fields point into it, so it must not move.
  const bool by_blanks = separator_ == ' ';
  const auto ends_field = [&](char letter) { return by_blanks ? is_blank(letter) : letter == separator_; };
  while (row.size() < kMostFields) {
    while (!line.empty() && is_blank(line.front()) && (by_blanks || line.front() != separator_))
      line.remove_prefix(1);
    if (line.empty()) break;
    if (row.size() >= 2 && (line.front() == '{' || (by_blanks && line.front() == '#'))) {
      saw_attributes_ = saw_attributes_ || (line.front() == '{' && !line.starts_with("{}"));
      break;
    }
    const std::string_view whole = line;
    std::string_view field;
    const bool is_quoted = line.front() == '"';
    if (is_quoted && !take_quoted(line, field)) return false;
    usize length = 0;
    while (length < line.size() && !ends_field(line[length])) ++length;
    // Text after a closing quote shows that the quotes were part of the name.
    if (!is_quoted || !trim(line.substr(0, length)).empty())
      field = trim(whole.substr(0, whole.size() - line.size() + length));
    if (!by_blanks && field.starts_with('\'') && looks_like_formula(field)) field.remove_prefix(1);
    row.push_back(field);
    line.remove_prefix(std::min(length + 1, line.size()));
  }
  while (!row.empty() && row.back().empty()) row.pop_back();
  return true;
}

TableReader::TableReader(TextSource& source) : source_(source), splitter_(' ') {
  std::vector<std::string_view> lines = first_lines(source, preview_is_whole_);
  if (!lines.empty() && lines.front().size() == 5 && lines.front().starts_with("sep=")) {
    splitter_ = RowSplitter(lines.front().back());
    lines.erase(lines.begin());
  } else {
    splitter_ = RowSplitter(choose_separator(lines));
  }
  Row row;
  for (const std::string_view line : lines) {
    if (splitter_.split(line, row) && !row.empty()) preview_.emplace_back(row.begin(), row.end());
  }
}

TableReader::TableReader(TextSource& source, char separator)
    : source_(source), splitter_(separator), has_comments_(false) {}

bool TableReader::is_comment(std::string_view line) {
  line = trim(line);
  if (source_.line_number() == 1 && line.size() == 5 && line.starts_with("sep=")) return true;
  if (!starts_comment(line)) return false;
  if (line.size() > 1 && !is_blank(line[1]) && !skipped_tight_comment(line.front())) tight_marks_ += line.front();
  return true;
}

bool TableReader::next(Row& row) {
  for (std::string_view line; source_.next_line(line);) {
    if (has_comments_ && is_comment(line)) continue;
    if (!splitter_.split(line, row)) {
      // A quoted field may hold line breaks.
      const std::string opened_at = source_.place();
      constexpr u32 kMostLines = 100;
      joined_ = line;
      for (u32 lines = 0; !splitter_.split(joined_, row); ++lines) {
        if (lines == kMostLines || joined_.size() > source_.limits().line_bytes || !source_.next_line(line)) {
          fail("{}: a quote is never closed", opened_at);
        }
        joined_.append("\n").append(line);
      }
    }
    if (!row.empty()) return true;
  }
  return false;
}

std::string csv_field(std::string_view label) {
  const bool is_negative_number = label.starts_with('-') && plain_number(label.substr(1));
  const std::string text =
      std::string(looks_like_formula(label) && !is_negative_number ? 1 : 0, '\'').append(label);
  const bool needs_quotes = text.find_first_of(",;|\t\"\r\n") != std::string::npos || trim(text) != text ||
                            starts_comment(text) || text.starts_with('{');
  return needs_quotes ? in_quotes(text) : text;
}

std::string blank_separated_field(std::string_view label) {
  const bool needs_quotes =
      label.empty() || label.find_first_of(" ,;|\t\"\r\n#{") != std::string_view::npos || starts_comment(label);
  return needs_quotes ? in_quotes(label) : std::string(label);
}

}  // namespace jdmix
