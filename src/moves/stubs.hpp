// A swap never moves an edge out of its block. So a replica is one array `owner[stub]` of local vertex indices,
// ordered by class and then by block, and everything else about a stub is the same for all replicas.
#pragma once

#include "moves/pair_set.hpp"

namespace jdmix {

/// The stubs that one block has in one class. A diagonal block has two sides in its class, so that the two
/// stubs of an edge lie far apart. These are the fields that every swap reads.
struct alignas(32) Side {
  PairSet edges;
  u32 own_stride;  ///< An edge's cell is own * own_stride + far * far_stride.
  u32 far_stride;
  u32 twin_shift;  ///< From a stub to the other end of its edge, modulo 2^32.
  u32 block;
  u32 class_end;
  u32 diagonal;

  template <class Cell, bool kMayBeDiagonal = true>
  [[nodiscard]] JDMIX_HD Cell cell(u32 own, u32 far) const {
    const u32 exchange = kMayBeDiagonal ? (own ^ smaller(own, far)) & (0 - diagonal) : 0;
    return Cell{own ^ exchange} * own_stride + Cell{far ^ exchange} * far_stride;
  }
};

/// What a side shares with its class, and its place in the class's auxiliary matrix.
struct alignas(32) SideClass {
  static constexpr u32 kNoColumn = ~u32{0};

  PairSet heavy;  ///< The auxiliary matrix; cell = vertex * columns + column.
  u32 columns;
  u32 column;  ///< kNoColumn when the class's stubs in this block divide evenly, so that nobody is heavy.
  u32 class_begin;
  u32 first_rank;
  u32 class_index;
};

struct StubTables {
  const u32* side_of;
  const Side* sides;
  const SideClass* side_classes;
  const u32* edge_stubs;  ///< One stub of each edge, in the order of the output.
  u32 stub_count;

  struct Ends {
    u32 u, v;
  };

  /// The ranks of the two ends of an edge.
  template <class Index>
  [[nodiscard]] JDMIX_HD Ends ranks_of(const Index* owner, u32 edge) const {
    const u32 stub = edge_stubs[edge];
    const u32 side = side_of[stub];
    const u32 twin = stub + sides[side].twin_shift;
    // The two sides of a block have the numbers 2b and 2b + 1.
    return {side_classes[side].first_rank + owner[stub], side_classes[side ^ 1].first_rank + owner[twin]};
  }
};

/// Writes an edge of a finished sample in the user's vertex numbers.
template <class Index, class Output>
JDMIX_HD void emit_edge(const StubTables& tables, const u32* vertex_of, const Index* owner, u32 edge,
                        Output* sample) {
  const auto [u, v] = tables.ranks_of(owner, edge);
  sample[2 * usize{edge}] = static_cast<Output>(vertex_of[u]);
  sample[2 * usize{edge} + 1] = static_cast<Output>(vertex_of[v]);
}

}  // namespace jdmix
