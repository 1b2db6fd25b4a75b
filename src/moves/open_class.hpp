// The sweep of one class in the space `all`, on a copy of that class alone.
//
// While a class is swept, its stubs change owners but all other stubs keep theirs. So the class can be opened into
// a small scratch memory, where a step needs no table and no edge of another class, and closed again when the
// sweep moves on. The steps and their outcomes are those of `Replica`.
//
// In an open class a vertex has a name: the members of the class keep their local indices, and the members of
// the neighbouring classes follow. Stubs are counted from the first swept one of the class.
#pragma once

#include "moves/swap.hpp"
#include "moves/team.hpp"

namespace jdmix {

/// How an open class holds its edges.
enum class ClassForm : u8 { kByteMatrix, kBitMatrix, kHashSet, kLists };

struct IndexPair {
  Offset first;
  Offset second;
};

struct ClassShape {
  u32 first_stub;
  u32 stubs;
  u32 size;
  u32 diagonal_begin;
  u32 diagonal_edges;
  u32 list_shift;  ///< A list has room for 2^list_shift neighbours.
  u32 buckets;     ///< Of a hash set.
  u32 edge_words;  ///< The edges open the scratch memory, and the stubs follow.
  u32 words;
  u64 spill_offset;  ///< Where a GPU opens the class if shared memory is too small.
  ClassForm form;
  bool wide;  ///< Names are u32, not u16.

  /// The stubs from here on lie in no diagonal block.
  [[nodiscard]] JDMIX_HD u32 diagonal_end() const { return diagonal_begin + 2 * diagonal_edges; }

  /// False if all the edges are diagonal.
  [[nodiscard]] JDMIX_HD bool has_other_classes() const { return 2 * diagonal_edges < stubs; }

  /// The other stub of a diagonal edge. For any other edge, `stubs + stub`.
  [[nodiscard]] JDMIX_HD u32 far_end(u32 stub) const {
    const u32 twin = stub - diagonal_begin < diagonal_edges ? stub + diagonal_edges : stub - diagonal_edges;
    return stub - diagonal_begin < 2 * diagonal_edges ? twin : stubs + stub;
  }

  template <bool kMayBeDiagonal>
  [[nodiscard]] JDMIX_HD IndexPair far_ends(u32 first, u32 second) const {
    return kMayBeDiagonal ? IndexPair{far_end(first), far_end(second)} : IndexPair{stubs + first, stubs + second};
  }
};

/// By stub of the whole graph, so that opening a class reads them in order.
struct ClassTables {
  static constexpr u32 kOverread = 16;  ///< A vector may read so many entries past the end of `block_end`.

  const ClassShape* shapes;
  const u32* twin;
  const u32* first_far_name;  ///< Of the twin's class.
  const u32* block_end;       ///< The first stub of the class's next block.

  template <class Index>
  [[nodiscard]] JDMIX_HD u32 far_name(const Index* owner, Offset stub) const {
    return first_far_name[stub] + owner[twin[stub]];
  }
};

/// The edges (a, w) and (b, r) would become (b, w) and (a, r).
///
/// Here and in the forms of a class, flags are 0 or 1, and a caller that knows that neither edge is diagonal can
/// spare a third of the work by `kMayBeDiagonal`.
struct ClassSwap {
  IndexPair stubs;
  IndexPair far_ends;
  u32 a, b, w, r;
  u32 places[2];  ///< Where lists hold w and r.

  /// The two edges would become each other.
  template <bool kMayBeDiagonal>
  [[nodiscard]] JDMIX_HD u32 keeps_edges() const {
    return bit(w == r) | (kMayBeDiagonal ? bit(b == w) & bit(a == r) : 0);
  }
  [[nodiscard]] JDMIX_HD u32 makes_loop() const { return bit(b == w) | bit(a == r); }

  /// A swap that leaves the graph as it is meets its own old edges, or would make loops of them.
  template <bool kMayBeDiagonal, class Open>
  [[nodiscard]] JDMIX_HD u32 is_accepted_by(const Open& open) const {
    return 1 ^ (open.template repeats_an_edge<kMayBeDiagonal>(*this) | (kMayBeDiagonal ? makes_loop() : 0));
  }

  template <bool kMayBeDiagonal = true>
  [[nodiscard]] JDMIX_HD Outcome outcome(u32 accepted, bool between_blocks) const {
    return outcome_of(accepted != 0, between_blocks, (bit(a == b) | keeps_edges<kMayBeDiagonal>()) != 0,
                      kMayBeDiagonal && makes_loop() != 0, true);
  }
};

template <class Team, class Open, class Index>
JDMIX_HD void close_class(const Team& team, const Open& open, const ClassShape& shape, Index* owner) {
  Index* own = owner + shape.first_stub;
  share_out(team, 0, shape.stubs, [&](Offset stub) { own[stub] = static_cast<Index>(open.owner_of(stub)); });
}

}  // namespace jdmix
