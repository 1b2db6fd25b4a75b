// A chain on one core, with its steps made in place. For a replica that outgrows the cache, the memory of later
// steps is fetched while earlier ones run. For routines.cpp only.
#pragma once

#include "cpu/chunks.hpp"

namespace jdmix {
namespace {

constexpr u64 kCachedWords = u64{1} << 19;

/// Each stage fetches what the next needs to find its addresses. A stale guess only costs a cache miss.
template <class State>
JDMIX_HD void prefetch(const State& replica, const Chunk& chunk, u32 index) {
  const StubTables& tables = replica.tables;
  __builtin_prefetch(tables.side_of + chunk.second[index + 3 * Chunk::kLookAhead]);
  const u32 stub = chunk.second[index + 2 * Chunk::kLookAhead];
  __builtin_prefetch(replica.owner + stub);
  __builtin_prefetch(replica.owner + (stub + tables.sides[tables.side_of[stub]].twin_shift));
  const auto move = replica.propose(chunk[index + Chunk::kLookAhead]);
  for (u32 k = 0; k < 2; ++k) {
    __builtin_prefetch(replica.words + move.edges[k].first_word(move.old_edge[k]));
    __builtin_prefetch(replica.words + move.edges[k].first_word(move.new_edge[k]));
  }
}

/// A function of its own, so that the loop has all the registers.
template <bool kPrefetches, class State>
__attribute__((noinline)) void make_steps(const State replica, const Chunk& chunk, u32 count, Outcome* outcomes) {
  const StubTables& tables = replica.tables;
  for (u32 index = 0; index < count; ++index) {
    if constexpr (kPrefetches) prefetch(replica, chunk, index);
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
  for_each_chunk<typename Kind::Proposals>(
      tables, stream, range, tally, stop, [&](const Chunk& chunk, u32 count, Outcome* outcomes) {
        tables.state_words > kCachedWords ? make_steps<true>(replica, chunk, count, outcomes)
                                          : make_steps<false>(replica, chunk, count, outcomes);
      });
}

}  // namespace
}  // namespace jdmix
