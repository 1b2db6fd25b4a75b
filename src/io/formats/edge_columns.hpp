#pragma once

#include "io/text/table.hpp"

namespace jdmix {

/// Where the edges of a table are.
struct EdgeColumns {
  usize rows_before = 0;  ///< Titles and the header.
  usize source = 0;
  usize target = 1;
  OwnedRow header;
  bool header_is_guessed = false;  ///< From its looks, and not from words such as "source".
  bool header_is_certain = false;  ///< The user said whether there is one.
};

/// Finds them from the first rows. Throws if the table is a matrix, or if its first row could be either a header
/// or an edge.
EdgeColumns find_edge_columns(const TableReader& table, const TextSource& source, const ReadOptions& options);

}  // namespace jdmix
