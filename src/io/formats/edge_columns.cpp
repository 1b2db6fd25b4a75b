#include "io/formats/edge_columns.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <span>

#include "io/text/words.hpp"

namespace jdmix {
namespace {

using Rows = std::span<const OwnedRow>;
using Words = std::pair<std::string_view, std::string_view>;

constexpr usize kMostTitleRows = 8;
constexpr std::array kEndWords{Words{"source", "target"}, Words{"from", "to"},     Words{"src", "dst"},
                               Words{"src", "dest"},      Words{"src", "tgt"},     Words{"source", "dest"},
                               Words{"origin", "dest"},   Words{"sender", "rece"}, Words{"sender", "recipient"},
                               Words{"start", "end"},     Words{"head", "tail"},   Words{"ego", "alter"}};

/// In lower case, without blanks or punctuation.
std::string squeezed(std::string_view name) {
  std::string letters = lowercase(name);
  std::erase_if(letters,
                [](char letter) { return std::string_view(" _-.:#").find(letter) != std::string_view::npos; });
  return letters;
}

/// The two columns that `row` names as the ends of an edge, such as "Source" and "Target", or "from_id" and
/// "to_id".
std::optional<std::pair<usize, usize>> named_ends(const OwnedRow& row) {
  constexpr usize kMostColumns = 64;
  std::vector<std::string> names;
  for (usize column = 0; column < std::min(row.size(), kMostColumns); ++column)
    names.push_back(squeezed(row[column]));
  for (const auto& [from, to] : kEndWords) {
    for (usize a = 0; a < names.size(); ++a) {
      for (usize b = 0; b < names.size() && names[a].starts_with(from); ++b) {
        const std::string_view rest = std::string_view(names[a]).substr(from.size());
        if (names[b].starts_with(to) && names[b].ends_with(rest)) return std::pair(a, b);
      }
    }
  }
  return std::nullopt;
}

/// Such as "node1" and "node2", or "Gene A" and "Gene B", where no other row has that stem.
bool has_numbered_ends(Rows rows) {
  const std::string a = squeezed(rows[0][0]);
  const std::string b = squeezed(rows[0][1]);
  if (a.size() < 3 || a.size() != b.size()) return false;
  const std::string stem = a.substr(0, a.size() - 1);
  const bool are_paired = (a == stem + "1" && b == stem + "2") || (a == stem + "a" && b == stem + "b");
  return are_paired && !real_number(stem) && rows.size() > 1 &&
         std::ranges::none_of(rows.subspan(1), [&](const OwnedRow& row) {
           return row != rows[0] && squeezed(row[0]).starts_with(stem);
         });
}

/// True if the first row has a word in a column where all later rows have numbers.
bool has_words_over_numbers(Rows rows) {
  const auto is_word_over_numbers = [&](usize column) {
    return !real_number(rows[0][column]) && std::ranges::all_of(rows.subspan(1), [&](const OwnedRow& row) {
      return row == rows[0] || (column < row.size() && real_number(row[column]));
    });
  };
  if (rows.size() < 2 || real_number(rows[0][0]) || real_number(rows[0][1])) return false;
  return (is_word_over_numbers(0) && is_word_over_numbers(1)) || (rows[0].size() > 2 && is_word_over_numbers(2));
}

/// True if the first row shares no label with the others, though nearly all of those share one.
bool first_row_stands_alone(Rows rows) {
  constexpr usize kFewestRows = 10;
  std::map<std::string_view, u32> uses;
  for (const OwnedRow& row : rows) {
    for (usize column = 0; column < std::min<usize>(row.size(), 2); ++column) ++uses[row[column]];
  }
  const auto stands_alone = [&](const OwnedRow& row) {
    return row.size() >= 2 && uses[row[0]] == 1 && uses[row[1]] == 1;
  };
  return rows.size() > kFewestRows && stands_alone(rows[0]) &&
         static_cast<usize>(std::ranges::count_if(rows.subspan(1), stands_alone)) <= rows.size() / 20;
}

/// A square of numbers, perhaps with labels around it, or wide rows of zeros and ones.
bool is_matrix(const TableReader& table) {
  const Rows rows = table.preview();
  if (rows.size() < 3) return false;
  const usize width = rows[1].size();
  bool is_binary = true;
  for (const OwnedRow& row : rows.subspan(1)) {
    if (row.size() != width) return false;
    for (usize column = 1; column < width; ++column) {
      const auto value = real_number(row[column]);
      if (!value) return false;
      is_binary = is_binary && (*value == 0 || *value == 1);
    }
  }
  constexpr usize kWiderThanAnyEdgeList = 32;
  const bool is_square = rows.size() == width || (width > 3 && rows.size() + 1 == width);
  bool has_empty_diagonal = is_square;
  for (usize row = 1; has_empty_diagonal && row < rows.size(); ++row)
    has_empty_diagonal = real_number(rows[row][row + width - rows.size()]) == 0.0;
  if (width >= kWiderThanAnyEdgeList && (is_binary || rows.size() <= width)) return true;
  return width >= 3 && table.preview_is_whole() && is_square && (is_binary || has_empty_diagonal);
}

}  // namespace

EdgeColumns find_edge_columns(const TableReader& table, const TextSource& source, const ReadOptions& options) {
  if (options.format.empty() && is_matrix(table)) {
    fail(
        "{} looks like an adjacency matrix, not an edge list. Save one edge on each line, or use Matrix Market; "
        "if "
        "its first two columns are edges after all, say --input-format edges",
        source.name());
  }
  EdgeColumns columns;
  columns.header_is_certain = options.header.has_value();
  Rows rows = table.preview();
  if (options.header == false || rows.empty()) return columns;
  const auto take_header = [&](usize row) {
    columns.rows_before = row + 1;
    columns.header = rows[row];
    if (const auto ends = named_ends(rows[row])) {
      std::tie(columns.source, columns.target) = *ends;
    } else if (rows[row].size() > 2 && rows[row][0].empty()) {  // The index column of pandas or R.
      columns.source = 1;
      columns.target = 2;
    }
    return columns;
  };

  // Rows of one field cannot be edges, so before a header they are titles.
  usize first = 0;
  while (first < std::min(rows.size() - 1, kMostTitleRows) && rows[first].size() < 2 &&
         !real_number(rows[first][0]))
    ++first;
  if (options.header == true) return take_header(first);
  const Rows body = rows.subspan(first);
  if (body[0].size() < 2) return columns;
  if (named_ends(body[0]) || body[0][0].empty() || has_numbered_ends(body) || has_words_over_numbers(body)) {
    columns.header_is_guessed = !named_ends(body[0]);
    return take_header(first);
  }
  if (table.splitter().separator() != ' ' && !real_number(body[0][0]) && table.preview_is_whole() &&
      first_row_stands_alone(body)) {
    fail("{}: the first row, {} and {}, could be a header or an edge; say --header yes or --header no",
         source.name(), excerpt(body[0][0]), excerpt(body[0][1]));
  }
  return columns;
}

}  // namespace jdmix
