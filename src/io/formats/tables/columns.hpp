// Questions about the columns of a table's first rows.
#pragma once

#include <algorithm>

#include "io/text/table.hpp"

namespace jdmix {

/// Empty where the row has ended.
inline std::string_view cell(const OwnedRow& row, usize column) {
  return column < row.size() ? std::string_view(row[column]) : std::string_view();
}

/// Neither empty, nor a missing value, nor a number.
bool is_word(std::string_view text);
bool is_absent(std::string_view text);

/// A number, or TRUE or FALSE.
std::optional<double> cell_value(std::string_view text);

/// Whether the column has a cell that is not absent, and all such cells satisfy `holds`.
template <class Holds>
bool column_is(Rows rows, usize column, const Holds& holds) {
  const auto is_absent_in = [&](const OwnedRow& row) { return is_absent(cell(row, column)); };
  return !std::ranges::all_of(rows, is_absent_in) &&
         std::ranges::all_of(rows, [&](const OwnedRow& row) { return is_absent_in(row) || holds(row[column]); });
}

bool has_numbers(Rows rows, usize column);
bool has_whole_numbers(Rows rows, usize column);
bool has_no_repeats(Rows rows, usize column);
usize widest(Rows rows);

/// How many rows of a single word open the table, as a title does.
usize count_titles(Rows rows);

/// The column that the user chose, by its number from 1 or by its name among `names`.
std::optional<usize> chosen_column(const std::string& choice, const OwnedRow& names);

/// Throws unless the table has a first row.
void require_rows(TableReader& table);

}  // namespace jdmix
