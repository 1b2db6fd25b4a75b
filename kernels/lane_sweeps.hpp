#pragma once

#include "pool_launch.hpp"

namespace jdmix {

/// For pools so small that the lanes of a warp would always meet: each lane has a replica of its own. The lanes
/// follow the same schedule, so they never diverge.
template <class Index>
struct LaneSweeps {
  static constexpr u32 kMostThreads = kWarpLanes;

  PoolLaunch launch;  ///< `pool_words` is odd, which spreads the lanes over the banks.
  u64 tasks;

  template <class Team>
  JDMIX_HD void operator()(const Team& warp, u64 index, u32* shared) const {
    warp.each([&](u32 id) {
      if (index * kWarpLanes + id < tasks)
        run(launch.task(index * kWarpLanes + id), shared + Offset{id} * launch.pool_words);
    });
  }

  JDMIX_HD void run(PoolLaunch::Task task, u32* scratch) const {
    using Open = PoolAsCells<u16, PoolForm::kBitMatrix>;
    constexpr u32 kSteps = SweepProposals::kStepsPerBlock;
    const RandomStream stream = launch.chain.stream_of(task.slot);
    RandomBlock block = stream.block(task.range.begin / kSteps);
    OutcomeCounts counts{};
    const auto sweep = [&](const Open& open, const PoolShape& shape, u64 step, u32 first, u32 steps) {
      const auto step_to = [&]<bool kMayBeDiagonal>(u32 end) {
        for (; first < end; ++first) {
          const u32 block_end =
              launch.chain.outcomes != nullptr ? launch.chain.tables.pools.block_end[shape.first_stub + first] : 0;
          const u32 second = SweepProposals::partner(stream, step, first, shape.stubs - first,
                                                     RandomStream::pick(block, step % kSteps));
          if (++step % kSteps == 0) block = stream.block(step / kSteps);
          const OpenSwap move = open.propose({first, second}, shape.far_ends<kMayBeDiagonal>(first, second));
          // Unlike a plain update, an atomic does not wait for the old word.
          const Verdict verdict = SwapRule<Open>{open}.step<InTeam, kMayBeDiagonal>(move);
          if (launch.chain.outcomes != nullptr)
            counts.add(outcome_of<kMayBeDiagonal>(move, verdict, shape.first_stub + second >= block_end));
        }
      };
      const u32 end = first + steps;
      step_to.template operator()<true>(smaller(end, shape.diagonal_end()));
      step_to.template operator()<false>(end);
    };
    launch.visit_pools<Index>(
        SoloTeam(), task, [&](const PoolShape& shape, const auto& action) { action(Open(shape, scratch)); },
        sweep);
    launch.chain.record(task.slot, counts);
  }
};

}  // namespace jdmix
