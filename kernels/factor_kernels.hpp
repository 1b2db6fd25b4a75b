// The stages of `factor` on a GPU. The 32 lanes of a warp are the 32 replicas of a pairing group, and their
// auxiliary matrices are interleaved word by word. So a warp never diverges over pairs of rows or over blocks,
// and each of its accesses to a matrix is one coalesced line.
#pragma once

#include "chain_launch.hpp"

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

  [[nodiscard]] JDMIX_HD Words rows_of(const AuxiliaryMatrix& matrix, u64 lane) const {
    return Words{matrices + lane / kPairingGroup * kPairingGroup * matrix_words + lane % kPairingGroup} +
           matrix.first_word;
  }

  template <class Index>
  [[nodiscard]] JDMIX_HD Index* owners_of(u64 slot) const {
    return reinterpret_cast<Index*>(work + slot * work_words);
  }
};

/// A team runs all rounds of one matrix for one group, with a warp for each strand.
/// Narrow and wide rows have kernels of their own, so that the narrow ones need few registers.
template <u32 kNarrowest, u32 kWidest>
struct TradeRounds {
  static constexpr u32 kMostThreads = kMaxStrands * kPairingGroup;

  struct Thread {
    Generator deals;
    Generator pairings;
  };

  FactorLaunch launch;
  const u32* matrix_indices;  ///< Those with as many strands as the team has warps.

  template <class Team>
  JDMIX_HD void operator()(const Team& team, u64 task, u32* /*shared*/) const {
    const u32 index = matrix_indices[task / launch.groups()];
    const u64 first_lane = task % launch.groups() * kPairingGroup;
    const u64 first_replica = launch.first_replica - launch.idle_lanes() + first_lane;
    const AuxiliaryMatrix matrix = launch.tables.matrices[index];
    const auto rows_of = [&](u32 id) { return launch.rows_of(matrix, first_lane + id % kPairingGroup); };
    typename Team::template PerThread<Thread> threads;
    team.each([&](u32 id) {
      const u32 strand = id / kPairingGroup;
      threads[id] = {Generator(strand_seed(launch.seed, first_replica + id % kPairingGroup, index, strand)),
                     Pairing::generator(launch.seed, first_replica, index)};
      const auto rows = rows_of(id);
      for (u64 w = strand; w < matrix.row_words(); w += matrix.strands) {
        rows[w] = launch.tables.start_rows[matrix.first_word + w];
      }
      if (matrix.is_shuffled) shuffle_rows(matrix, index, rows, launch.seed, first_replica + id);
    });
    for (u32 round = 0; round < matrix.rounds; ++round) {
      team.each([&](u32 id) {
        const Pairing pairing(matrix, threads[id].pairings);
        trade_strand<OneLane, kNarrowest, kWidest>(matrix, rows_of(id), pairing, id / kPairingGroup,
                                                   threads[id].deals);
      });
    }
  }
};

inline u32 trade_kernel_for(const AuxiliaryMatrix& matrix) {
  return bit(matrix.width > 3) + bit(matrix.width > 8);
}

template <class Stream>
void launch_trades(const Stream& stream, u32 kernel, u32 strands, const FactorLaunch& launch,
                   const u32* matrix_indices, u64 matrices) {
  const auto run = [&](const auto& rounds) {
    stream.for_each_team(matrices * launch.groups(), strands * kPairingGroup, rounds);
  };
  if (kernel == 0) run(TradeRounds<1, 3>{launch, matrix_indices});
  if (kernel == 1) run(TradeRounds<4, 8>{launch, matrix_indices});
  if (kernel == 2) run(TradeRounds<9, 20>{launch, matrix_indices});
}

// The next two kernels make the lists of `list_heavy_vertices`. A thread for each matrix would have all its lists
// half written at once, and those of all threads would outgrow the cache.

/// One thread for each replica and each column of bit rows.
template <class Index>
struct ListBitColumns {
  FactorLaunch launch;
  const u32* column_matrices;

  JDMIX_HD void operator()(u32 slot, u32 number) const {
    constexpr u32 kLoadsInFlight = 8;
    const AuxiliaryMatrix matrix = launch.tables.matrices[column_matrices[number]];
    if (matrix.is_list) return;
    const u32 column = number - matrix.first_column;
    const auto rows = launch.rows_of(matrix, launch.idle_lanes() + slot);
    Index* list = launch.owners_of<Index>(slot) + launch.tables.column_targets[number];
    if (matrix.is_transposed) {
      for (u32 w = 0; w < matrix.width; ++w)
        list = append_vertices(list, 32 * w, rows[usize{column} * matrix.width + w]);
      return;
    }
    const auto words = rows + column / 32;
    for (u32 first = 0; first < matrix.rows; first += 32) {
      u32 heavy = 0;
      for (u32 batch = 0; batch < 32 && first + batch < matrix.rows; batch += kLoadsInFlight) {
        for (u32 k = batch; k < batch + kLoadsInFlight; ++k) {
          if (first + k < matrix.rows) heavy |= (words[usize{first + k} * matrix.width] >> column % 32 & 1) << k;
        }
      }
      list = append_vertices(list, first, heavy);
    }
  }
};

/// One warp for each replica and each matrix of lists, whose entries it takes 32 at a time.
template <class Index>
struct ListEntries {
  static constexpr u32 kMostThreads = kWarpLanes;
  static constexpr u32 kNone = ~u32{0};

  struct Lane {
    u32 column;
    u32 next_column;
    u32 end;  ///< Of its column's list, after this turn.
  };

  FactorLaunch launch;
  const u32* matrix_indices;

  template <class Team>
  JDMIX_HD void operator()(const Team& warp, u64 task, u32* /*shared*/) const {
    const u64 slot = task % launch.count;
    const AuxiliaryMatrix matrix = launch.tables.matrices[matrix_indices[task / launch.count]];
    const auto entries = static_cast<u32>(matrix.row_words());
    const auto rows = launch.rows_of(matrix, launch.idle_lanes() + slot);
    const auto column_at = [&](u64 entry) { return entry < entries ? rows[entry] : kNone; };
    u32* cursors = launch.cursors + slot * launch.column_count + matrix.first_column;
    Index* owner = launch.owners_of<Index>(slot);
    share_out(warp, 0, matrix.columns,
              [&](u32 column) { cursors[column] = launch.tables.column_targets[matrix.first_column + column]; });
    typename Team::template PerThread<Lane> lanes;
    warp.each([&](u32 id) { lanes[id].next_column = column_at(id); });
    for (u64 first = 0; first < entries; first += kWarpLanes) {
      const auto take = [&](u32 id) {
        Lane& lane = lanes[id];
        lane.column = lane.next_column;
        lane.next_column = column_at(first + kWarpLanes + id);
        return lane.column;
      };
      warp.among_equals(take, [&](u32 id, u32 equals) {
        Lane& lane = lanes[id];
        lane.end = kNone;
        if (lane.column == kNone) return;
        const u32 place = cursors[lane.column] + count_ones(equals & ((u32{1} << id) - 1));
        owner[place] = static_cast<Index>(static_cast<u32>(first + id) / matrix.width);
        if (equals >> id == 1) lane.end = place + 1;
      });
      warp.each([&](u32 id) {
        if (lanes[id].end != kNone) cursors[lanes[id].column] = lanes[id].end;
      });
    }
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
