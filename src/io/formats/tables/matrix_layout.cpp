#include "io/formats/tables/matrix_layout.hpp"

#include <functional>
#include <set>

#include "io/formats/tables/columns.hpp"
#include "io/text/column_names.hpp"
#include "io/text/words.hpp"

namespace jdmix {
namespace {

bool is_cell(std::string_view text) { return is_absent(text) || text == "-" || cell_value(text); }

/// The numbers of some rows, from one column on. What is absent counts as 0.
class Cells {
 public:
  Cells(Rows rows, usize margin)
      : rows_(rows), margin_(margin), columns_(std::max(widest(rows), margin) - margin) {}

  [[nodiscard]] double at(usize row, usize column) const {
    return cell_value(cell(rows_[row], margin_ + column)).value_or(0);
  }

  template <class Holds>
  [[nodiscard]] bool all(const Holds& holds) const {
    return std::ranges::all_of(rows_, [&](const OwnedRow& row) {
      return std::ranges::all_of(std::span(row).subspan(std::min(margin_, row.size())), holds);
    });
  }

  [[nodiscard]] bool are_binary() const {
    return !rows_.empty() && all([](std::string_view text) {
      const double value = cell_value(text).value_or(is_cell(text) ? 0 : -1);
      return value == 0 || value == 1;
    });
  }

  /// These two judge the largest square at the top left.
  [[nodiscard]] bool are_symmetric() const {
    for (usize i = 0; i < side(); ++i) {
      for (usize j = 0; j < i; ++j) {
        if (at(i, j) != at(j, i)) return false;
      }
    }
    return true;
  }

  [[nodiscard]] bool have_empty_diagonal() const {
    for (usize row = 0; row < side(); ++row) {
      if (at(row, row) != 0) return false;
    }
    return true;
  }

  /// Rows that would be loops at a vertex 0, if the first two columns were ends.
  [[nodiscard]] usize rows_that_open_with_zeros() const {
    usize count = 0;
    for (usize row = 0; row < rows_.size(); ++row) count += at(row, 0) == 0 && at(row, 1) == 0 ? 1 : 0;
    return count;
  }

  [[nodiscard]] bool are_often_zero(usize columns) const {
    usize others = 0;
    for (usize row = 0; row < rows_.size(); ++row) {
      for (usize column = 0; margin_ + column < rows_[row].size(); ++column)
        others += at(row, column) != 0 ? 1 : 0;
    }
    return 4 * others <= 3 * rows_.size() * columns;
  }

 private:
  [[nodiscard]] usize side() const { return std::min(rows_.size(), columns_); }

