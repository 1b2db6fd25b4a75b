// Compiled once for each instruction set, with JDMIX_ROUTINES naming the entry point. Everything else here must
// be inlined or have internal linkage, or the linker could hand these instructions to an older processor.
#include "cpu/routines.hpp"

#include "cpu/chain_loop.hpp"
#include "cpu/pool_loop.hpp"
#include "cpu/trade_loop.hpp"
#include "cpu/vector_lanes.hpp"

namespace jdmix {
namespace {

void run_chain(const ChainTables& tables, u32* state, u32* scratch, RandomStream stream, StepRange range,
               ChainTally& tally, const std::stop_token& stop) {
  if (range.begin == range.end) return;
  if (scratch != nullptr) {
    with_index_type(tables.wide, [&]<class Index>(Index) {
      pool_loop<Index>(tables, state, scratch, stream, range, tally, stop);
    });
  } else {
    chain_loop(tables, state, stream, range, tally, stop);
  }
}

__attribute__((flatten)) void trade_pool(const ChainTables& tables, u32* state, u32* scratch, RandomStream stream,
                                         const TradeRounds& rounds, const std::stop_token& stop) {
  with_index_type(tables.wide, [&]<class Index>(Index) {
    const PoolTrader trader(rounds.shape, tables.schedule.trades, tables.pools, tables.owners<Index>(state),
                            scratch);
    trader.open(SoloTeam());
    for (u32 round = 0; round < rounds.count; ++round) {
      throw_if_stopped(stop);
      trader.trade_round(stream, rounds.step_of(round));
    }
    trader.close(SoloTeam(), stream, rounds.step_of(rounds.count - 1));
    fill_edge_sets<Index>(SoloTeam(), tables, state);
  });
}

__attribute__((flatten)) void relabel(const ChainTables& tables, u32* state, u32* scratch, RandomStream stream) {
  with_index_type(tables.wide, [&]<class Index>(Index) {
    tables.schedule.relabelling(SoloTeam(), stream, tables.owners<Index>(state), scratch);
  });
}

void sample_matrices(const FactorTables& tables, const LaneGroup& group, const std::stop_token& stop) {
  for (u32 index = 0; index < tables.matrix_count; ++index) {
    if (group.count == 1 || tables.matrices[index].is_shuffled) {
      for (u32 member = 0; member < group.count; ++member)
        sample_matrix<OneLane>(tables, index, group, member, 1, stop);
    } else {
      sample_matrix<VectorLanes>(tables, index, group, 0, group.count, stop);
    }
  }
}

}  // namespace

Routines JDMIX_ROUTINES() { return {kInstructionSet, kLanes, run_chain, trade_pool, relabel, sample_matrices}; }

}  // namespace jdmix
