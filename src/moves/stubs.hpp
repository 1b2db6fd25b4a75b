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

  /// Where any replica keeps an edge.
  struct EdgePlace {
    Ends stubs;
    Ends first_ranks;

    template <class Index>
    [[nodiscard]] JDMIX_HD Ends ranks_in(const Index* owner) const {
      return {first_ranks.u + owner[stubs.u], first_ranks.v + owner[stubs.v]};
    }
  };

  [[nodiscard]] JDMIX_HD EdgePlace place_of(u32 edge) const {
    const u32 stub = edge_stubs[edge];
    const u32 side = side_of[stub];
    // The two sides of a block have the numbers 2b and 2b + 1.
    return {{stub, stub + sides[side].twin_shift},
            {side_classes[side].first_rank, side_classes[side ^ 1].first_rank}};
  }
};

/// Writes finished samples in the user's vertex numbers.
template <class Index, class Output>
struct EdgeWriter {
  static constexpr u32 kSamplesAtOnce = 8;

  StubTables tables;
  const u32* vertex_of;
  const u32* owners;
  u64 stride;  ///< In words, from one replica's owners to the next's.
  Output* samples;
  u32 count;

  [[nodiscard]] JDMIX_HD u32 groups() const { return ceil_div(count, kSamplesAtOnce); }

  /// One edge of a group of samples, which share the search for it.
  JDMIX_HD void operator()(u32 group, u32 edge) const {
    const StubTables::EdgePlace place = tables.place_of(edge);
    const usize first = usize{group} * kSamplesAtOnce;
    const auto members = static_cast<u32>(smaller<usize>(count - first, kSamplesAtOnce));
    StubTables::Ends ends[kSamplesAtOnce] = {};
    for (u32 member = 0; member < kSamplesAtOnce && member < members; ++member) {
      const auto [u, v] = place.ranks_in(reinterpret_cast<const Index*>(owners + (first + member) * stride));
      ends[member] = {vertex_of[u], vertex_of[v]};
    }
    for (u32 member = 0; member < kSamplesAtOnce && member < members; ++member) {
      Output* pair = samples + (first + member) * tables.stub_count + 2 * usize{edge};
      pair[0] = static_cast<Output>(ends[member].u);
      pair[1] = static_cast<Output>(ends[member].v);
    }
  }
};

}  // namespace jdmix