  Rows rows_;
  usize margin_;
  usize columns_;
};

using Names = std::span<const std::string>;

bool are_distinct(Names names) {
  return std::set<std::string_view>(names.begin(), names.end()).size() == names.size();
}

/// Whole numbers that rise, as ids and years do, and cells seldom.
bool rise(Names names) {
  const auto falls = [](const std::string& a, const std::string& b) {
    return !whole_number(a) || !whole_number(b) || whole_number(a) >= whole_number(b);
  };
  return names.size() >= 3 && std::ranges::adjacent_find(names, falls) == names.end();
}

OwnedRow first_column(Rows rows) {
  OwnedRow names;
  for (const OwnedRow& row : rows) names.push_back(row[0]);
  return names;
}

/// Whether every row is named after another of the columns.
bool name_the_same(Names columns, Names rows) {
  std::set<std::string> names;
  for (const std::string& name : columns) names.insert(comparable_name(name));
  return rows.size() >= 2 && std::ranges::all_of(rows, [&](const std::string& name) {
           return names.erase(comparable_name(name)) > 0;
         });
}

/// An adjacency matrix of numbers that needs no row or column taken off. The first rows of a large sparse matrix
/// have an empty diagonal wherever they are cut, so only symmetry tells there.
bool is_bare_square(Rows rows, usize margin, bool is_whole) {
  const Cells cells(rows, margin);
  const usize columns = widest(rows) - margin;
  if (rows.size() < 2 || (is_whole ? rows.size() != columns : rows.size() > columns) || !cells.all(is_cell))
    return false;
  // A first row or column that rises is more likely names than cells.
  const bool has_border = rows.size() > 3 && (rise(rows[0]) || rise(first_column(rows)));
  if (cells.are_symmetric()) return !has_border || !Cells(rows.subspan(1), margin + 1).are_binary();
  return is_whole && !has_border && cells.have_empty_diagonal();
}

/// A word among numbers may be a name among others, or a mistyped cell.
bool few_are_words(Names names) {
  const auto words =
      static_cast<usize>(std::ranges::count_if(names.subspan(names.empty() ? 0 : 1), std::not_fn(is_cell)));
  return words > 0 && 2 * words < names.size();
}

enum class Answer : u8 { kNo, kOpen, kYes };

/// Whether the numbers in a first row or column are names. Names do not repeat, and are unlike the other cells.
Answer are_names(Names numbers, Rows others, usize margin, bool is_whole) {
  if (numbers.size() < 3 || !are_distinct(numbers) || others.empty()) return Answer::kNo;
  const Cells cells(others, margin);
  const bool are_whole =
      std::ranges::all_of(numbers, [](const std::string& text) { return whole_number(text).has_value(); });
  if (!are_whole) return Answer::kNo;
  if (cells.are_binary() || is_bare_square(others, margin, is_whole)) return Answer::kYes;
  return rise(numbers) || (numbers.size() > 3 && cells.are_often_zero(widest(others) - margin)) ? Answer::kOpen
                                                                                                : Answer::kNo;
}

/// For three or more columns whose names settle nothing.
Likeness likeness_by_numbers(Rows body, const MatrixLayout& layout, bool is_whole) {
  const usize margin = layout.has_row_names ? 1 : 0;
  const usize columns = layout.columns;
  const Cells cells(body, margin);
  const bool is_often_zero = cells.are_often_zero(columns);
  // Three weighted edges are a square too, so it takes both signs.
  const bool is_square = is_whole ? body.size() == columns : body.size() <= columns;
  const int signs = is_square ? (cells.are_symmetric() ? 1 : 0) + (cells.have_empty_diagonal() ? 1 : 0) : 0;
  if (signs > (columns == 3 ? 1 : 0) || (is_often_zero && columns > 3 && cells.rows_that_open_with_zeros() > 1))
    return Likeness::kCertain;
  const bool are_all_whole =
      cells.all([](std::string_view text) { return is_absent(text) || whole_number(text); });
  const bool has_fractional_ends = !has_whole_numbers(body, margin);
  const bool is_wide = columns > 4 && (are_all_whole || has_fractional_ends);
  const bool has_zeros_for_ends = is_often_zero && cells.rows_that_open_with_zeros() > 0;
  return signs > 0 || (is_square && columns > 3) || is_wide || has_zeros_for_ends ? Likeness::kPossible
                                                                                  : Likeness::kUnlike;
}

}  // namespace

std::string comparable_name(std::string_view name) {
  if (name.size() > 1 && name[0] == 'X' && is_digit(name[1])) name.remove_prefix(1);
  std::string comparable(name);
  std::ranges::replace_if(comparable, std::not_fn(is_letter_or_digit), '.');
  return comparable;
}

MatrixLayout::MatrixLayout(const TableReader& table, const ReadOptions& options)
    : rows_before(count_titles(table.preview())) {
  const Rows rows = table.preview().subspan(rows_before);
  const Names first = rows[0];
  const Rows below = rows.subspan(1);
  const OwnedRow names_below = first_column(below);
  const bool is_whole = table.preview_is_whole();
  const bool words_below = !std::ranges::all_of(names_below, is_cell);
  const bool corner_is_word = !is_cell(first[0]);
  const bool is_one_short = first.size() + 1 == widest(below) && are_distinct(first);

  const usize margin = words_below ? 1 : 0;
  const Names numbers = first.subspan(corner_is_word || first[0].empty() ? 1 : 0);
  const bool has_corner_sign = (first[0].empty() && are_distinct(first)) ||
                               (!below.empty() && corner_is_word != words_below && !few_are_words(names_below));
  const bool has_header_words = has_corner_sign || !std::ranges::all_of(first.subspan(1), is_cell);
  Answer header =
      is_bare_square(rows, margin, is_whole) ? Answer::kNo : are_names(numbers, below, margin, is_whole);
  const bool names_rows_too = numbers.size() >= 3 && !is_bare_square(rows, margin, is_whole) &&
                              name_the_same(first.subspan(1), names_below);
  if (has_header_words || names_rows_too || (is_one_short && numbers.size() >= 3 && are_distinct(names_below)))
    header = Answer::kYes;
  if (!has_corner_sign && !is_one_short && few_are_words(first)) header = Answer::kOpen;
  const bool has_header = options.header.value_or(header == Answer::kYes);
  header_is_open = !options.header && header == Answer::kOpen;

  const Rows body = has_header ? below : rows;
  const OwnedRow names = first_column(body);
  has_empty_corner = has_header && (first[0].empty() || is_one_short);
  Answer row_names = is_bare_square(body, 0, is_whole) ? Answer::kNo : are_names(names, body, 1, is_whole);
  if (has_empty_corner || !std::ranges::all_of(names, is_cell) ||
      (has_header && name_the_same(first.subspan(1), names)) ||
      (row_names == Answer::kOpen && rise(names) && (has_header || names.size() > 5))) {
    row_names = Answer::kYes;
  }
  if (!has_empty_corner && !has_header && few_are_words(names)) row_names = Answer::kOpen;
  has_row_names = options.row_names.value_or(row_names == Answer::kYes);
  row_names_are_open = !options.row_names && row_names == Answer::kOpen;
  if (has_header) {
    const bool has_corner = has_row_names && (first[0].empty() || !is_one_short);
    column_names.assign(first.begin() + (has_corner ? 1 : 0), first.end());
    ++rows_before;
  }
  columns = has_header ? column_names.size() : first.size() - (has_row_names ? 1 : 0);
}

Likeness likeness_to_matrix(const TableReader& table, const MatrixLayout& layout) {
  const Rows body = table.preview().subspan(layout.rows_before);
  const bool has_header = !layout.column_names.empty();
  const usize columns = layout.columns;
  const Cells cells(body, layout.has_row_names ? 1 : 0);
  if (body.size() < 2 || columns < 2) return Likeness::kUnlike;
  const OwnedRow names = layout.has_row_names ? first_column(body) : OwnedRow();
  if (!cells.all(is_cell)) {
    // If the names show a matrix, its reader will say which cell is no number.
    const bool is_named_square = layout.has_empty_corner && std::ranges::all_of(names, is_word) &&
                                 name_the_same(layout.column_names, names);
    return is_named_square ? Likeness::kCertain : Likeness::kUnlike;
  }

  const bool rows_have_words = std::ranges::any_of(names, is_word);
  if (rows_have_words && name_the_same(layout.column_names, names)) return Likeness::kCertain;
  const OwnedRow& top = table.preview()[layout.rows_before - (has_header ? 1 : 0)];
  const bool is_binary = cells.are_binary();
  const bool comment_fits = !has_header && table.last_top_comment().size() == top.size();
  if (named_ends(comment_fits ? table.last_top_comment() : top) && (!is_binary || columns <= 3))
    return Likeness::kUnlike;
  const bool is_named_table = rows_have_words && are_distinct(names);
  if (columns == 2) {
    if (is_named_table && layout.has_empty_corner) return is_binary ? Likeness::kCertain : Likeness::kPossible;
    // Two vertices have only four pairs, so more rows of 0 and 1 are hardly their edges.
    const bool is_tall = layout.has_row_names ? has_header && body.size() > 2 : body.size() > 4;
    return is_binary && is_tall ? Likeness::kPossible : Likeness::kUnlike;
  }
  if (is_binary && (body.size() > 2 || columns > 3 || has_header || rows_have_words)) return Likeness::kCertain;
  if (rows_have_words && !is_named_table) return Likeness::kUnlike;
  if (is_named_table && (layout.has_empty_corner || (has_header && cells.are_often_zero(columns))))
    return Likeness::kCertain;
  const Likeness by_numbers = likeness_by_numbers(body, layout, table.preview_is_whole());
  return is_named_table ? std::max(by_numbers, Likeness::kPossible) : by_numbers;
}

}  // namespace jdmix
