// One warp sweeps one replica's open pool, and gets exactly the sequential result.
//
// In each round the lanes judge up to 32 steps against the current state. A step's footprint is a product: its two
// owners times its two far ends. A step is stale if an earlier one would write to its footprint. It then waits for
// the next round, where it may have other owners, but has the same far ends. So it holds up only the later steps
// that share one of those. All the others are committed, and their lanes take new steps.
//
// The far end of a diagonal edge is an owner, and can change. So all such edges count as sharing their far ends.
#pragma once

#include "pool_launch.hpp"

namespace jdmix {

template <class Index, bool kSpills>
struct WarpSweeps {
  static constexpr u32 kMostThreads = kWarpLanes;
  static constexpr u32 kTeams = 24;  ///< On one multiprocessor.
  static constexpr u32 kStepsPerDraw = kWarpLanes * SweepProposals::kStepsPerBlock;
  static constexpr u32 kRandomWords = 2 * kStepsPerDraw;

  /// The pool follows it, and may have buckets of 64 bytes.
  struct alignas(64) Shared {
    static constexpr u32 kOwners = 512;
    static constexpr u32 kFarEnds = 256;

    // Masks of lanes, by a name modulo the size. A false alarm only costs time.
    u32 writers_by_owner[kOwners];
    u32 lanes_by_far_end[kFarEnds];
    u32 random[kRandomWords];   ///< By step, modulo the size.
    u32 counts[kOutcomes + 1];  ///< The last is for the lanes that commit nothing.

    JDMIX_HD u32& writers(u32 name) { return writers_by_owner[name % kOwners]; }
    JDMIX_HD u32& lanes(u32 name) { return lanes_by_far_end[name % kFarEnds]; }
  };
  static constexpr u32 kOwnWords = sizeof(Shared) / sizeof(u32);

  /// A lane that has no step runs the same instructions with empty masks, so that the warp does not diverge.
  struct Lane {
    u32 stub;
    u32 word;  ///< The random one of its step.
    u32 second;
    u32 block_end;
    u32 self;     ///< Its own bit.
    u32 earlier;  ///< The lanes whose steps come before its own.
    u32 rivals;   ///< Those of them that share a far end.
    OpenSwap move;
    u32 accepted;
    u32 writing;  ///< Its own bit, if the step would write.
  };

  /// How far a pass over a pool has come.
  struct Pass {
    u64 first_step;  ///< The step of stub 0, modulo 2^64.
    u32 stub;        ///< The first that no lane has taken yet.
    u32 end;
    u32 waiting = 0;   ///< The lanes that keep their steps.
    u32 diagonal = 0;  ///< Those of them whose steps have a diagonal edge.
  };

  PoolLaunch launch;

  JDMIX_HD void take_step(Lane& lane, u32 id, const Pass& pass, const Shared& shared, const RandomStream& stream,
                          const PoolShape& shape) const {
    const u32 self = u32{1} << id;
    const bool is_waiting = (pass.waiting & self) != 0;
    const u32 next = is_waiting ? lane.stub : pass.stub + count_ones((self - 1) & ~pass.waiting);
    lane.self = next < pass.end ? self : 0;
    lane.earlier = is_waiting ? lane.earlier & pass.waiting : next < pass.end ? pass.waiting | (self - 1) : 0;
    lane.stub = smaller(next, pass.end - 1);
    lane.word =
        is_waiting ? lane.word : shared.random[(static_cast<u32>(pass.first_step) + lane.stub) % kRandomWords];
    lane.second = SweepProposals::partner(stream, pass.first_step + lane.stub, lane.stub, shape.stubs - lane.stub,
                                          lane.word);
    lane.block_end = launch.chain.tables.pools.block_end[shape.first_stub + lane.stub];
  }

  template <bool kMayBeDiagonal, class Open>
  static JDMIX_HD void judge_and_mark(Lane& lane, Shared& shared, const Open& open, const PoolShape& shape) {
    const OpenSwap move = lane.move =
        open.propose({lane.stub, lane.second}, shape.far_ends<kMayBeDiagonal>(lane.stub, lane.second));
    const SwapRule<Open> rule{open};
    lane.accepted = rule.template judge<kMayBeDiagonal>(move).accepted;
    lane.writing = rule.template changes_state<kMayBeDiagonal>(move, {lane.accepted}) ? lane.self : 0;
    InTeam::set(&shared.lanes(move.w), lane.self);
    InTeam::set(&shared.lanes(move.r), lane.self);
    InTeam::set(&shared.writers(move.a), lane.writing);
    InTeam::set(&shared.writers(move.b), lane.writing);
  }

