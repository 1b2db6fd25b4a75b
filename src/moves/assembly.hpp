// How `factor` turns auxiliary matrices and sampled blocks into the owners of one replica.
#pragma once

#include "moves/proposals.hpp"
#include "moves/trade.hpp"

namespace jdmix {

struct StubRange {
  u32 begin;
  u32 count;
};

/// One class of a block that is sampled on canonical labels, where the heavy vertices come first.
struct CanonicalSide {
  u32 order;  ///< Where the map from canonical labels to local indices lies, behind the owners.
  u32 size;
  u32 heavy_at;  ///< The heavy vertices open the map, or close it if the complement is sampled.
  u32 heavy_count;
  u32 first_stub;
  u32 first_canonical_stub;
};

/// A block that is no star. Its class a and its class b share one map if it is diagonal.
struct CanonicalBlock {
  CanonicalSide a;
  CanonicalSide b;
  PairSet complement;  ///< The bitset of the sampled edges, if those are the complement.
  u32 edges;
  bool diagonal;
  bool is_complement;
};

struct FactorTables {
  const AuxiliaryMatrix* matrices;
  const u32* start_rows;
  const u32* column_targets;  ///< For each column, where the list of its heavy vertices goes.
  const StubRange* stars;     ///< For each star block, the stubs to shuffle.
  const u32* star_bundles;    ///< Bundle k is the stars from entry k to entry k + 1. They share a generator.
  const CanonicalBlock* blocks;
  u32 matrix_count;
  u32 bundle_count;
  u32 block_count;
};

template <class Rows>
JDMIX_HD void shuffle_rows(const AuxiliaryMatrix& matrix, u32 matrix_index, Rows rows, u64 seed, u64 replica) {
  Generator generator(RandomStream{seed, replica, Purpose::kRowShuffle}.block(matrix_index));
  for (u32 row = 1; row < matrix.rows; ++row) {
    const Rows a = rows + usize{row} * matrix.width;
    const Rows b = rows + usize{generator.below(row + 1)} * matrix.width;
    for (u32 w = 0; w < matrix.width; ++w) {
      const u32 word = a[w];
      a[w] = b[w];
      b[w] = word;
    }
  }
}

/// Appends `first` plus the position of each bit to a list, and returns its new end.
template <class Index>
JDMIX_HD Index* append_vertices(Index* list, u32 first, u32 bits) {
  for (; bits != 0; bits &= bits - 1) *list++ = static_cast<Index>(first + lowest_one(bits));
  return list;
}

/// Lists the heavy vertices of each column, in ascending order. `cursors` has room for the matrix's columns.
template <class Index, class Rows>
JDMIX_HD void list_heavy_vertices(const FactorTables& tables, const AuxiliaryMatrix& matrix, Rows rows,
                                  u32* cursors, Index* owner) {
  for (u32 column = 0; column < matrix.columns; ++column) {
    cursors[column] = tables.column_targets[matrix.first_column + column];
  }
  if (matrix.is_transposed) {
    for (u32 column = 0; column < matrix.columns; ++column, rows = rows + matrix.width) {
      Index* list = owner + cursors[column];
      for (u32 w = 0; w < matrix.width; ++w) list = append_vertices(list, 32 * w, rows[w]);
    }
    return;
  }
  for (u32 vertex = 0; vertex < matrix.rows; ++vertex, rows = rows + matrix.width) {
    if (matrix.is_list) {
      for (u32 w = 0; w < matrix.width; ++w) owner[cursors[rows[w]]++] = static_cast<Index>(vertex);
      continue;
    }
    for (u32 w = 0; w < matrix.width; ++w) {
      for (u32 bits = rows[w]; bits != 0; bits &= bits - 1) {
        owner[cursors[32 * w + lowest_one(bits)]++] = static_cast<Index>(vertex);
      }
    }
  }
}

/// On one side of a star block no vertex has two stubs, so every order of the stubs is a simple graph, and each
/// graph arises equally often.
template <class Index>
JDMIX_HD void shuffle_stars(const FactorTables& tables, u32 bundle, u64 seed, u64 replica, Index* owner) {
  Generator generator(RandomStream{seed, replica, Purpose::kStarShuffle}.block(bundle));
  const u32 end = tables.star_bundles[bundle + 1];
  for (u32 star = tables.star_bundles[bundle]; star < end; ++star) {
    const StubRange range = tables.stars[star];
    Index* stubs = owner + range.begin;
    for (u32 i = 1; i < range.count; ++i) {
      const u32 j = generator.below(i + 1);
      const Index moved = stubs[i];
      stubs[i] = stubs[j];
      stubs[j] = moved;
    }
  }
}

/// Completes a side's map with the vertices that are missing from its list of heavy ones.
template <class Index>
JDMIX_HD void list_light_vertices(const CanonicalSide& side, Index* owner) {
  const Index* heavy = owner + side.order + side.heavy_at;
  Index* light = owner + side.order + (side.heavy_at == 0 ? side.heavy_count : 0);
  u32 seen = 0;
  for (u32 vertex = 0, listed = 0; listed < side.size - side.heavy_count; ++vertex) {
    const u32 is_heavy = seen < side.heavy_count && heavy[seen] == vertex ? 1 : 0;
    light[listed] = static_cast<Index>(vertex);
    seen += is_heavy;
    listed += 1 - is_heavy;
  }
}

/// Relabels a sampled block through the auxiliary matrices. `canonical` is the replica that sampled it.
template <class Index>
JDMIX_HD void place_block(const CanonicalBlock& block, const u32* canonical, u32 set_words, Index* owner) {
  list_light_vertices(block.a, owner);
  if (!block.diagonal) list_light_vertices(block.b, owner);
  const Index* order_a = owner + block.a.order;
  const Index* order_b = owner + block.b.order;
  Index* ends_a = owner + block.a.first_stub;
  Index* ends_b = owner + block.b.first_stub;
  if (!block.is_complement) {
    const auto* labels = reinterpret_cast<const Index*>(canonical + set_words);
    for (u32 edge = 0; edge < block.edges; ++edge) {
      ends_a[edge] = order_a[labels[block.a.first_canonical_stub + edge]];
      ends_b[edge] = order_b[labels[block.b.first_canonical_stub + edge]];
    }
    return;
  }
  u32 edge = 0;
  for (u32 u = 0; edge < block.edges; ++u) {
    for (u32 v = block.diagonal ? u + 1 : 0; v < block.b.size && edge < block.edges; ++v) {
      ends_a[edge] = order_a[u];
      ends_b[edge] = order_b[v];
      edge += block.complement.contains(canonical, CellOf<Index>{u} * block.b.size + v) ? 0 : 1;
    }
  }
}

}  // namespace jdmix
