#pragma once

#include "io/text/table.hpp"

namespace jdmix {

/// Where the cells of a matrix are, as far as its first rows tell.
struct MatrixLayout {
  MatrixLayout(const TableReader& table, const ReadOptions& options);

  usize rows_before = 0;  ///< Titles and the header.
  OwnedRow column_names;  ///< Empty without a header.
  bool has_row_names = false;
  bool has_empty_corner = false;    ///< The header has no name for the column of row names.
  bool header_is_open = false;      ///< The first row could be numbers that name the columns.
  bool row_names_are_open = false;  ///< The same, for the first column.
  usize columns = 0;                ///< Without the row names.
};

enum class Likeness : u8 { kUnlike, kPossible, kCertain };

/// How much a table that the user did not call a matrix looks like one.
Likeness likeness_to_matrix(const TableReader& table, const MatrixLayout& layout);

/// A name as far as it survives R, which turns "Ann Lee" into "Ann.Lee", and "7" into "X7".
std::string comparable_name(std::string_view name);

}  // namespace jdmix
