#include "io/text/row_splitter.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <functional>

#include "io/text/words.hpp"

namespace jdmix {
namespace {

constexpr usize kNowhere = std::string_view::npos;

/// True for text that a spreadsheet would run, however many apostrophes already shield it.
bool looks_like_formula(std::string_view text) {
  const usize first = text.find_first_not_of('\'');
  return first != kNowhere && std::string_view("=+-@\t\r").find(text[first]) != kNowhere;
}

/// The length of a tuple such as "(0, 1)" at the start of `text`, as NetworkX names the vertices of a grid, or 0.
usize tuple_length(std::string_view text) {
  usize depth = 0;
  for (usize at = 0; at < text.size(); ++at) {
    depth += text[at] == '(' ? 1 : 0;
    if (text[at] == ')' && --depth == 0) return text.substr(0, at).find(", ") == kNowhere ? 0 : at + 1;
  }
  return 0;
}

}  // namespace

bool RowSplitter::ends_field(char letter) const {
  return letter == separator_ || (letter == '\t' && separator_ == kBlanks);
}

usize RowSplitter::field_length(std::string_view rest) const {
  usize length = 0;
  while (length < rest.size() && !ends_field(rest[length])) ++length;
  return length;
}

bool RowSplitter::was_quoted(std::string_view field) const {
  return !std::less()(field.data(), unquoted_.data()) &&
         std::less()(field.data(), unquoted_.data() + unquoted_.size());
}

bool RowSplitter::is_aside(std::string_view rest) {
  if (rest.front() == '#') return separator_ == kBlanks;
  rest = trim(rest);
  const bool is_dictionary = rest == "{}" || rest.starts_with("{'") || rest.starts_with("{\"");
  if (is_dictionary && rest != "{}") attributes_ = rest;
  return is_dictionary;
}

/// Appends what stands in the quotes that `rest` starts with. Returns their length, or `kNowhere` if they stay
/// open.
usize RowSplitter::unquote(std::string_view rest, char escape) {
  for (usize at = 1; at < rest.size(); ++at) {
    if (rest[at] == escape && rest.substr(at + 1, 1) == "\"") {
      ++at;
    } else if (rest[at] == '"') {
      return at + 1;
    }
    unquoted_ += rest[at];
  }
  return kNowhere;
}

bool RowSplitter::take_quoted(std::string_view& rest, std::string_view& field) {
  const usize begin = unquoted_.size();
  const auto end_of_field = [&](usize closed) { return closed + field_length(rest.substr(closed)); };
  const auto fills_field = [&](usize closed) {
    return closed != kNowhere && trim(rest.substr(closed, end_of_field(closed) - closed)).empty();
  };
  usize closed = unquote(rest, '"');
  if (!fills_field(closed) && allows_asides_) {
    unquoted_.resize(begin);
    if (const usize escaped = unquote(rest, '\\'); fills_field(escaped)) closed = escaped;
  }
  if (closed == kNowhere) return false;
  // Text after a closing quote shows that the quotes were part of the name.
  const bool is_quoted = fills_field(closed);
  if (!is_quoted) unquoted_.resize(begin);
  field = is_quoted ? std::string_view(unquoted_).substr(begin) : trim(rest.substr(0, end_of_field(closed)));
  rest.remove_prefix(end_of_field(closed));
  return true;
}

/// The fast path: takes fields as long as each starts with a letter that has no special meaning, and ends with no
/// blank. Returns false if that was the whole line.
bool RowSplitter::take_plain_fields(std::string_view& rest, Row& row) const {
  const char separator = separator_;
  const char other_separator = separator == kBlanks ? '\t' : separator;
  const char* const end = rest.data() + rest.size();
  const char* begin = rest.data();
  // Blanks, quotes, the apostrophe, # and ( all come before ) in ASCII.
  for (usize room = kMostFields - std::min(row.size(), kMostFields);
       room > 0 && begin != end && static_cast<unsigned char>(*begin) > ')' && *begin != '{' &&
       *begin != separator;
       --room) {
    const char* stop = begin + 1;
    while (stop != end && *stop != separator && *stop != other_separator) ++stop;
    if (is_blank(stop[-1])) break;
    row.emplace_back(begin, stop - begin);
    if (stop == end) return false;
    begin = stop + 1;
  }
  rest = {begin, end};
  return true;
}

bool RowSplitter::split(std::string_view line, Row& row) {
  row.clear();
  unquoted_.clear();
  // Fields point into it, so it must not move.
  if (unquoted_.capacity() < line.size()) unquoted_.reserve(line.size());
  attributes_ = {};
  trailing_empty_fields_ = 0;
  const bool by_blanks = separator_ == kBlanks;
  while (take_plain_fields(line, row) && row.size() <= kMostFields) {
    while (!line.empty() && is_blank(line.front()) && (by_blanks || line.front() != separator_))
      line.remove_prefix(1);
    if (line.empty()) {
      trailing_empty_fields_ = by_blanks ? 0 : 1;
      break;
    }
    const char first = line.front();
    if ((first == '#' || first == '{') && row.size() >= 2 && allows_asides_ && is_aside(line)) break;
    std::string_view field;
    if (first == '"') {
      if (!take_quoted(line, field)) return false;
    } else {
      usize length = first == '(' && by_blanks && row.size() < 2 ? tuple_length(line) : 0;
      length += field_length(line.substr(length));
      field = by_blanks ? line.substr(0, length) : trim(line.substr(0, length));
      line.remove_prefix(length);
    }
    if (!by_blanks && field.starts_with('\'') && looks_like_formula(field)) field.remove_prefix(1);
    row.emplace_back(field.data(), field.size());
    if (line.empty()) break;
    line.remove_prefix(1);
  }
  for (; !row.empty() && row.back().empty() && row.size() <= kMostFields; ++trailing_empty_fields_) row.pop_back();
  return true;
}

bool starts_comment(std::string_view line) {
  if (!line.starts_with('#')) return line.starts_with('%') || line.starts_with("//");
  return !is_missing_value(line.substr(0, line.find_first_of(" \t,;|")));  // Such as a spreadsheet's #N/A.
}

std::string in_quotes(std::string_view text) {
  return '"' + boost::replace_all_copy(std::string(text), "\"", "\"\"") + '"';
}

std::string csv_field(std::string_view label) {
  const bool is_negative_number = label.starts_with('-') && plain_number(label.substr(1));
  const std::string text =
      std::string(looks_like_formula(label) && !is_negative_number ? 1 : 0, '\'').append(label);
  const bool needs_quotes = text.find_first_of(",;|\t\"\r\n") != kNowhere || trim(text) != text ||
                            starts_comment(text) || text.starts_with('{');
  return needs_quotes ? in_quotes(text) : text;
}

std::string blank_separated_field(std::string_view label) {
  const bool needs_quotes =
      label.empty() || label.find_first_of(" ,;|\t\"\r\n#{") != kNowhere || starts_comment(label);
  return needs_quotes ? in_quotes(label) : std::string(label);
}

}  // namespace jdmix
