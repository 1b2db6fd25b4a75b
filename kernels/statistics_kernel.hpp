#pragma once

#include "all_measures.hpp"

namespace jdmix {

/// One warp measures one replica, where it lies.
template <class Index>
struct MeasureReplicas {
  static constexpr u32 kMostThreads = 32;

  StubTables stubs;
  StatisticsTables tables;
  const u32* owners;
  u64 stride;  ///< In words, from one replica's owners to the next's.
  u32* scratch;
  u64* tallies;

  template <class Team>
  JDMIX_HD void operator()(const Team& team, u64 slot, u32* /*shared*/) const {
    AllMeasures::run(team, stubs, tables, reinterpret_cast<const Index*>(owners + slot * stride),
                     scratch + slot * tables.scratch_words, tallies + slot * tables.tally_count);
  }
};

}  // namespace jdmix
