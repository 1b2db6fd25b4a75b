// Compiled once for each instruction set, with JDMIX_ROUTINES naming the entry point. Everything else here must
// be inlined or have internal linkage, or the linker could hand these instructions to an older processor.
#include "cpu/routines.hpp"

#include "cpu/chain_loop.hpp"
#include "cpu/class_loop.hpp"
#include "cpu/trade_loop.hpp"
#include "cpu/vector_lanes.hpp"

namespace jdmix {
namespace {

void run_chain(const ChainTables& tables, u32* state, u32* scratch, RandomStream stream, StepRange range,
               ChainTally& tally, const std::stop_token& stop) {
  if (range.begin == range.end) return;
  if (scratch != nullptr) {
    with_index_type(tables.wide, [&]<class Index>(Index) {
      class_loop<Index>(tables, state, scratch, stream, range, tally, stop);
    });
  } else {
    with_chain_kind(tables,
                    [&]<class Kind>(Kind) { chain_loop<Kind>(tables, state, stream, range, tally, stop); });
  }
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

Routines JDMIX_ROUTINES() { return {kInstructionSet, kLanes, run_chain, sample_matrices}; }

}  // namespace jdmix
