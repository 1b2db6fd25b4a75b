// All that the steps of a chain read and never write. They are the same for all replicas.
#pragma once

#include "moves/components.hpp"
#include "moves/pool_trades.hpp"
#include "moves/relabelling.hpp"
#include "moves/stubs.hpp"
#include "system/constraint.hpp"

namespace jdmix {

/// A chain's proposals from `begin` up to `end`.
struct StepRange {
  u64 begin;
  u64 end;

  [[nodiscard]] JDMIX_HD u64 size() const { return end - begin; }
};

/// How a step's number is turned into two stubs.
enum class Proposing : u8 { kSweep, kSwap, kPaper };

/// The steps of a sweep up to `end_step` visit consecutive stubs, the last of which is `end_stub - 1`.
struct SweepRun {
  u64 end_step;
  u32 end_stub;
};

/// The share of the paper chain's proposals that falls on one pool.
struct PaperPool {
  u64 last_fraction;  ///< Cumulative, in units of 2^-64.
  u32 begin;
  u32 stubs;
  u32 partners;  ///< Of each stub: all the others, less its twin where that is always `stubs / 2` away.
};

struct ScheduleTables {
  const SweepRun* runs;  ///< Repeated without end.
  const PaperPool* paper_pools;
  TradeTables trades;
  Relabelling relabelling;
  u32 run_count;
  u32 paper_pool_count;
  Proposing proposing;
};

/// A block whose edge set holds its loops, as `SwapSystem::holds_loops` explains.
struct HeldLoops {
  SideId side;
  u32 count;
};

struct ChainTables {
  StubTables stubs;
  PoolTables pools;  ///< Only if there is no constraint.
  ScheduleTables schedule;
  ComponentTables components;
  const HeldLoops* held_loops;
  u32 held_loops_count;
  u32 set_words;  ///< A replica's sets come first, and its owners follow.
  u64 state_words;
  Constraint constraint;
  bool wide;  ///< Owners are stored as u32, not u16.

  template <class Index>
  [[nodiscard]] JDMIX_HD Index* owners(u32* state) const {
    return reinterpret_cast<Index*>(state + set_words);
  }

  [[nodiscard]] JDMIX_HD const PoolShape& shape_of(u32 stub) const {
    return pools.shapes[stubs.side_pools[stubs.side_of[stub]].pool];
  }
};

/// Makes a replica's edge sets and its lists of neighbours anew from its owners, and clears its auxiliary
/// matrices.
template <class Index, class Team>
JDMIX_HD void fill_edge_sets(const Team& team, const ChainTables& tables, u32* state) {
  auto* owner = tables.owners<Index>(state);
  share_out(team, 0, tables.set_words, [&](u32 word) { state[word] = 0; });
  share_out(team, 0, tables.set_words > 0 ? tables.stubs.stub_count / 2 : 0, [&](u32 edge) {
    const u32 stub = tables.stubs.edge_stubs[edge];
    const Side& side = tables.stubs.sides[tables.stubs.side_of[stub]];
    side.edges.insert<typename Team::Access>(
        state, side.cell<CellOf<Index>>(Member{owner[stub]}, Member{owner[side.twin_of(stub)]}));
  });
  for (u32 index = 0; index < tables.held_loops_count; ++index) {
    const Side& side = tables.stubs.sides[tables.held_loops[index].side];
    share_out(team, 0, tables.held_loops[index].count, [&](u32 member) {
      side.edges.insert<typename Team::Access>(state, side.cell<CellOf<Index>>(Member{member}, Member{member}));
    });
  }
  if (tables.constraint == Constraint::kComponents)
    NoSmallComponent<Index>({tables.stubs, state, owner}, tables.components).fill(team);
}

}  // namespace jdmix
