// A swap never moves an edge out of its block. So a replica is one array of owners, with the member at each stub,
// and everything else about a stub is the same for all replicas.
#pragma once

#include "moves/stores/pair_set.hpp"
#include "system/indices.hpp"

namespace jdmix {

/// The stubs that one block has in one pool. A diagonal block has two sides in its pool, so that the two
/// stubs of an edge lie far apart. These are the fields that every swap reads.
struct alignas(32) Side {
  /// In place, a vertex outside the pool is named by this plus its rank.
  static constexpr u32 kFirstOuterName = u32{1} << 31;

  PairSet edges;
  u32 own_stride;  ///< An edge's cell is own * own_stride + far * far_stride.
  u32 far_stride;
  u32 twin_shift;  ///< From a stub to the other end of its edge, modulo 2^32.
  u32 first_far_name;
  u32 pool_end;
  u32 diagonal;

  [[nodiscard]] JDMIX_HD u32 twin_of(Offset stub) const { return static_cast<u32>(stub) + twin_shift; }

  template <class Cell, bool kMayBeDiagonal = true>
  [[nodiscard]] JDMIX_HD Cell cell(Member own, Member far) const {
    const u32 exchange = kMayBeDiagonal ? (own ^ smaller(own, far)) & (0 - diagonal) : 0;
    return Cell{own ^ exchange} * own_stride + Cell{far ^ exchange} * far_stride;
  }
};

/// What a side shares with its pool, and its place in the pool's auxiliary matrix.
struct alignas(32) SidePool {
  static constexpr u32 kNoColumn = ~u32{0};

  PairSet heavy;  ///< The auxiliary matrix; cell = member * columns + column.
  u32 columns;
  u32 column;  ///< kNoColumn when the pool's stubs in this block divide evenly, so that nobody is heavy.
  u32 pool_begin;
  Rank first_rank;
  PoolId pool;
};

struct StubTables {
  const SideId* side_of;
  const Side* sides;
  const SidePool* side_pools;
  const u32* edge_stubs;  ///< One stub of each edge, in the order of the output.
  u32 stub_count;

  struct Ends {
    Rank u, v;
  };

  /// Where any replica keeps an edge.
  struct EdgePlace {
    u32 stub;
    u32 twin;
    Ends first_ranks;

    template <class Index>
    [[nodiscard]] JDMIX_HD Ends ranks_in(const Index* owner) const {
      return {Rank{first_ranks.u + u32{owner[stub]}}, Rank{first_ranks.v + u32{owner[twin]}}};
    }
  };

  /// Its end u is at the stub.
  [[nodiscard]] JDMIX_HD EdgePlace place_at(u32 stub) const {
    const SideId side = side_of[stub];
    return {stub, sides[side].twin_of(stub), {side_pools[side].first_rank, side_pools[twin_of(side)].first_rank}};
  }
  [[nodiscard]] JDMIX_HD EdgePlace place_of(u32 edge) const { return place_at(edge_stubs[edge]); }
};

}  // namespace jdmix
