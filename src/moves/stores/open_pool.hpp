// One pool as a store, for sweeps without a constraint.
//
// While a pool is swept, its stubs change owners but all other stubs keep theirs. So the pool can be *opened*:
// copied into a small scratch memory, where a step needs no table and no edge of another pool. It is *closed*
// again when the sweep moves on. The steps and their outcomes are the same as in place.
//
// The names of an open pool are its members, and then the members of each neighbouring pool. Its stubs are counted
// from the first that is swept.
#pragma once

#include "moves/swap.hpp"
#include "moves/team.hpp"

namespace jdmix {

/// How an open pool holds its edges.
enum class PoolForm : u8 { kByteMatrix, kBitMatrix, kHashSet, kLists };

struct PoolShape {
  u32 first_stub;
  u32 stubs;
  u32 size;
  u32 diagonal_begin;
  u32 diagonal_edges;
  u32 first_loop_name;  ///< A block that holds its loops names the members a second time, from this on. Else 0.
  u32 list_shift;       ///< A list has room for 2^list_shift neighbours.
  u32 buckets;          ///< Of a hash set.
  u32 edge_words;       ///< The edges open the scratch memory, and the stubs follow.
  u32 words;
  u64 spill_offset;  ///< Where a GPU opens the pool if shared memory is too small.
  PoolForm form;
  bool wide;  ///< Names are stored as u32, not u16.

  /// The stubs from here on lie in no diagonal block.
  [[nodiscard]] JDMIX_HD u32 diagonal_end() const { return diagonal_begin + 2 * diagonal_edges; }

  /// False if all the edges are diagonal.
  [[nodiscard]] JDMIX_HD bool has_other_pools() const { return 2 * diagonal_edges < stubs; }

  /// Where the far end of a stub is stored: at the other stub of a diagonal edge, and else at `stubs + stub`.
  [[nodiscard]] JDMIX_HD u32 far_end(u32 stub) const {
    const u32 twin = stub - diagonal_begin < diagonal_edges ? stub + diagonal_edges : stub - diagonal_edges;
    return stub - diagonal_begin < 2 * diagonal_edges ? twin : stubs + stub;
  }

  template <bool kMayBeDiagonal>
  [[nodiscard]] JDMIX_HD StubPair far_ends(u32 first, u32 second) const {
    return kMayBeDiagonal ? StubPair{far_end(first), far_end(second)} : StubPair{stubs + first, stubs + second};
  }
};

/// By stub of the whole graph, so that opening a pool reads them in order.
struct PoolTables {
  static constexpr u32 kOverread = 16;  ///< A vector may read so many entries past the end of `block_end`.

  const PoolShape* shapes;
  const u32* twin;
  const u32* first_far_name;  ///< Of the twin's pool.
  const u32* block_end;       ///< The first stub of the pool's next block.

  template <class Index>
  [[nodiscard]] JDMIX_HD Name far_name(const Index* owner, Offset stub) const {
    return Name{first_far_name[stub] + owner[twin[stub]]};
  }
};

struct OpenSwap : Swap {
  StubPair far_ends;  ///< As `PoolShape::far_end` gives them.
  u32 places[2];      ///< Where lists hold w and r.
};

template <class Team, class Open, class Index>
JDMIX_HD void close_pool(const Team& team, const Open& open, const PoolShape& shape, Index* owner) {
  Index* own = owner + shape.first_stub;
  share_out(team, 0, shape.stubs, [&](Offset stub) { own[stub] = static_cast<Index>(open.owner_of(stub)); });
}

}  // namespace jdmix
