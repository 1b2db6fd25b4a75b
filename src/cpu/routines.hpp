// The CPU's hot loops. routines.cpp is compiled once for each instruction set, and all forms give the same bytes.
#pragma once

#include <stop_token>
#include <vector>

#include "factor/assembly.hpp"
#include "jdmix/counters.hpp"
#include "moves/chain_tables.hpp"

namespace jdmix {

/// What `run_chain` counts.
struct ChainTally {
  u64 outcomes[kOutcomes] = {};

  [[nodiscard]] Counters counters() const {
    return {outcomes[0], outcomes[1], outcomes[2], outcomes[3], outcomes[4], outcomes[5]};
  }
};

/// Replicas that go through the trades together, each in its own lane of a vector.
struct LaneGroup {
  u64 seed;
  u64 first_replica;
  u32 count;  ///< They must not straddle a multiple of `Routines::lanes`.
  bool wide;
  u32* work;  ///< The work array of the first.
  u64 work_words;
  u32* rows;  ///< Room for the largest matrix, in every lane unless `count` is 1.
  u32* cursors;
};

struct Routines {
  const char* name;
  u32 lanes;
  /// The steps are made on open pools if `scratch` is not null.
  void (*run_chain)(const ChainTables& tables, u32* state, u32* scratch, RandomStream stream, StepRange range,
                    ChainTally& tally, const std::stop_token& stop);
  void (*trade_pool)(const ChainTables& tables, u32* state, u32* scratch, RandomStream stream,
                     const TradeRounds& rounds, const std::stop_token& stop);
  void (*relabel)(const ChainTables& tables, u32* state, u32* scratch, RandomStream stream);
  /// Samples the auxiliary matrices, and lists their heavy vertices in the work arrays.
  void (*sample_matrices)(const FactorTables& tables, const LaneGroup& group, const std::stop_token& stop);
};

/// What an executor asks of a core.
struct CpuNeeds {
  u64 slot_words;
  u64 scratch_words;  ///< For all its slots together.
  u64 most_slots = ~u64{0};
  u32 lanes = 1;                ///< It works on so many slots at once.
  u64 more_words_in_lanes = 0;  ///< Of scratch, if it has more than one slot.
};

Routines routines_baseline();
Routines routines_avx2();
Routines routines_avx512();

/// The forms that this processor can run, the fastest first.
const std::vector<Routines>& available_routines();

}  // namespace jdmix
