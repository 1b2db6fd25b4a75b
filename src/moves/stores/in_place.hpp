// A whole replica as a store, so that a swap in any pool can follow one in any other.
#pragma once

#include "moves/stubs.hpp"
#include "moves/swap.hpp"

namespace jdmix {

/// A replica's memory is its sets, and then its owners. `Index` is the type that an owner is stored in.
template <class Index>
struct InPlace {
  using Cell = CellOf<Index>;

  /// A block has no edge set if the other checks already keep it simple.
  static constexpr bool kHoldsEveryEdge = false;
  static constexpr bool kSkipsRefusals = true;

  /// Entry 0 of each array is for a's edge, and entry 1 for b's.
  struct Move : Swap {
    SideId side[2];
    PairSet edges[2];
    Cell old_edge[2];
    Cell new_edge[2];

    [[nodiscard]] JDMIX_HD bool between_blocks() const { return block_of(side[0]) != block_of(side[1]); }
  };

  StubTables tables;
  u32* words;
  Index* owner;

  template <bool kMayBeDiagonal = true>
  [[nodiscard]] JDMIX_HD Move propose(StubPair stubs) const {
    const SideId sides[] = {tables.side_of[stubs.first], tables.side_of[stubs.second]};
    const Side& first = tables.sides[sides[0]];
    const Side& second = tables.sides[sides[1]];
    const Member a{owner[stubs.first]};
    const Member b{owner[stubs.second]};
    const Member w{owner[first.twin_of(stubs.first)]};
    const Member r{owner[second.twin_of(stubs.second)]};
    return {{stubs, a, b, Name{first.first_far_name + w}, Name{second.first_far_name + r}},
            {sides[0], sides[1]},
            {first.edges, second.edges},
            {first.cell<Cell, kMayBeDiagonal>(a, w), second.cell<Cell, kMayBeDiagonal>(b, r)},
            {first.cell<Cell, kMayBeDiagonal>(b, w), second.cell<Cell, kMayBeDiagonal>(a, r)}};
  }

  template <bool kMayBeDiagonal>
  [[nodiscard]] JDMIX_HD u32 repeats_an_edge(const Move& move) const {
    return bit(move.edges[0].contains(words, move.new_edge[0])) |
           bit(move.edges[1].contains(words, move.new_edge[1]));
  }

  template <class Access, bool kMayBeDiagonal>
  JDMIX_HD void write(const Move& move, u32 accepted, u32 /*exchanges_owners*/) const {
    owner[move.stubs.first] = static_cast<Index>(move.b);
    owner[move.stubs.second] = static_cast<Index>(move.a);
    if (accepted == 0) return;
    move.edges[0].template replace<Access>(words, move.old_edge[0], move.new_edge[0]);
    move.edges[1].template replace<Access>(words, move.old_edge[1], move.new_edge[1]);
  }
};

}  // namespace jdmix
