#pragma once

#include "io/text/table.hpp"
#include "model/records.hpp"

namespace jdmix {

/// What KONECT's and SNAP's files say of themselves in their first line.
struct Banner {
  explicit Banner(TextSource& source);

  bool is_bipartite = false;  ///< The two sides are numbered apart.
  Directions directions = Directions::kUndeclared;
  bool is_edge_list = false;
};

Input read_edge_list(TableReader& table, const Banner& banner, const ReadOptions& options);

}  // namespace jdmix
