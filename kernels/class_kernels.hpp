// Sweeps on open classes, which lie in shared memory unless they are too large for it.
#pragma once

#include "chain_launch.hpp"
#include "moves/class_forms.hpp"

namespace jdmix {

struct ClassLaunch {
  ChainLaunch chain;
  /// Ranges that touch different classes, and so run side by side. If null, there is only the chain's common
  /// range.
  const StepRange* parts;
  u32* spill;  ///< Room for the classes that are too large.
  u64 spill_words;
  u32 count;        ///< Of replicas.
  u32 class_words;  ///< Of shared memory, for each open class.

  struct Task {
    u64 slot;
    StepRange range;
  };

  [[nodiscard]] JDMIX_HD Task task(u64 index) const {
    if (parts == nullptr) return {index, chain.range_of(index)};
    return {index % count, chain.part_of(parts[index / count])};
  }

  /// Opens each class that a task's steps visit, in the form that `with_form(shape, action)` chooses, and calls
  /// `sweep(class, shape, first step, its stub, steps)` for each pass over it.
  template <class Index, class Team, class WithForm, class Sweep>
  JDMIX_HD void visit_classes(const Team& team, Task task, const WithForm& with_form, const Sweep& sweep) const {
    if (task.range.begin == task.range.end) return;
    const ChainTables& tables = chain.tables;
    auto* owner = reinterpret_cast<Index*>(chain.state_of(task.slot) + tables.set_words);
    SweepProposals schedule(tables, task.range.begin);
    u32 stub = schedule.stub_of(tables, task.range.begin);
    for (u64 step = task.range.begin; step < task.range.end;) {
      const ClassShape shape = tables.shape_of(stub);
      with_form(shape, [&](const auto& open) {
        open.open(team, tables.classes, owner);
        while (step < task.range.end && stub - shape.first_stub < shape.stubs) {
          const u32 first = stub - shape.first_stub;
          const auto steps = static_cast<u32>(smaller<u64>(shape.stubs - first, task.range.end - step));
          sweep(open, shape, step, first, steps);
          stub = schedule.stub_of(tables, step += steps);
        }
        close_class(team, open, shape, owner);
      });
    }
  }

  [[nodiscard]] JDMIX_HD u32 block_end(const ClassShape& shape, u32 stub) const {
    return chain.outcomes != nullptr ? chain.tables.classes.block_end[shape.first_stub + stub] : 0;
  }
};

/// For classes so small that the lanes of a warp would always meet: each lane has a replica of its own. The lanes
/// follow the same schedule, so they never diverge.
template <class Index>
struct LaneSweeps {
  static constexpr u32 kMostThreads = kWarpLanes;

  ClassLaunch launch;  ///< `class_words` is odd, which spreads the lanes over the banks.
  u64 tasks;

  template <class Team>
  JDMIX_HD void operator()(const Team& warp, u64 index, u32* shared) const {
    warp.each([&](u32 id) {
      if (index * kWarpLanes + id < tasks)
        run(launch.task(index * kWarpLanes + id), shared + Offset{id} * launch.class_words);
    });
  }

  JDMIX_HD void run(ClassLaunch::Task task, u32* scratch) const {
    using Open = ClassAsCells<u16, ClassForm::kBitMatrix>;
    constexpr u32 kSteps = SweepProposals::kStepsPerBlock;
    const RandomStream stream = launch.chain.stream_of(task.slot);
    RandomBlock block = stream.block(task.range.begin / kSteps);
    OutcomeCounts counts{};
    const auto sweep = [&](const Open& open, const ClassShape& shape, u64 step, u32 first, u32 steps) {
      const auto step_to = [&]<bool kMayBeDiagonal>(u32 end) {
        for (; first < end; ++first) {
          const u32 block_end = launch.block_end(shape, first);
          const u32 second = first + SweepProposals::offset(stream, step, shape.stubs - first,
                                                            RandomStream::pick(block, step % kSteps));
          if (++step % kSteps == 0) block = stream.block(step / kSteps);
          const ClassSwap move = open.propose({first, second}, shape.far_ends<kMayBeDiagonal>(first, second));
          const u32 accepted = move.is_accepted_by<kMayBeDiagonal>(open);
          open.apply<Alone, kMayBeDiagonal>(move, accepted);
          if (launch.chain.outcomes != nullptr)
            counts.add(move.outcome<kMayBeDiagonal>(accepted, shape.first_stub + second >= block_end));
        }
      };
      const u32 end = first + steps;
      step_to.template operator()<true>(smaller(end, shape.diagonal_end()));
      step_to.template operator()<false>(end);
    };
    launch.visit_classes<Index>(
        SoloTeam(), task, [&](const ClassShape& shape, const auto& action) { action(Open(shape, scratch)); },
        sweep);
    launch.chain.record(task.slot, counts);
  }
};

/// One warp sweeps one replica, by the rule of `WarpChain`. Within a class the footprint of a step is a product:
/// its two owners times its two far ends. So two steps can meet only if they share one of each.
template <class Index, bool kSpills>
struct WarpSweeps {
  static constexpr u32 kMostThreads = kWarpLanes;
  static constexpr u32 kStepsPerDraw = kWarpLanes * SweepProposals::kStepsPerBlock;
  static constexpr u32 kRandomWords = 2 * kStepsPerDraw;

  struct alignas(32) Shared {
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

/// Sweeps on open classes leave a replica's own edge sets behind.
template <class Index>
struct RefillEdgeSets {
  static constexpr u32 kMostThreads = 256;

  ChainLaunch launch;

  template <class Team>
  JDMIX_HD void operator()(const Team& team, u64 slot, u32* /*shared*/) const {
    fill_edge_sets<Index>(team, launch.tables, launch.state_of(slot));
  }
};

}  // namespace jdmix
