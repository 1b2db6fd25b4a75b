// The restricted swap: the edges (a, w) and (b, r), with a and b in one class, become (b, w) and (a, r).
#pragma once

#include "moves/stubs.hpp"

namespace jdmix {

/// In the order of the fields of `Counters`.
enum class Outcome : u8 { kWithinBlock, kBetweenBlocks, kSameVertex, kLoop, kEdgeExists, kBalance };
inline constexpr u32 kOutcomes = 6;

/// A refusal is named by the first cause that fits. Choices, not branches, so that a loop over it vectorises.
JDMIX_HD Outcome outcome_of(bool is_legal, bool between_blocks, bool is_neutral, bool makes_loop,
                            bool keeps_balance) {
  const Outcome of_sets = keeps_balance ? Outcome::kEdgeExists : Outcome::kBalance;
  const Outcome of_change = makes_loop ? Outcome::kLoop : of_sets;
  const Outcome refusal = is_neutral ? Outcome::kSameVertex : of_change;
  const Outcome acceptance = between_blocks ? Outcome::kBetweenBlocks : Outcome::kWithinBlock;
  return is_legal ? acceptance : refusal;
}

JDMIX_HD bool is_accepted(Outcome outcome) { return outcome <= Outcome::kBetweenBlocks; }

/// A neutral swap does too, or else the order of the stubs would become a slow hidden variable of a sweep.
JDMIX_HD bool exchanges_owners(Outcome outcome) { return outcome <= Outcome::kSameVertex; }

/// Two stubs of one class, whose owners a swap would exchange.
struct StubPair {
  u32 first;
  u32 second;
};

/// A proposed swap, with all that it reads from a replica. Entry 0 of each array is for a's edge, 1 for b's.
template <class Index, bool kBalanced>
struct Swap {
  using Cell = CellOf<Index>;

  StubPair stubs;
  u32 a, b;
  u32 side[2];
  PairSet edges[2];
  Cell old_edge[2];
  Cell new_edge[2];
  PairSet heavy;
  Cell old_heavy[2];
  Cell new_heavy[2];
  bool between_blocks;
  bool moves_heavy;  ///< Both blocks have a column in the auxiliary matrix.
  bool makes_loop;
  bool neutral;
};

/// One replica's memory: its sets, then its owners.
template <class Index, bool kBalanced>
struct Replica {
  using Move = Swap<Index, kBalanced>;
  using Cell = CellOf<Index>;

  StubTables tables;
  u32* words;
  Index* owner;

  JDMIX_HD Replica(const StubTables& stub_tables, u32* state, u32 set_words)
      : tables(stub_tables), words(state), owner(reinterpret_cast<Index*>(state + set_words)) {}

  /// A caller that knows that neither edge lies in a diagonal block can spare a third of the work.
  template <bool kMayBeDiagonal = true>
  [[nodiscard]] JDMIX_HD Move propose(StubPair stubs) const {
    Move move{};
    move.stubs = stubs;
    move.side[0] = tables.side_of[stubs.first];
    move.side[1] = tables.side_of[stubs.second];
    const Side& first = tables.sides[move.side[0]];
    const Side& second = tables.sides[move.side[1]];
    const u32 a = move.a = owner[stubs.first];
    const u32 b = move.b = owner[stubs.second];
    const u32 w = owner[stubs.first + first.twin_shift];
    const u32 r = owner[stubs.second + second.twin_shift];
    move.edges[0] = first.edges;
    move.edges[1] = second.edges;
    move.old_edge[0] = first.cell<Cell, kMayBeDiagonal>(a, w);
    move.old_edge[1] = second.cell<Cell, kMayBeDiagonal>(b, r);
    move.new_edge[0] = first.cell<Cell, kMayBeDiagonal>(b, w);
    move.new_edge[1] = second.cell<Cell, kMayBeDiagonal>(a, r);
    move.between_blocks = first.block != second.block;
    const bool twins = kMayBeDiagonal && stubs.first + first.twin_shift == stubs.second;
    move.neutral = (a == b) | twins | (!move.between_blocks & (w == r));
    move.makes_loop = kMayBeDiagonal && ((first.diagonal & u32{b == w}) | (second.diagonal & u32{a == r})) != 0;
    if constexpr (kBalanced) {
      const SideClass& own = tables.side_classes[move.side[0]];
      const u32 j = own.column;
      const u32 k = tables.side_classes[move.side[1]].column;
      move.moves_heavy = move.between_blocks & (j != SideClass::kNoColumn) & (k != SideClass::kNoColumn);
      move.heavy = own.heavy;
      move.old_heavy[0] = Cell{a} * own.columns + j;
      move.new_heavy[0] = Cell{b} * own.columns + j;
      move.old_heavy[1] = Cell{b} * own.columns + k;
      move.new_heavy[1] = Cell{a} * own.columns + k;
    }
    return move;
  }

  /// A swap between blocks keeps the balance if each vertex gives up a stub where it is heavy and gains one
  /// where it is light: four bits of the auxiliary matrix.
  [[nodiscard]] JDMIX_HD bool keeps_balance(const Move& move) const {
    if (!move.between_blocks) return true;
    if (!move.moves_heavy) return false;
    const PairSet heavy = move.heavy;
    const bool gives = heavy.contains(words, move.old_heavy[0]) & heavy.contains(words, move.old_heavy[1]);
    const bool is_full = heavy.contains(words, move.new_heavy[0]) | heavy.contains(words, move.new_heavy[1]);
    return gives & !is_full;
  }

  [[nodiscard]] JDMIX_HD bool repeats_an_edge(const Move& move) const {
    const bool first_exists = move.edges[0].contains(words, move.new_edge[0]);
    const bool second_exists = move.edges[1].contains(words, move.new_edge[1]);
    return first_exists | second_exists;
  }

  [[nodiscard]] JDMIX_HD Outcome judge(const Move& move) const {
    const bool needs_edge_sets = !move.neutral && !move.makes_loop && (!kBalanced || keeps_balance(move));
    return outcome_of(needs_edge_sets && !repeats_an_edge(move), move.between_blocks, move.neutral,
                      move.makes_loop, needs_edge_sets);
  }

  /// True if `apply` writes to the replica.
  static JDMIX_HD bool changes_state(const Move& move, Outcome outcome) {
    return exchanges_owners(outcome) & (move.a != move.b);
  }

  template <class Access>
  JDMIX_HD void apply(const Move& move, Outcome outcome) const {
    if (!changes_state(move, outcome)) return;
    owner[move.stubs.first] = static_cast<Index>(move.b);
    owner[move.stubs.second] = static_cast<Index>(move.a);
    if (!is_accepted(outcome)) return;
    move.edges[0].template replace<Access>(words, move.old_edge[0], move.new_edge[0]);
    move.edges[1].template replace<Access>(words, move.old_edge[1], move.new_edge[1]);
    if (kBalanced && move.between_blocks) {
      move.heavy.template replace<Access>(words, move.old_heavy[0], move.new_heavy[0]);
      move.heavy.template replace<Access>(words, move.old_heavy[1], move.new_heavy[1]);
    }
  }

  /// One step of a chain. A refused proposal is a step too: skipping it would bias the law.
  template <bool kMayBeDiagonal = true>
  [[nodiscard]] JDMIX_HD Outcome step(StubPair stubs) const {
    const Move move = propose<kMayBeDiagonal>(stubs);
    const Outcome outcome = judge(move);
    apply<Alone>(move, outcome);
    return outcome;
  }
};

}  // namespace jdmix
