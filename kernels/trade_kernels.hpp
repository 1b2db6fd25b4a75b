// The moves of an automatic sweep other than its swaps. A team serves each replica.
#pragma once

#include "chain_launch.hpp"

namespace jdmix {

/// One stage of a visit. The pool stays open in device memory, so that no launch is longer than a round.
template <class Index>
struct TradePool {
  static constexpr u32 kMostThreads = kWarpLanes;
  enum class Stage : u8 { kOpen, kRound, kClose };

  ChainLaunch launch;
  TradedPool shape;
  u32* scratch;
  u64 scratch_words;
  u64 step;
  Stage stage;

  template <class Team>
  JDMIX_HD void operator()(const Team& team, u64 slot, u32* /*shared*/) const {
    const ChainTables& tables = launch.tables;
    const PoolTrader trader(shape, tables.schedule.traded_blocks, tables.pools,
                            tables.owners<Index>(launch.state_of(slot)), scratch + slot * scratch_words);
    if (stage == Stage::kOpen) return trader.open(team);
    if (stage == Stage::kClose) return trader.close(team, launch.stream_of(slot), step);
    share_out(team, 0, 1, [&](Offset) { trader.trade_round(launch.stream_of(slot), step); });
  }
};

template <class Index>
struct Relabel {
  static constexpr u32 kMostThreads = 128;

  ChainLaunch launch;
  u32* scratch;
  u64 scratch_words;

  template <class Team>
  JDMIX_HD void operator()(const Team& team, u64 slot, u32* /*shared*/) const {
    launch.tables.schedule.relabelling(team, launch.stream_of(slot),
                                       launch.tables.owners<Index>(launch.state_of(slot)),
                                       scratch + slot * scratch_words);
  }
};

}  // namespace jdmix
