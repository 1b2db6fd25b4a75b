// A chain on one core. For routines.cpp only.
//
// Proposals do not depend on the state, so they are drawn a chunk at a time, in a loop that vectorises. For a
// replica that outgrows the cache, the memory of later steps is then fetched while earlier ones run.
#pragma once

#include "cpu/routines.hpp"
#include "support/monitor.hpp"

namespace jdmix {
namespace {

constexpr u32 kChunkSteps = 256;
constexpr u64 kCachedWords = u64{1} << 18;

/// Draws the steps from `begin` on, which must lie within one aligned chunk.
template <class Proposals>
JDMIX_HD void draw_chunk(const ChainTables& tables, const RandomStream& stream, Proposals& proposals, u64 begin,
                         u32 count, StubPair* pairs) {
  constexpr u32 kSteps = Proposals::kStepsPerBlock;
  constexpr u32 kBatch = 16;
  const u64 first_block = begin / kSteps;
  const auto skipped = static_cast<u32>(begin % kSteps);
  u32 words[4][kChunkSteps / kSteps + kBatch];
  for (u32 batch = 0; batch * kSteps < skipped + count; batch += kBatch) {
    for (u32 index = 0; index < kBatch; ++index) {
      const RandomBlock block = stream.block(first_block + batch + index);
      for (u32 word = 0; word < 4; ++word) words[word][usize{batch} + index] = block.word[word];
    }
  }
  for (u32 index = 0; index < count; ++index) {
    const u32 at = (skipped + index) / kSteps;
    if constexpr (kSteps == 4) {
      pairs[index] = proposals.draw_from_word(tables, stream, begin + index, words[(skipped + index) % 4][at]);
    } else {
      pairs[index] = proposals.draw(tables, stream, begin + index,
                                    {{words[0][at], words[1][at], words[2][at], words[3][at]}});
    }
  }
}

/// Each pass fetches what the next needs to find its addresses. A stale guess only costs a cache miss.
template <class State>
JDMIX_HD void prefetch(const State& replica, const StubPair* pairs, u32 count) {
  const StubTables& tables = replica.tables;
  for (u32 index = 0; index < count; ++index) {
    const u32 stub = pairs[index].second;
    __builtin_prefetch(replica.owner + stub);
    __builtin_prefetch(replica.owner + (stub + tables.sides[tables.side_of[stub]].twin_shift));
  }
  for (u32 index = 0; index < count; ++index) {
    const auto move = replica.propose(pairs[index]);
    for (u32 k = 0; k < 2; ++k) {
      __builtin_prefetch(replica.words + move.edges[k].first_word(move.old_edge[k]));
      __builtin_prefetch(replica.words + move.edges[k].first_word(move.new_edge[k]));
    }
  }
}

template <class Kind>
void chain_loop(const ChainTables tables, u32* state, RandomStream stream, StepRange range, ChainTally& tally,
                const std::stop_token& stop) {
  if (range.begin == range.end) return;
  const typename Kind::State replica(tables.stubs, state, tables.set_words);
  typename Kind::Proposals proposals(tables, range.begin);
  StubPair pairs[kChunkSteps];
  Outcome outcomes[kChunkSteps];
  for (u64 step = range.begin; step < range.end;) {
    if (step % (u64{kChunkSteps} << 10) == 0) throw_if_stopped(stop);
    const auto count = static_cast<u32>(smaller(range.end - step, kChunkSteps - step % kChunkSteps));
    draw_chunk(tables, stream, proposals, step, count, pairs);
    if (tables.state_words > kCachedWords) prefetch(replica, pairs, count);
    for (u32 index = 0; index < count; ++index) outcomes[index] = replica.step(pairs[index]);
    for (u32 kind = 0; kind < kOutcomes; ++kind) {
      u16 seen = 0;
      for (u32 index = 0; index < count; ++index) seen += outcomes[index] == static_cast<Outcome>(kind) ? 1 : 0;
      tally.outcomes[kind] += seen;
    }
    for (u32 index = 0; tally.by_side != nullptr && index < count; ++index) {
      const u32 accepted = replica.is_accepted(outcomes[index]) ? 1 : 0;
      const u32 between = outcomes[index] == Outcome::kBetweenBlocks ? 1 : 0;
      tally.by_side[2 * usize{tables.stubs.side_of[pairs[index].first]} + between] += accepted;
      tally.by_side[2 * usize{tables.stubs.side_of[pairs[index].second]} + between] += accepted;
    }
    step += count;
  }
}

}  // namespace
}  // namespace jdmix
