#pragma once

#include "moves/proposals.hpp"

namespace jdmix {

inline constexpr u32 kWarpLanes = 32;

// A launch is short enough to stop promptly, and to stay clear of a display's watchdog.
inline constexpr u32 kLongestLaunch = 1 << 20;
inline constexpr u64 kMostProposalsAtOnce = u64{1} << 32;

struct OutcomeCounts {
  u32 of[kOutcomes];

  /// Without indexing, which would move the counts from registers to memory.
  JDMIX_HD void add(Outcome outcome) {
    for (u32 kind = 0; kind < kOutcomes; ++kind) of[kind] += bit(static_cast<u32>(outcome) == kind);
  }
};

/// What the launches of one chain have in common.
struct ChainLaunch {
  ChainTables tables;
  u32* states;
  const StepRange* ranges;  ///< By slot; null if every replica runs `common_range`.
  StepRange common_range;
  u64* outcomes;    ///< `kOutcomes` for each slot, or null.
  u8* is_finished;  ///< By slot, or null. Those replicas make no move.
  u64 seed;
  u64 first_replica;
  u64 done;   ///< The proposals of each range that earlier launches made.
  u32 steps;  ///< The most that this launch makes.
  Purpose purpose;

  [[nodiscard]] JDMIX_HD StepRange part_of(StepRange whole) const {
    const u64 begin = smaller(whole.begin + done, whole.end);
    return {begin, smaller(begin + steps, whole.end)};
  }
  [[nodiscard]] JDMIX_HD bool skips(u64 slot) const { return is_finished != nullptr && is_finished[slot] != 0; }
  [[nodiscard]] JDMIX_HD StepRange range_of(u64 slot) const {
    if (skips(slot)) return {};
    return part_of(ranges != nullptr ? ranges[slot] : common_range);
  }
  [[nodiscard]] JDMIX_HD RandomStream stream_of(u64 slot) const { return {seed, first_replica + slot, purpose}; }
  [[nodiscard]] JDMIX_HD u32* state_of(u64 slot) const { return states + slot * tables.state_words; }

  JDMIX_HD void record(u64 slot, const OutcomeCounts& counts) const {
    if (outcomes == nullptr) return;
    for (u32 kind = 0; kind < kOutcomes; ++kind) outcomes[slot * kOutcomes + kind] += counts.of[kind];
  }

  /// For a warp that serves one replica; `count(lane, kind)` is what each lane saw.
  template <class Team, class Count>
  JDMIX_HD void record(const Team& warp, u64 slot, const Count& count) const {
    if (outcomes == nullptr) return;
    for (u32 kind = 0; kind < kOutcomes; ++kind) {
      warp.add_up(&outcomes[slot * kOutcomes + kind], [&](u32 id) { return count(id, kind); });
    }
  }
};

}  // namespace jdmix
