// The stages of a chain other than its swaps. A team serves each replica.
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
    if (launch.skips(slot)) return;
    const ChainTables& tables = launch.tables;
    const PoolTrader trader(shape, tables.schedule.trades, tables.pools,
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
    if (launch.skips(slot)) return;
    launch.tables.schedule.relabelling(team, launch.stream_of(slot),
                                       launch.tables.owners<Index>(launch.state_of(slot)),
                                       scratch + slot * scratch_words);
  }
};

template <class Index>
struct KeepConnected {
  static constexpr u32 kMostThreads = 128;

  ChainLaunch launch;
  const u32* start;
  u32* scratch;
  u64 scratch_words;

  template <class Team>
  JDMIX_HD void operator()(const Team& team, u64 slot, u32* /*shared*/) const {
    if (launch.skips(slot)) return;
    const ChainTables& tables = launch.tables;
    u32* state = launch.state_of(slot);
    if (is_connected(team, tables.stubs, tables.components.vertex_count, tables.owners<Index>(state),
                     scratch + slot * scratch_words))
      return share_out(team, 0, 1, [&](Offset) { launch.is_finished[slot] = 1; });
    team.each([&](u32 id) {
      for (u64 word = id; word < tables.state_words; word += team.size()) state[word] = start[word];
    });
  }
};

}  // namespace jdmix
