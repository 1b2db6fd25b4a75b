// Decides which kernel sweeps which pool. A launch gives all its warps the same shared memory, and the less that
// is, the more of them run at once. So pools are sorted into tiers by their size.
#pragma once

#include <algorithm>
#include <compare>
#include <map>
#include <utility>

#include "jobs/job.hpp"
#include "lane_sweeps.hpp"
#include "team_plan.hpp"
#include "warp_sweeps.hpp"

namespace jdmix {

struct Tier {
  enum class Kernel : u8 { kLanes, kWarps, kSpillingWarps };

  Kernel kernel;
  u32 pool_words;

  friend bool operator==(const Tier&, const Tier&) = default;
  friend auto operator<=>(const Tier&, const Tier&) = default;
};

class PoolTiers {
 public:
  /// `shared_words` is the most that a block can have.
  PoolTiers(const ChainLayout& layout, u32 shared_words)
      : layout_(layout), shapes_(layout.pools.compact_shapes), shared_words_(shared_words) {
    for (const PoolId pool : shapes_.ids()) {
      if (!layout.stubs.can_move(pool)) continue;
      const Tier tier = tier_of(shapes_[pool]);
      highest_ = std::max(highest_, tier);
      lowest_of_warps_ = std::min(lowest_of_warps_, warp_tier_of(shapes_[pool]));
      if (tier.kernel != Tier::Kernel::kSpillingWarps) continue;
      shapes_[pool].spill_offset = spill_words_;
      spill_words_ += round_up<u64>(shapes_[pool].words, 32);
    }
  }

  [[nodiscard]] const std::vector<PoolShape>& shapes() const { return shapes_; }
  [[nodiscard]] u64 spill_words() const { return spill_words_; }

  /// The steps of each pool, the largest tier and the longest steps first. For a schedule that goes pool by
  /// pool.
  [[nodiscard]] auto parts() const {
    std::map<Tier, std::vector<StepRange>, std::greater<>> parts;
    PoolId last{~u32{0}};
    for_each_visit({0, layout_.schedule.proposal_count()}, [&](PoolId pool, StepRange steps) {
      auto& own = parts[tier_of(shapes_[pool])];
      if (std::exchange(last, pool) != pool) own.push_back(steps);
      own.back().end = steps.end;
    });
    for (auto& [tier, own] : parts) std::ranges::sort(own, std::greater(), &StepRange::size);
    return parts;
  }

  /// Cuts a range into stretches, and calls `launch(tier, stretch)` for each in order.
  template <class Launch>
  void for_each_stretch(StepRange range, const Launch& launch) const {
    if (highest_ <= lowest_of_warps_) return launch(highest_, range);
    // A few steps may as well stay in a tier that is too large for them.
    constexpr u64 kStepsWorthALaunch = 4096;
    struct Stretch {
      Tier tier{};
      StepRange steps;
    };
    Stretch held{.steps = {range.begin, range.begin}};
    Stretch next = held;
    const auto settle = [&] {
      if (next.tier == held.tier || (next.tier < held.tier && next.steps.size() < kStepsWorthALaunch)) {
        held.steps.end = next.steps.end;
        return;
      }
      if (held.steps.size() > 0) launch(held.tier, held.steps);
      held = next;
    };
    for_each_visit(range, [&](PoolId pool, StepRange steps) {
      const Tier tier = warp_tier_of(shapes_[pool]);
      if (tier != next.tier) settle();
      next = {tier, {tier == next.tier ? next.steps.begin : steps.begin, steps.end}};
    });
    settle();
    launch(held.tier, held.steps);
  }

 private:
  static constexpr u32 kWarpWords = WarpSweeps<u16, false>::kOwnWords;

  /// What each of so many blocks on one multiprocessor can have, beyond what it needs in any case.
  [[nodiscard]] u32 share_of(u32 blocks, u32 own_words) const {
    const u32 words = shared_words_each(shared_words_, blocks);
    return words - std::min(words, own_words);
  }

  [[nodiscard]] Tier tier_of(const PoolShape& shape) const {
    for (u32 warps = 32; warps >= 4 && shape.form == PoolForm::kBitMatrix && !shape.wide; warps /= 2) {
      const u32 words = share_of(warps, kWarpLanes) / kWarpLanes;
      if (shape.words <= words) return {Tier::Kernel::kLanes, words | 1};
    }
    return warp_tier_of(shape);
  }

  [[nodiscard]] Tier warp_tier_of(const PoolShape& shape) const {
    for (const u32 warps : {WarpSweeps<u16, false>::kTeams, 12U, 8U, 6U, 4U, 3U, 2U, 1U}) {
      if (const u32 words = share_of(warps, kWarpWords); shape.words <= words)
        return {Tier::Kernel::kWarps, words};
    }
    return {Tier::Kernel::kSpillingWarps, 0};
  }

  template <class Visit>
  void for_each_visit(StepRange range, const Visit& visit) const {
    if (range.size() == 0) return;
    const ChainTables tables = layout_.tables(OnHost());
    SweepProposals schedule(tables, range.begin);
    for (u64 step = range.begin; step < range.end;) {
      const SweepProposals::Place place = schedule.place_of(tables, step);
      const StepRange steps{step, std::min(step + place.steps, range.end)};
      visit(layout_.stubs.pool_of(layout_.stubs.side_of[place.stub]), steps);
      step = steps.end;
    }
  }

  const ChainLayout& layout_;
  IdVector<PoolId, PoolShape> shapes_;
  u32 shared_words_;
  Tier highest_{};
  Tier lowest_of_warps_{Tier::Kernel::kSpillingWarps, 0};
  u64 spill_words_ = 0;
};

template <class Stream>
void launch_sweeps(const Stream& stream, Tier tier, PoolLaunch launch, u64 tasks) {
  launch.pool_words = tier.pool_words;
  with_index_type(launch.chain.tables.wide, [&]<class Index>(Index) {
    constexpr u32 kOwnWords = WarpSweeps<Index, false>::kOwnWords;
    if (tier.kernel == Tier::Kernel::kLanes) {
      stream.for_each_team(ceil_div<u64>(tasks, kWarpLanes), kWarpLanes, LaneSweeps<Index>{launch, tasks},
                           kWarpLanes * tier.pool_words);
    } else if (tier.kernel == Tier::Kernel::kWarps) {
      stream.for_each_team(tasks, kWarpLanes, WarpSweeps<Index, false>{launch}, kOwnWords + tier.pool_words);
    } else {
      stream.for_each_team(tasks, kWarpLanes, WarpSweeps<Index, true>{launch}, kOwnWords);
    }
  });
}

}  // namespace jdmix