  template <bool kMayBeDiagonal, class Team, class Lanes>
  static JDMIX_HD void find_waiting(const Team& warp, Lanes& lanes, Shared& shared, const PoolShape& shape,
                                    Pass& pass) {
    const auto is_diagonal = [&](u32 id) { return smaller(lanes[id].move.w, lanes[id].move.r) < shape.size; };
    const u32 diagonal = kMayBeDiagonal ? warp.ballot(is_diagonal) : 0;
    u32 waiting = warp.ballot([&](u32 id) {
      Lane& lane = lanes[id];
      const OpenSwap& move = lane.move;
      u32 rivals = shared.lanes(move.w) | shared.lanes(move.r);
      u32 writers = rivals & (shared.writers(move.a) | shared.writers(move.b));
      if (kMayBeDiagonal && is_diagonal(id)) {
        // Another step may see the edge from its other end.
        writers |=
            (shared.lanes(move.a) | shared.lanes(move.b)) & (shared.writers(move.w) | shared.writers(move.r));
        rivals |= diagonal;
      }
      lane.rivals = rivals & lane.earlier;
      return (writers & lane.earlier) != 0;
    });
    for (u32 known = 0; known != waiting;) {
      known = waiting;
      waiting |= warp.ballot([&](u32 id) { return (lanes[id].rivals & known) != 0; });
    }
    pass.waiting = waiting;
    pass.diagonal = waiting & diagonal;
  }

  template <bool kMayBeDiagonal, class Open>
  JDMIX_HD void unmark_and_commit(const Lane& lane, u32 waiting, Shared& shared, const Open& open,
                                  const PoolShape& shape) const {
    const OpenSwap& move = lane.move;
    for (const Name far_end : {move.w, move.r}) InTeam::clear(&shared.lanes(far_end));
    for (const Member owner : {move.a, move.b}) InTeam::clear(&shared.writers(owner));
    if ((lane.writing & ~waiting) != 0)
      SwapRule<Open>{open}.template apply<InTeam, kMayBeDiagonal>(move, {lane.accepted});
    const Outcome outcome =
        outcome_of<kMayBeDiagonal>(move, {lane.accepted}, shape.first_stub + lane.second >= lane.block_end);
    InTeam::add(&shared.counts[(lane.self & ~waiting) != 0 ? static_cast<u32>(outcome) : kOutcomes], u32{1});
  }

  template <bool kMayBeDiagonal, class Team, class Lanes, class Open>
  JDMIX_HD void run_round(const Team& warp, Lanes& lanes, Shared& shared, const RandomStream& stream,
                          const Open& open, const PoolShape& shape, Pass& pass) const {
    warp.each([&](u32 id) {
      take_step(lanes[id], id, pass, shared, stream, shape);
      judge_and_mark<kMayBeDiagonal>(lanes[id], shared, open, shape);
    });
    pass.stub = smaller(pass.stub + count_ones(~pass.waiting), pass.end);
    find_waiting<kMayBeDiagonal>(warp, lanes, shared, shape, pass);
    warp.each([&](u32 id) { unmark_and_commit<kMayBeDiagonal>(lanes[id], pass.waiting, shared, open, shape); });
  }

  template <class Team>
  JDMIX_HD void operator()(const Team& warp, u64 index, u32* memory) const {
    Shared& shared = *reinterpret_cast<Shared*>(memory);
    const PoolLaunch::Task task = launch.task(index);
    const RandomStream stream = launch.chain.stream_of(task.slot);
    typename Team::template PerThread<Lane> lanes;
    share_out(warp, 0, kOwnWords, [&](u32 word) { memory[word] = 0; });

    u64 drawn = task.range.begin / kStepsPerDraw * kStepsPerDraw;
    const auto draw = [&](u32 id) {
      const RandomBlock block = stream.block(drawn / SweepProposals::kStepsPerBlock + id);
      for (u32 word = 0; word < 4; ++word)
        shared.random[static_cast<u32>(drawn & kStepsPerDraw) + 4 * id + word] = block.word[word];
    };
    const auto sweep = [&](const auto& open, const PoolShape& shape, u64 step, u32 first, u32 steps) {
      Pass pass{step - first, first, first + steps};
      const auto draw_ahead = [&] {
        // The draws run far fewer than 2^31 steps ahead, so 32 bits can compare the two positions.
        while (static_cast<int>(static_cast<u32>(drawn - pass.first_step) - pass.stub) < int{kWarpLanes}) {
          warp.each(draw);
          drawn += kStepsPerDraw;
        }
      };
      while (pass.stub < smaller(pass.end, shape.diagonal_end()) || pass.diagonal != 0) {
        draw_ahead();
        run_round<true>(warp, lanes, shared, stream, open, shape, pass);
      }
      while (pass.stub < pass.end || pass.waiting != 0) {
        draw_ahead();
        run_round<false>(warp, lanes, shared, stream, open, shape, pass);
      }
    };
    const auto with_form = [&](const PoolShape& shape, const auto& action) {
      with_compact_form(
          shape, kSpills ? launch.spill + task.slot * launch.spill_words + shape.spill_offset : memory + kOwnWords,
          action);
    };
    launch.visit_pools<Index>(warp, task, with_form, sweep);
    launch.chain.record(warp, task.slot, [&](u32 id, u32 kind) { return id == 0 ? shared.counts[kind] : 0; });
  }
};

}  // namespace jdmix
