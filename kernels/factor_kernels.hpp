// The stages of `factor` on a GPU. The 32 lanes of a warp are the 32 replicas of a pairing group, and their
// auxiliary matrices are interleaved word by word. So a warp never diverges over pairs of rows or over blocks,
// and each of its accesses to a matrix is one coalesced line.
#pragma once

#include "moves/assembly.hpp"

namespace jdmix {

struct FactorLaunch {
  using Words = Strided<u32, kPairingGroup>;

  FactorTables tables;
  u32* matrices;
  u32* cursors;
  u32* work;
  u64 matrix_words;
  u64 work_words;
  u64 seed;
  u64 first_replica;
  u32 column_count;
  u32 count;

  /// Groups are aligned to the replica numbers, so the first may have idle lanes in front.
  [[nodiscard]] JDMIX_HD u32 idle_lanes() const { return first_replica % kPairingGroup; }
  [[nodiscard]] JDMIX_HD u32 groups() const { return ceil_div(idle_lanes() + count, kPairingGroup); }

  /// Entry `first` of an interleaved array that has `words` entries for each lane.
  static JDMIX_HD Words interleaved(u32* array, u64 words, u64 lane, u64 first) {
    return Words{array + lane / kPairingGroup * kPairingGroup * words + lane % kPairingGroup} + first;
  }

  template <class Index>
  [[nodiscard]] JDMIX_HD Index* owners_of(u64 slot) const {
    return reinterpret_cast<Index*>(work + slot * work_words);
  }
};

/// A team runs all rounds of one matrix for one group, with a warp for each strand.
struct TradeRounds {
  struct Shared {};
  static constexpr u32 kMostThreads = kMaxStrands * kPairingGroup;

  struct Thread {
    Generator deals;
    Generator pairings;
  };

  FactorLaunch launch;
  const u32* matrix_indices;  ///< Those with as many strands as the team has warps.

  template <class Team>
  JDMIX_HD void operator()(const Team& team, u64 task, Shared& /*unused*/) const {
    const u32 index = matrix_indices[task / launch.groups()];
    const u64 first_lane = task % launch.groups() * kPairingGroup;
    const u64 first_replica = launch.first_replica - launch.idle_lanes() + first_lane;
    const AuxiliaryMatrix matrix = launch.tables.matrices[index];
    const auto rows_of = [&](u32 id) {
      return FactorLaunch::interleaved(launch.matrices, launch.matrix_words, first_lane + id % kPairingGroup,
                                       matrix.first_word);
    };
    typename Team::template PerThread<Thread> threads;
    team.each([&](u32 id) {
      const u32 strand = id / kPairingGroup;
      threads[id] = {Generator(strand_seed(launch.seed, first_replica + id % kPairingGroup, index, strand)),
                     Pairing::generator(launch.seed, first_replica, index)};
      const auto rows = rows_of(id);
      for (u64 w = strand; w < matrix.row_words(); w += matrix.strands) {
        rows[w] = launch.tables.start_rows[matrix.first_word + w];
      }
    });
    for (u32 round = 0; round < matrix.rounds; ++round) {
      team.each([&](u32 id) {
        const Pairing pairing(matrix, threads[id].pairings);
        trade_strand<OneLane>(matrix, rows_of(id), pairing, id / kPairingGroup, threads[id].deals);
      });
    }
  }
};

/// One thread for each matrix and replica.
template <class Index>
struct ListHeavyVertices {
  FactorLaunch launch;

  JDMIX_HD void operator()(u64 task) const {
    const auto index = static_cast<u32>(task / launch.count);
    const u64 slot = task % launch.count;
    const u64 lane = launch.idle_lanes() + slot;
    const AuxiliaryMatrix& matrix = launch.tables.matrices[index];
    list_heavy_vertices(launch.tables, index,
                        FactorLaunch::interleaved(launch.matrices, launch.matrix_words, lane, matrix.first_word),
                        FactorLaunch::interleaved(launch.cursors, launch.column_count, lane, matrix.first_column),
                        launch.seed, launch.first_replica + slot, launch.owners_of<Index>(slot));
  }
};

/// One thread for each replica and each bundle of stars or other block.
template <class Index>
struct FinishBlocks {
  FactorLaunch launch;
  const u32* chain_states;
  u64 chain_state_words;
  u32 chain_set_words;

  JDMIX_HD void operator()(u64 task) const {
    const auto part = static_cast<u32>(task / launch.count);
    const u64 slot = task % launch.count;
    auto* owner = launch.owners_of<Index>(slot);
    if (part < launch.tables.bundle_count) {
      shuffle_stars(launch.tables, part, launch.seed, launch.first_replica + slot, owner);
    } else {
      const CanonicalBlock block = launch.tables.blocks[part - launch.tables.bundle_count];
      place_block(block, chain_states + slot * chain_state_words, chain_set_words, owner);
    }
  }
};

}  // namespace jdmix
