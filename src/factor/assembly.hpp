// How `factor` turns auxiliary matrices and sampled blocks into the owners of one replica.
#pragma once

#include "moves/stores/pair_set.hpp"
#include "moves/trade.hpp"

namespace jdmix {

struct StubRange {
  u32 begin;
  u32 count;
};

/// Stars that lie near each other, and share a generator.
struct StarBundle {
  StubRange stubs;  ///< From the first of its stars to the last.
  u32 first_star;
  u32 end_star;
};

/// One pool of a block that is sampled on canonical labels, where the heavy vertices come first.
struct CanonicalSide {
  u32 order;  ///< Where the map from canonical labels to members lies, behind the owners.
  u32 size;
  u32 heavy_at;  ///< The heavy vertices open the map, or close it if the complement is sampled.
  u32 heavy_count;
  u32 first_stub;
  u32 first_canonical_stub;

  [[nodiscard]] JDMIX_HD u32 light_count() const { return size - heavy_count; }
};

/// A block that is no star. Its pool a and its pool b share one map if it is diagonal.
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
  const StarBundle* bundles;
  const CanonicalBlock* blocks;
  u32 matrix_count;
  u32 bundle_count;
  u32 block_count;
};

template <class Rows>
JDMIX_HD void shuffle_rows(const AuxiliaryMatrix& matrix, u32 matrix_index, Rows rows, u64 seed, u64 replica) {
  Generator generator(RandomStream{seed, replica, Purpose::kRowShuffle}.block(matrix_index));
  for (u32 row = 1; row < matrix.rows; ++row) {
    const auto a = rows(row);
    const auto b = rows(generator.below(row + 1));
    for (u32 w = 0; w < matrix.width; ++w) interchange(a[w], b[w]);
  }
}

/// Lists the heavy vertices of each column, in ascending order. `cursors` has room for the matrix's columns.
template <class Index, class Rows>
JDMIX_HD void list_heavy_vertices(const FactorTables& tables, const AuxiliaryMatrix& matrix, Rows rows,
                                  u32* cursors, Index* owner) {
  for (u32 column = 0; column < matrix.columns; ++column) {
    cursors[column] = tables.column_targets[matrix.first_column + column];
  }
  const auto append = [&](u32 column, u32 vertex) { owner[cursors[column]++] = static_cast<Index>(vertex); };
  for (u32 row = 0; row < matrix.rows; ++row) {
    const auto words = rows(row);
    if (matrix.is_list) {
      for (u32 w = 0; w < matrix.width; ++w) append(words[w], row);
      continue;
    }
    for (u32 w = 0; w < matrix.width; ++w) {
      for (u32 bits = words[w]; bits != 0; bits &= bits - 1) {
        const u32 place = 32 * w + lowest_one(bits);
        matrix.is_transposed ? append(row, place) : append(place, row);
      }
    }
  }
}

/// On one side of a star block no vertex has two stubs, so every order of the stubs is a simple graph, and each
/// graph arises equally often. `owner` holds the stubs of the bundle.
template <class Index>
JDMIX_HD void shuffle_stars(const FactorTables& tables, u32 bundle, u64 seed, u64 replica, Index* owner) {
  Generator generator(RandomStream{seed, replica, Purpose::kStarShuffle}.block(bundle));
  const StarBundle stars = tables.bundles[bundle];
  for (u32 star = stars.first_star; star < stars.end_star; ++star) {
    const StubRange range = tables.stars[star];
    Index* stubs = owner + (range.begin - stars.stubs.begin);
    for (u32 i = 1; i < range.count; ++i) interchange(stubs[i], stubs[generator.below(i + 1)]);
  }
}

/// Completes a side's map with the vertices that are missing from its list of heavy ones: those numbered `first`
/// to `end` among them.
template <class Index>
JDMIX_HD void list_light_vertices(const CanonicalSide& side, u32 first, u32 end, Index* owner) {
  const Index* heavy = owner + side.order + side.heavy_at;
  Index* light = owner + side.order + (side.heavy_at == 0 ? side.heavy_count : 0);
  // Before heavy vertex k lie heavy[k] - k light ones.
  u32 seen = first == 0 ? 0 : first_where(side.heavy_count + 1, [&](u32 k) { return heavy[k] - k > first; });
  for (u32 listed = first; listed < end;) {
    const u32 is_heavy = seen < side.heavy_count && heavy[seen] == listed + seen ? 1 : 0;
    light[listed] = static_cast<Index>(listed + seen);
    seen += is_heavy;
    listed += 1 - is_heavy;
  }
}

/// Relabels an edge of a sampled block through its maps. `labels` are the owners of the replica that sampled it.
template <class Index>
JDMIX_HD void place_edge(const CanonicalBlock& block, u32 edge, const Index* labels, Index* owner) {
  const Index u = owner[block.a.order + labels[block.a.first_canonical_stub + edge]];
  const Index v = owner[block.b.order + labels[block.b.first_canonical_stub + edge]];
  owner[block.a.first_stub + edge] = u;
  owner[block.b.first_stub + edge] = v;
}

/// The same for all the edges that the replica `canonical` leaves out of a block.
template <class Index>
JDMIX_HD void place_complement(const CanonicalBlock block, const u32* canonical, Index* owner) {
  const Index* order_a = owner + block.a.order;
  const Index* order_b = owner + block.b.order;
  Index* ends_a = owner + block.a.first_stub;
  Index* ends_b = owner + block.b.first_stub;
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
