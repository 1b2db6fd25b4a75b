#pragma once

#include "class_launch.hpp"

namespace jdmix {

/// One warp sweeps one replica, by the rule of `WarpChain`. Within a class the footprint of a step is a product:
/// its two owners times its two far ends. So two steps can meet only if they share one of each.
template <class Index, bool kSpills>
struct WarpSweeps {
  static constexpr u32 kMostThreads = kWarpLanes;
  static constexpr u32 kStepsPerDraw = kWarpLanes * SweepProposals::kStepsPerBlock;
  static constexpr u32 kRandomWords = 2 * kStepsPerDraw;

  /// The class follows it, and may have buckets of 64 bytes.
  struct alignas(64) Shared {
    static constexpr u32 kOwners = 128;
    static constexpr u32 kFarEnds = 512;

    u32 by_owner[kOwners];  ///< The lanes that would write, by their names modulo the size.
    u32 by_far_end[kFarEnds];
    u32 random[kRandomWords];  ///< By step, modulo the size.
    u32 counts[kOutcomes][kWarpLanes];

    [[nodiscard]] JDMIX_HD u32 markers(u32 a, u32 b, u32 w, u32 r) const {
      return (by_owner[a % kOwners] | by_owner[b % kOwners]) &
             (by_far_end[w % kFarEnds] | by_far_end[r % kFarEnds]);
    }
    template <class Action>
    JDMIX_HD void for_each_mark(const ClassSwap& move, const Action& action) {
      action(&by_owner[move.a % kOwners]);
      action(&by_owner[move.b % kOwners]);
      action(&by_far_end[move.w % kFarEnds]);
      action(&by_far_end[move.r % kFarEnds]);
    }
  };
  static constexpr u32 kOwnWords = sizeof(Shared) / sizeof(u32);

  struct Lane {
    ClassSwap move;
    u32 block_end;
    u32 accepted;
    bool writes;
  };

  ClassLaunch launch;

  /// Makes the steps of the stubs from `first` on, as far as they do not meet, and returns how many those are.
  template <bool kMayBeDiagonal, class Team, class Lanes, class Open>
  JDMIX_HD u32 commit_some(const Team& warp, Lanes& lanes, Shared& shared, const RandomStream& stream,
                           const Open& open, const ClassShape& shape, u64 step, u32 first, u32 active) const {
    warp.each([&](u32 id) {
      Lane& lane = lanes[id];
      // A lane with no step of its own repeats the last, which keeps the warp from diverging.
      const u32 ahead = smaller(id, active - 1);
      const u32 own = first + ahead;
      lane.block_end = launch.block_end(shape, own);
      const u32 second = own + SweepProposals::offset(stream, step + ahead, shape.stubs - own,
                                                      shared.random[(step + ahead) % kRandomWords]);
      lane.move = open.propose({own, second}, shape.far_ends<kMayBeDiagonal>(own, second));
      lane.accepted = lane.move.template is_accepted_by<kMayBeDiagonal>(open);
      lane.writes =
          (lane.accepted | lane.move.template keeps_edges<kMayBeDiagonal>()) != 0 && lane.move.a != lane.move.b;
      if (lane.writes) shared.for_each_mark(lane.move, [&](u32* mark) { InTeam::set(mark, u32{1} << id); });
    });
    const u32 stale = warp.ballot([&](u32 id) {
      const ClassSwap& move = lanes[id].move;
      u32 markers = shared.markers(move.a, move.b, move.w, move.r);
      // Another step may see a diagonal edge from its other end.
      if (kMayBeDiagonal && smaller(move.w, move.r) < shape.size)
        markers |= shared.markers(move.w, move.r, move.a, move.b);
      return id >= active || (markers & ((u32{1} << id) - 1)) != 0;
    });
    const u32 committed = stale == 0 ? kWarpLanes : lowest_one(stale);
    warp.each([&](u32 id) {
      const Lane& lane = lanes[id];
      if (lane.writes) shared.for_each_mark(lane.move, [](u32* mark) { InTeam::clear(mark); });
      if (id >= committed) return;
      if (lane.writes) open.template apply<InTeam, kMayBeDiagonal>(lane.move, lane.accepted);
      if (launch.chain.outcomes == nullptr) return;
      const Outcome outcome = lane.move.template outcome<kMayBeDiagonal>(
          lane.accepted, shape.first_stub + lane.move.stubs.second >= lane.block_end);
      InTeam::add(&shared.counts[static_cast<u32>(outcome)][id], u32{1});
    });
    return committed;
  }

  template <class Team>
  JDMIX_HD void operator()(const Team& warp, u64 index, u32* memory) const {
    Shared& shared = *reinterpret_cast<Shared*>(memory);
    const ClassLaunch::Task task = launch.task(index);
    const RandomStream stream = launch.chain.stream_of(task.slot);
    typename Team::template PerThread<Lane> lanes;
    share_out(warp, 0, kOwnWords, [&](u32 word) { memory[word] = 0; });

    u64 drawn = task.range.begin / kStepsPerDraw * kStepsPerDraw;
    const auto draw = [&](u32 id) {
      const RandomBlock block = stream.block(drawn / SweepProposals::kStepsPerBlock + id);
      for (u32 word = 0; word < 4; ++word)
        shared.random[static_cast<u32>(drawn & kStepsPerDraw) + 4 * id + word] = block.word[word];
    };
    const auto sweep = [&](const auto& open, const ClassShape& shape, u64 step, u32 first, u32 steps) {
      for (const u32 end = first + steps; first < end;) {
        for (; drawn < step + kWarpLanes; drawn += kStepsPerDraw) warp.each(draw);
        const u32 active = smaller(end - first, kWarpLanes);
        const u32 committed =
            first < shape.diagonal_end()
                ? commit_some<true>(warp, lanes, shared, stream, open, shape, step, first, active)
                : commit_some<false>(warp, lanes, shared, stream, open, shape, step, first, active);
        first += committed;
        step += committed;
      }
    };
    const auto with_form = [&](const ClassShape& shape, const auto& action) {
      with_compact_form(
          shape, kSpills ? launch.spill + task.slot * launch.spill_words + shape.spill_offset : memory + kOwnWords,
          action);
    };
    launch.visit_classes<Index>(warp, task, with_form, sweep);
    launch.chain.record(warp, task.slot, [&](u32 id, u32 kind) { return shared.counts[kind][id]; });
  }
};

}  // namespace jdmix
