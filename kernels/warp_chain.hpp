// One warp runs one replica's chain, and gets exactly the sequential result.
//
// The lanes judge the next 32 steps against the current state. A step's footprint is its two old edges, its two
// new edges and, in the balanced space, its four auxiliary cells. Lanes that would write mark their footprints
// in a small filter; then every lane, refused or not, tests its own. The steps before the first lane that meets
// an earlier lane's mark cannot have affected each other, so they are committed, and the warp resumes there.
#pragma once

#include "chain_launch.hpp"
#include "moves/chain_kind.hpp"

namespace jdmix {

/// Two tables of lane masks. They can raise a false alarm, which only costs time, but never miss.
struct FootprintFilter {
  static constexpr u32 kBits = 9;
  static constexpr u32 kSize = 1 << kBits;
  u32 lanes[2][kSize];

  static JDMIX_HD u32 first(u32 key) { return key >> (32 - kBits); }
  static JDMIX_HD u32 second(u32 key) { return key >> (32 - 2 * kBits) & (kSize - 1); }

  JDMIX_HD void mark(u32 key, u32 lane) {
    InTeam::set(&lanes[0][first(key)], u32{1} << lane);
    InTeam::set(&lanes[1][second(key)], u32{1} << lane);
  }
  [[nodiscard]] JDMIX_HD u32 markers(u32 key) const { return lanes[0][first(key)] & lanes[1][second(key)]; }
  JDMIX_HD void clear(u32 key) {
    InTeam::clear(&lanes[0][first(key)]);
    InTeam::clear(&lanes[1][second(key)]);
  }
};

/// The base form: one thread for each replica.
template <class Kind>
struct ThreadChain {
  ChainLaunch launch;

  JDMIX_HD void operator()(u64 slot) const {
    const StepRange range = launch.range_of(slot);
    const RandomStream stream = launch.stream_of(slot);
    const auto rule = Kind::rule_for(launch.tables, launch.state_of(slot));
    // NOLINTNEXTLINE(misc-const-correctness): the proposals of a sweep have state.
    typename Kind::Proposals proposals(launch.tables, range.begin);
    for (u64 step = range.begin; step < range.end; ++step) {
      const Outcome outcome = step_in_place(rule, draw_alone(proposals, launch.tables, stream, step));
      // Unlike an increment, an atomic does not wait for the old count.
      if (launch.outcomes != nullptr)
        InTeam::add(&launch.outcomes[slot * kOutcomes + static_cast<u32>(outcome)], u64{1});
    }
  }
};

template <class Kind>
struct WarpChain {
  static constexpr u32 kSharedWords = sizeof(FootprintFilter) / sizeof(u32);
  static constexpr u32 kMostThreads = kWarpLanes;
  static constexpr u32 kKeys = Kind::kBalanced ? 8 : 4;

  struct Lane {
    Kind::Proposals proposals;
    Kind::Rule::Move move;
    u32 keys[kKeys];
    OutcomeCounts counts;
    Verdict verdict;
    bool writes;
  };

  ChainLaunch launch;

  /// Edges are keyed by their block, so that those of a block without an edge set are marked too.
  static JDMIX_HD void find_footprint(Lane& lane, const Kind::Rule& rule) {
    const auto& move = lane.move;
    const auto key = [](u32 set, auto cell) { return hash_cell(hash_cell(cell) + set * 0x2545F491U); };
    for (u32 k = 0; k < 2; ++k) {
      lane.keys[2 * k] = key(block_of(move.side[k]), move.old_edge[k]);
      lane.keys[2 * k + 1] = key(block_of(move.side[k]), move.new_edge[k]);
      if constexpr (Kind::kBalanced) {
        const auto marks = rule.constraint.marks_of(move);
        lane.keys[4 + 2 * k] = marks.can_move ? key(~marks.heavy.offset, marks.old_mark[k]) : lane.keys[2 * k];
        lane.keys[5 + 2 * k] = marks.can_move ? key(~marks.heavy.offset, marks.new_mark[k]) : lane.keys[2 * k];
      }
    }
  }

  template <class Team>
  JDMIX_HD void operator()(const Team& warp, u64 slot, u32* shared) const {
    FootprintFilter& filter = *reinterpret_cast<FootprintFilter*>(shared);
    const StepRange range = launch.range_of(slot);
    const RandomStream stream = launch.stream_of(slot);
    const auto rule = Kind::rule_for(launch.tables, launch.state_of(slot));
    typename Team::template PerThread<Lane> lanes;
    warp.each([&](u32 id) {
      lanes[id].proposals = typename Kind::Proposals(launch.tables, range.begin);
      lanes[id].counts = {};
      for (u32 at = id; at < FootprintFilter::kSize; at += kWarpLanes)
        filter.lanes[0][at] = filter.lanes[1][at] = 0;
    });

    for (u64 next = range.begin; next < range.end;) {
      const auto active = static_cast<u32>(smaller<u64>(range.end - next, kWarpLanes));
      warp.each([&](u32 id) {
        Lane& lane = lanes[id];
        lane.writes = false;
        if (id >= active) return;
        lane.move = rule.store.propose(draw_alone(lane.proposals, launch.tables, stream, next + id));
        lane.verdict = rule.judge(lane.move);
        lane.writes = rule.changes_state(lane.move, lane.verdict);
        find_footprint(lane, rule);
        if (!lane.writes) return;
        for (const u32 key : lane.keys) filter.mark(key, id);
      });
      const u32 stale = warp.ballot([&](u32 id) {
        if (id >= active) return true;
        u32 markers = 0;
        for (const u32 key : lanes[id].keys) markers |= filter.markers(key);
        return (markers & ((u32{1} << id) - 1)) != 0;
      });
      const u32 committed = stale == 0 ? kWarpLanes : lowest_one(stale);
      warp.each([&](u32 id) {
        Lane& lane = lanes[id];
        if (lane.writes) {
          for (const u32 key : lane.keys) filter.clear(key);
        }
        if (id >= committed) return;
        if (lane.writes) rule.template apply<InTeam>(lane.move, lane.verdict);
        lane.counts.add(outcome_of(lane.move, lane.verdict, lane.move.between_blocks()));
      });
      next += committed;
    }

    launch.record(warp, slot, [&](u32 id, u32 kind) { return lanes[id].counts.of[kind]; });
  }
};

}  // namespace jdmix
