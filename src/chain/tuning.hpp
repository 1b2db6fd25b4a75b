#pragma once

#include "support/types.hpp"

namespace jdmix {

/// An open pool is a matrix if it is small or dense, else lists if they are short, else a bit matrix or a hash
/// set.
struct PoolTuning {
  u32 small_cells = 4096;
  u32 dense_cells_per_stub = 0;
  u32 largest_byte_matrix = 0;
  u32 longest_list = 0;
  u32 bitset_cells_per_stub = 0;
};

/// The thresholds at which a layout changes its form. Tests move them, to send small graphs down the paths of
/// large ones.
struct Tuning {
  enum class Rows : u8 { kCheapest, kBits, kLists, kTransposed };

  u32 bitset_cells_per_edge = 1024;  ///< A sparser block gets a hash set.
  u32 heavy_cells_per_stub = 256;    ///< A sparser auxiliary matrix gets a hash set, or lists for rows.
  u32 largest_narrow_group = 65'535;
  u32 column_spacing = 1;     ///< Above 1, empty columns pad the rows of an auxiliary matrix.
  u32 words_per_strand = 24;  ///< A strand has this many pairs of rows, divided by their width.
  Rows rows = Rows::kCheapest;
  PoolTuning pools_on_cpu{.dense_cells_per_stub = 128,
                          .largest_byte_matrix = 1 << 19,
                          .longest_list = 64,
                          .bitset_cells_per_stub = 1024};
  /// A GPU has little shared memory, and the less a pool takes, the more warps run at once.
  PoolTuning pools_on_gpu{
      .small_cells = 8192, .dense_cells_per_stub = 32, .longest_list = 32, .bitset_cells_per_stub = 192};
  /// Without a constraint, a pool trades if a member lacks less than this share of another's neighbours.
  double trade_below = 0.25;
};

}  // namespace jdmix
