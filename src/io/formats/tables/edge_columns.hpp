#pragma once

#include "io/text/column_names.hpp"
#include "io/text/table.hpp"

namespace jdmix {

/// Where the edges of a table are, as far as its first rows tell.
struct EdgeColumns {
  usize titles = 0;
  OwnedRow header;                 ///< As it stands in the file; empty if there is none.
  bool header_is_settled = false;  ///< By the user, or by two signs that agree.
  OwnedRow names;                  ///< Of the columns, from the header or from a comment; may be empty.
  EndColumns ends;
  bool ends_are_settled = false;  ///< By the user, by their names, or by the format.
  bool ends_are_open = false;     ///< The first rows allow several readings, so the user must choose.
  std::optional<usize> weight;
  usize width = 0;  ///< Of a whole row.

  [[nodiscard]] usize rows_before() const { return titles + (header.empty() ? 0 : 1); }
};

/// With `first_two_are_ends`, the table needs no other sign of that.
EdgeColumns find_edge_columns(const TableReader& table, const ReadOptions& options, bool first_two_are_ends);

/// Refuses the table, with the option that chooses its ends.
[[noreturn]] void ask_for_ends(const TableReader& table, const EdgeColumns& columns, std::string_view problem);

inline constexpr const char* kHeaderAdvice = "Say `--header yes` or `--header no`";

}  // namespace jdmix
