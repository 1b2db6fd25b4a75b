// Proposals do not depend on the state, so a core draws them and counts their outcomes a chunk at a time, in loops
// that vectorise. For routines.cpp only.
#pragma once

#include "cpu/routines.hpp"
#include "cpu/vector_lanes.hpp"
#include "moves/proposals.hpp"
#include "support/monitor.hpp"

namespace jdmix {
namespace {

constexpr u32 kChunkSteps = 256;

constexpr usize kBatch = 16;

/// Goes up to `kBatch - 1` past the end, which for short loops costs less than a scalar remainder.
template <class Body>
JDMIX_HD void in_batches(usize begin, usize end, const Body& body) {
  for (usize batch = begin; batch < end; batch += kBatch) {
#pragma GCC unroll 1
#pragma GCC ivdep
    for (usize lane = 0; lane < kBatch; ++lane) body(batch + lane);
  }
}

/// The stubs of some consecutive steps.
struct Chunk {
  static constexpr u32 kLookAhead = 8;

  u32 first[kChunkSteps + 4 * kLookAhead];
  u32 second[kChunkSteps + 4 * kLookAhead];
  u16 pass_end[kChunkSteps];  ///< For a sweep, at the first step of the chunk and of each pass in it.

  JDMIX_HD StubPair operator[](u32 index) const { return {first[index], second[index]}; }
};

/// `SweepProposals::draw` for steps with one random word each, in loops that vectorise.
JDMIX_HD void draw_sweep(const ChainTables& tables, const RandomStream& stream, SweepProposals& proposals,
                         u64 begin, usize count, const u32* words, Chunk& chunk) {
  u32 choices[kChunkSteps + kBatch];
  for (usize done = 0; done < count;) {
    const SweepProposals::Place place = proposals.place_of(tables, begin + done);
    const auto length = static_cast<u32>(smaller<usize>(place.steps, count - done));
    chunk.pass_end[done] = static_cast<u16>(done + length);
    in_batches(done, done + length, [&](usize at) {
      chunk.first[at] = place.stub + static_cast<u32>(at - done);
      choices[at] = place.choices - static_cast<u32>(at - done);
    });
    done += length;
  }
  u32 undecided = 0;
  for (usize at = 0; at < count; ++at) {
    undecided |= RandomStream::needs_low_half(choices[at], words[at]) ? 1 : 0;
    chunk.second[at] = chunk.first[at] + multiply_high(words[at], choices[at]);
  }
  for (usize at = 0; undecided != 0 && at < count; ++at) {
    chunk.second[at] = SweepProposals::partner(stream, begin + at, chunk.first[at], choices[at], words[at]);
  }
}

/// A swap's second stub depends on the pool of its first. In a short loop, the cache misses of many steps
/// overlap.
JDMIX_HD void fetch_pools(const StubTables& tables, const u32* words, usize count) {
  for (usize step = 0; step < count; ++step) {
    const SideId side = tables.side_of[multiply_high(words[2 * step], tables.stub_count)];
    __builtin_prefetch(tables.sides + side);
    __builtin_prefetch(tables.side_pools + side);
  }
}

/// Draws the steps from `begin` on, which must lie within one aligned chunk.
template <class Proposals>
__attribute__((noinline, flatten)) void draw_chunk(const ChainTables& tables, const RandomStream stream,
                                                   Proposals& proposals, u64 begin, u32 count,
                                                   Chunk& __restrict chunk) {
  constexpr u32 kSteps = Proposals::kStepsPerBlock;
  const u64 first_block = begin / kSteps;
  const auto skipped = static_cast<u32>(begin % kSteps);
  u32 words[4 * (kChunkSteps / kSteps + kBatch)];
  for (usize batch = 0; batch * kSteps < skipped + count; batch += kBatch) {
#pragma GCC unroll 4
    for (usize index = 0; index < kBatch; index += kLanes / 2)
      draw_blocks(stream, first_block + batch + index, words + 4 * (batch + index));
  }
  if constexpr (std::is_same_v<Proposals, SweepProposals>) {
    return draw_sweep(tables, stream, proposals, begin, count, words + skipped, chunk);
  }
  if constexpr (std::is_same_v<Proposals, SwapProposals>)
    fetch_pools(tables.stubs, words + usize{2} * skipped, count);
  for (u32 index = 0; index < count; ++index) {
    const u32* block = words + usize{4} * ((skipped + index) / kSteps);
    const StubPair pair =
        proposals.draw(tables, stream, begin + index, {{block[0], block[1], block[2], block[3]}});
    chunk.first[index] = static_cast<u32>(pair.first);
    chunk.second[index] = static_cast<u32>(pair.second);
  }
}

/// Has `make_steps(chunk, count, outcomes)` make all the steps of a range.
template <class MakeSteps>
JDMIX_HD void for_each_chunk(const ChainTables& tables, RandomStream stream, StepRange range, ChainTally& tally,
                             const std::stop_token& stop, MakeSteps&& make_steps) {
  const Proposing proposing = tables.schedule.proposing;
  SweepProposals sweep = proposing == Proposing::kSweep ? SweepProposals(tables, range.begin) : SweepProposals{};
  Chunk pairs;
  Outcome outcomes[kChunkSteps];
  for (u64 step = range.begin; step < range.end;) {
    if (step % (u64{kChunkSteps} << 8) == 0) throw_if_stopped(stop);
    const auto count = static_cast<u32>(smaller(range.end - step, kChunkSteps - step % kChunkSteps));
    with_proposals(tables, [&]<class Proposals>(Proposals stateless) {
      if constexpr (std::is_same_v<Proposals, SweepProposals>) {
        draw_chunk(tables, stream, sweep, step, count, pairs);
      } else {
        draw_chunk(tables, stream, stateless, step, count, pairs);
      }
    });
    for (u32 at = count; at < count + 4 * Chunk::kLookAhead; ++at) pairs.first[at] = pairs.second[at] = 0;
    make_steps(pairs, count, outcomes);
    for (u32 kind = 0; kind < kOutcomes; ++kind) {
      u16 seen = 0;
      for (u32 index = 0; index < count; ++index) seen += outcomes[index] == static_cast<Outcome>(kind) ? 1 : 0;
      tally.outcomes[kind] += seen;
    }
    step += count;
  }
}

}  // namespace
}  // namespace jdmix
