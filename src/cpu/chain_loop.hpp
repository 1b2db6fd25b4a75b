// A chain on one core, with its steps made in place. For a replica that outgrows the cache, the memory of later
// steps is fetched while earlier ones run. For routines.cpp only.
#pragma once

#include "cpu/chunks.hpp"
#include "moves/chain_kind.hpp"

namespace jdmix {
namespace {

constexpr u64 kCachedWords = u64{1} << 19;

/// Each stage fetches what the next needs to find its addresses. A stale guess only costs a cache miss.
template <class Index>
JDMIX_HD void prefetch_owners(const StubTables& tables, const Index* owner, const u32* stubs) {
  const u32 stub = stubs[usize{2} * Chunk::kLookAhead];
  __builtin_prefetch(owner + stub);
  __builtin_prefetch(owner + tables.sides[tables.side_of[stub]].twin_of(stub));
}

template <class Kind>
JDMIX_HD void prefetch(const typename Kind::Rule& rule, const Chunk& chunk, u32 index, bool is_sweep) {
  const auto& store = rule.store;
  const StubTables& tables = store.tables;
  __builtin_prefetch(tables.side_of + chunk.second[index + 4 * Chunk::kLookAhead]);
  const SideId side = tables.side_of[chunk.second[index + 3 * Chunk::kLookAhead]];
  __builtin_prefetch(tables.sides + side);
  if (Kind::kBalanced) __builtin_prefetch(tables.side_pools + side);
  prefetch_owners(tables, store.owner, chunk.second + index);
  // A sweep reads its first stubs in order.
  if (!is_sweep) prefetch_owners(tables, store.owner, chunk.first + index);
  const auto move = store.propose(chunk[index + Chunk::kLookAhead]);
  for (u32 k = 0; k < 2; ++k) {
    __builtin_prefetch(store.words + move.edges[k].first_word(move.old_edge[k]));
    __builtin_prefetch(store.words + move.edges[k].first_word(move.new_edge[k]));
  }
  if constexpr (Kind::kBalanced) {
    const auto marks = rule.constraint.marks_of(move);
    for (u32 k = 0; k < 2 && marks.can_move; ++k)
      __builtin_prefetch(store.words + marks.heavy.first_word(marks.old_mark[k]));
  }
}

/// A function of its own, so that the loop has all the registers. `Kind` must not name the proposals, or the loop
/// would be compiled once for each.
template <bool kPrefetches, class Kind>
__attribute__((noinline)) void make_steps(const typename Kind::Rule rule, bool is_sweep, const Chunk& chunk,
                                          u32 count, Outcome* outcomes) {
  const StubTables& tables = rule.store.tables;
  for (u32 index = 0; index < count; ++index) {
    if constexpr (kPrefetches) prefetch<Kind>(rule, chunk, index, is_sweep);
    const StubPair pair = chunk[index];
    const bool is_diagonal = (tables.sides[tables.side_of[pair.first]].diagonal |
                              tables.sides[tables.side_of[pair.second]].diagonal) != 0;
    outcomes[index] = is_diagonal ? step_in_place<true>(rule, pair) : step_in_place<false>(rule, pair);
  }
}

__attribute__((flatten)) void chain_loop(const ChainTables tables, u32* state, RandomStream stream,
                                         StepRange range, ChainTally& tally, const std::stop_token& stop) {
  const bool is_sweep = tables.schedule.proposing == Proposing::kSweep;
  for_each_chunk(tables, stream, range, tally, stop, [&](const Chunk& chunk, u32 count, Outcome* outcomes) {
    with_chain_kind<void>(tables, [&]<class Kind>(Kind) {
      const auto rule = Kind::rule_for(tables, state);
      tables.state_words > kCachedWords ? make_steps<Kind::kIsLocal, Kind>(rule, is_sweep, chunk, count, outcomes)
                                        : make_steps<false, Kind>(rule, is_sweep, chunk, count, outcomes);
    });
  });
}

}  // namespace
}  // namespace jdmix
