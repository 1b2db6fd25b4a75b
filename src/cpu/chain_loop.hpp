// A chain on one core. For routines.cpp only.
//
// Proposals do not depend on the state, so they are drawn a chunk at a time, in a loop that vectorises. For a
// replica that outgrows the cache, the memory of later steps is then fetched while earlier ones run.
#pragma once

#include "cpu/routines.hpp"
#include "support/monitor.hpp"

namespace jdmix {
namespace {

constexpr u32 kChunkSteps = 1024;
constexpr u64 kCachedWords = u64{1} << 19;

/// The stubs of some consecutive steps.
struct Chunk {
  static constexpr u32 kLookAhead = 8;

  u32 first[kChunkSteps + 3 * kLookAhead];
  u32 second[kChunkSteps + 3 * kLookAhead];

  JDMIX_HD StubPair operator[](u32 index) const { return {first[index], second[index]}; }
};

/// `SweepProposals::draw` for steps with one random word each, in loops that vectorise.
JDMIX_HD void draw_sweep(const ChainTables& tables, const RandomStream& stream, SweepProposals& proposals,
                         u64 begin, usize count, const u32* words, Chunk& chunk) {
  constexpr u32 kBatch = 16;
  u32 choices[kChunkSteps + kBatch];
  for (usize done = 0; done < count;) {
    const SweepProposals::Place place = proposals.place_of(tables, begin + done);
    const auto length = static_cast<u32>(smaller<usize>(place.choices, count - done));
    for (u32 batch = 0; batch < length; batch += kBatch) {
      for (u32 lane = 0; lane < kBatch; ++lane) {
        chunk.first[done + batch + lane] = place.stub + smaller(batch + lane, length - 1);
        choices[done + batch + lane] = place.choices - batch - lane;
      }
    }
    done += length;
  }
  u32 undecided = 0;
  for (usize at = 0; at < count; ++at) {
    undecided |= RandomStream::needs_low_half(choices[at], words[at]) ? 1 : 0;
    chunk.second[at] = chunk.first[at] + multiply_high(words[at], choices[at]);
  }
  for (usize at = 0; undecided != 0 && at < count; ++at) {
    chunk.second[at] = chunk.first[at] + SweepProposals::offset(stream, begin + at, choices[at], words[at]);
  }
}

/// Draws the steps from `begin` on, which must lie within one aligned chunk.
template <class Proposals>
JDMIX_HD void draw_chunk(const ChainTables& tables, const RandomStream& stream, Proposals& proposals, u64 begin,
                         u32 count, Chunk& chunk) {
  constexpr u32 kSteps = Proposals::kStepsPerBlock;
  constexpr usize kBatch = 16;
  const u64 first_block = begin / kSteps;
  const auto skipped = static_cast<u32>(begin % kSteps);
  u32 words[4 * (kChunkSteps / kSteps + kBatch)];
  for (usize batch = 0; batch * kSteps < skipped + count; batch += kBatch) {
    for (usize index = batch; index < batch + kBatch; ++index) {
      const RandomBlock block = stream.block(first_block + index);
      for (usize word = 0; word < 4; ++word) words[4 * index + word] = block.word[word];
    }
  }
  if constexpr (std::is_same_v<Proposals, SweepProposals>) {
    return draw_sweep(tables, stream, proposals, begin, count, words + skipped, chunk);
  }
  for (u32 index = 0; index < count; ++index) {
    const u32* block = words + usize{4} * ((skipped + index) / kSteps);
    const StubPair pair =
        proposals.draw(tables, stream, begin + index, {{block[0], block[1], block[2], block[3]}});
    chunk.first[index] = pair.first;
    chunk.second[index] = pair.second;
  }
}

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
  if (range.begin == range.end) return;
  const typename Kind::State replica(tables.stubs, state, tables.set_words);
  typename Kind::Proposals proposals(tables, range.begin);
  Chunk pairs;
  Outcome outcomes[kChunkSteps];
  for (u64 step = range.begin; step < range.end;) {
    if (step % (u64{kChunkSteps} << 8) == 0) throw_if_stopped(stop);
    const auto count = static_cast<u32>(smaller(range.end - step, kChunkSteps - step % kChunkSteps));
    draw_chunk(tables, stream, proposals, step, count, pairs);
    for (u32 at = count; at < count + 3 * Chunk::kLookAhead; ++at) pairs.first[at] = pairs.second[at] = 0;
    tables.state_words > kCachedWords ? make_steps<true>(replica, pairs, count, outcomes)
                                      : make_steps<false>(replica, pairs, count, outcomes);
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
