#pragma once

#include "support/types.hpp"

namespace jdmix {

/// The thresholds at which a layout changes its form. Tests move them, to send small graphs down the paths of
/// large ones.
struct Tuning {
  enum class Rows : u8 { kCheapest, kBits, kLists };

  u32 bitset_cells_per_edge = 1024;  ///< A sparser block gets a hash set.
  u32 heavy_cells_per_stub = 256;    ///< A sparser auxiliary matrix gets a hash set, or lists for rows.
  u32 largest_narrow_class = 65'535;
  u32 column_spacing = 1;  ///< Above 1, empty columns pad the rows of an auxiliary matrix.
  u32 pairs_per_strand = 16;
  Rows rows = Rows::kCheapest;
};

}  // namespace jdmix
