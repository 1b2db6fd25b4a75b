// The constraint of the balanced space. Its state is each pool's auxiliary matrix, which marks the blocks in which
// a member is heavy.
#pragma once

#include "moves/stores/in_place.hpp"

namespace jdmix {

template <class Index>
struct Balance : Unconstrained {
  using Move = InPlace<Index>::Move;
  using Cell = CellOf<Index>;

  /// The four cells of the auxiliary matrix that a swap between blocks would change.
  struct Marks {
    PairSet heavy;
    Cell old_mark[2];
    Cell new_mark[2];
    bool can_move;  ///< The swap is between two blocks, and both have heavy members.
  };

  const SidePool* side_pools;
  u32* words;

  [[nodiscard]] JDMIX_HD Marks marks_of(const Move& move) const {
    const SidePool& own = side_pools[move.side[0]];
    const u32 j = own.column;
    const u32 k = side_pools[move.side[1]].column;
    const Cell row_a = Cell{move.a} * own.columns;
    const Cell row_b = Cell{move.b} * own.columns;
    return {own.heavy,
            {row_a + j, row_b + k},
            {row_b + j, row_a + k},
            (bit(move.between_blocks()) & bit(j != SidePool::kNoColumn) & bit(k != SidePool::kNoColumn)) != 0};
  }

  /// Each of the two members must give up a stub where it is heavy, and gain one where it is light.
  [[nodiscard]] JDMIX_HD bool allows(const Move& move) const {
    if (!move.between_blocks()) return true;
    const Marks marks = marks_of(move);
    if (!marks.can_move) return false;
    const PairSet heavy = marks.heavy;
    const bool gives = heavy.contains(words, marks.old_mark[0]) & heavy.contains(words, marks.old_mark[1]);
    const bool is_full = heavy.contains(words, marks.new_mark[0]) | heavy.contains(words, marks.new_mark[1]);
    return gives & !is_full;
  }

  template <class Access>
  JDMIX_HD void record(const Move& move) const {
    if (!move.between_blocks()) return;
    const Marks marks = marks_of(move);
    marks.heavy.template replace<Access>(words, marks.old_mark[0], marks.new_mark[0]);
    marks.heavy.template replace<Access>(words, marks.old_mark[1], marks.new_mark[1]);
  }
};

}  // namespace jdmix
