// A chain on one core, with its steps made in place. For a replica that outgrows the cache, the memory of later
// steps is fetched while earlier ones run. For routines.cpp only.
#pragma once

#include "cpu/chunks.hpp"

namespace jdmix {
namespace {

constexpr u64 kCachedWords = u64{1} << 19;

/// Each stage fetches what the next needs to find its addresses. A stale guess only costs a cache miss.
template <class Index>
JDMIX_HD void prefetch_owners(const StubTables& tables, const Index* owner, const u32* stubs) {
  const u32 stub = stubs[usize{2} * Chunk::kLookAhead];
  __builtin_prefetch(owner + stub);
  __builtin_prefetch(owner + (stub + tables.sides[tables.side_of[stub]].twin_shift));
}

template <class Index, bool kBalanced>
JDMIX_HD void prefetch(const Replica<Index, kBalanced>& replica, const Chunk& chunk, u32 index, bool is_sweep) {
  const StubTables& tables = replica.tables;
  __builtin_prefetch(tables.side_of + chunk.second[index + 4 * Chunk::kLookAhead]);
  const u32 side = tables.side_of[chunk.second[index + 3 * Chunk::kLookAhead]];
  __builtin_prefetch(tables.sides + side);
  if (kBalanced) __builtin_prefetch(tables.side_classes + side);
  prefetch_owners(tables, replica.owner, chunk.second + index);
  // A sweep reads its first stubs in order.
  if (!is_sweep) prefetch_owners(tables, replica.owner, chunk.first + index);
  const auto move = replica.propose(chunk[index + Chunk::kLookAhead]);
  for (u32 k = 0; k < 2; ++k) {
    __builtin_prefetch(replica.words + move.edges[k].first_word(move.old_edge[k]));
    __builtin_prefetch(replica.words + move.edges[k].first_word(move.new_edge[k]));
    if (!kBalanced || !move.moves_heavy) continue;
    __builtin_prefetch(replica.words + move.heavy.first_word(move.old_heavy[k]));
  }
}

/// A function of its own, so that the loop has all the registers.
template <bool kPrefetches, class State>
__attribute__((noinline)) void make_steps(const State replica, bool is_sweep, const Chunk& chunk, u32 count,
                                          Outcome* outcomes) {
  const StubTables& tables = replica.tables;
  for (u32 index = 0; index < count; ++index) {
    if constexpr (kPrefetches) prefetch(replica, chunk, index, is_sweep);
    const StubPair pair = chunk[index];
    const bool is_diagonal = (tables.sides[tables.side_of[pair.first]].diagonal |
                              tables.sides[tables.side_of[pair.second]].diagonal) != 0;
    outcomes[index] = is_diagonal ? replica.step(pair) : replica.template step<false>(pair);
  }
}

template <class Kind>
void chain_loop(const ChainTables tables, u32* state, RandomStream stream, StepRange range, ChainTally& tally,
                const std::stop_token& stop) {
  const typename Kind::State replica(tables.stubs, state, tables.set_words);
  const bool is_sweep = tables.schedule == Schedule::kSweep;
  for_each_chunk<typename Kind::Proposals>(
      tables, stream, range, tally, stop, [&](const Chunk& chunk, u32 count, Outcome* outcomes) {
        tables.state_words > kCachedWords ? make_steps<true>(replica, is_sweep, chunk, count, outcomes)
                                          : make_steps<false>(replica, is_sweep, chunk, count, outcomes);
      });
}

}  // namespace
}  // namespace jdmix
