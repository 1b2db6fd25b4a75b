// The auxiliary matrices of `factor` on a GPU. A team takes one matrix for some replicas, with a thread for each
// strand of each, from its start to the lists of heavy vertices. The rows never leave shared memory if they fit.
#pragma once

#include "factor_launch.hpp"

namespace jdmix {

/// One replica's part of a team's memory. Neighbouring threads hold neighbouring replicas, and then neighbouring
/// rows, so words are ordered by their place in the row, by row, and by replica.
struct MatrixMemory {
  struct Row {
    u32* first;
    u32 stride;

    JDMIX_HD u32& operator[](Offset word) const { return first[word * stride]; }
  };

  u32* memory;
  u32 replicas;
  u32 rows;  ///< With those for scratch.

  static JDMIX_HD u32 all_rows(const AuxiliaryMatrix& matrix) {
    return matrix.rows + (matrix.needs_scratch() ? 2 * matrix.strands : 0);
  }
  /// While lists are read, each column has a cursor and a bit for each strand.
  static JDMIX_HD u32 words_per_column(const AuxiliaryMatrix& matrix) {
    return matrix.is_list ? 1 + ceil_div(matrix.strands, 32U) : 0;
  }
  static u64 words(const AuxiliaryMatrix& matrix) {
    return u64{all_rows(matrix)} * matrix.width + u64{matrix.columns} * words_per_column(matrix);
  }

  JDMIX_HD Row operator()(Offset row) const { return {memory + row * replicas, rows * replicas}; }

  [[nodiscard]] JDMIX_HD Row column(const AuxiliaryMatrix& matrix, Offset number) const {
    return {memory + (Offset{rows} * matrix.width + number) * replicas, matrix.columns * replicas};
  }
};

/// Rows of `kNarrowest` to `kWidest` words are traded in registers. Narrow and wide rows have kernels of their
/// own, so that the narrow ones need few.
template <u32 kNarrowest, u32 kWidest, bool kSpills>
struct SampleMatrices {
  static constexpr u32 kMostThreads = kMaxStrands;

  struct Thread {
    Generator deals;
    Generator pairings;
    u32 member;
    u32 strand;  ///< Past the last for a thread that has no work.
  };

  FactorLaunch launch;
  TeamTasks tasks;
  const u64* spill_offsets;  ///< By matrix.
  u32* spill;
  u64 spill_words;

  template <class Team>
  JDMIX_HD void operator()(const Team& team, u64 index, u32* shared) const {
    const TeamTask task = tasks.task_of(index, launch.count);
    if (task.slots == 0) return;
    const AuxiliaryMatrix matrix = launch.tables.matrices[task.item];
    u32* memory = kSpills ? spill + task.first_slot * spill_words + spill_offsets[task.item] : shared;
    const auto rows_of = [&](u32 member) {
      return MatrixMemory{memory + member, task.slots, MatrixMemory::all_rows(matrix)};
    };
    const u64 first_replica = launch.first_replica + task.first_slot;

    typename Team::template PerThread<Thread> threads;
    const auto each_strand = [&](const auto& phase) {
      team.each([&](u32 id) {
        if (threads[id].strand < matrix.strands) phase(threads[id], rows_of(threads[id].member));
      });
    };
    team.each([&](u32 id) {
      threads[id].member = id % task.slots;
      threads[id].strand = id / task.slots;
    });
    each_strand([&](Thread& thread, MatrixMemory rows) {
      thread.deals = Generator(strand_seed(launch.seed, first_replica + thread.member, task.item, thread.strand));
      thread.pairings = Pairing::generator(launch.seed, first_replica + thread.member, task.item);
      for (u32 row = thread.strand; row < matrix.rows; row += matrix.strands) {
        const u32* start = launch.tables.start_rows + matrix.first_word + u64{row} * matrix.width;
        for (u32 word = 0; word < matrix.width; ++word) rows(row)[word] = start[word];
      }
    });
    if (matrix.is_shuffled) {
      each_strand([&](const Thread& thread, MatrixMemory rows) {
        if (thread.strand == 0) shuffle_rows(matrix, task.item, rows, launch.seed, first_replica + thread.member);
      });
    }
    for (u32 round = 0; round < matrix.rounds; ++round) {
      each_strand([&](Thread& thread, MatrixMemory rows) {
        const Share share{thread.strand, matrix.strands, matrix.rows + thread.strand,
                          matrix.rows + matrix.strands + thread.strand};
        trade_pairs<OneLane, kNarrowest, kWidest>(matrix, rows, Pairing(matrix, thread.pairings), share,
                                                  [&]() -> Xoshiro<u32>& { return thread.deals; });
      });
    }
    if (matrix.is_list) return list_entries(matrix, task, each_strand);
    share_out(team, 0, task.slots * matrix.columns, [&](u32 cell) {
      const u32 member = cell / matrix.columns;
      list_column(matrix, rows_of(member), cell % matrix.columns, task.first_slot + member);
    });
  }

  // The next two make the lists of `list_heavy_vertices`, with many threads.

  JDMIX_HD void list_column(const AuxiliaryMatrix& matrix, MatrixMemory rows, u32 column, u32 slot) const {
    u32 place = launch.tables.column_targets[matrix.first_column + column];
    for (u32 word = 0; word < (matrix.is_transposed ? matrix.width : ceil_div(matrix.rows, 32U)); ++word) {
      u32 heavy = matrix.is_transposed ? rows(column)[word] : 0;
      for (u32 row = 0; row < (matrix.is_transposed ? 0 : smaller(matrix.rows - 32 * word, 32U)); ++row)
        heavy |= (rows(32 * word + row)[column / 32] >> column % 32 & 1) << row;
      for (; heavy != 0; heavy &= heavy - 1) launch.set_owner(slot, place++, 32 * word + lowest_one(heavy));
    }
  }

  /// Each strand takes a row and marks its columns. The marks of earlier strands then give its places.
  template <class EachStrand>
  JDMIX_HD void list_entries(const AuxiliaryMatrix& matrix, TeamTask task, const EachStrand& each_strand) const {
    each_strand([&](const Thread& thread, MatrixMemory rows) {
      for (u32 number = thread.strand; number < matrix.columns; number += matrix.strands) {
        const MatrixMemory::Row column = rows.column(matrix, number);
        column[0] = launch.tables.column_targets[matrix.first_column + number];
        for (u32 word = 1; word < MatrixMemory::words_per_column(matrix); ++word) column[word] = 0;
      }
    });
    for (u32 first = 0; first < matrix.rows; first += matrix.strands) {
      const auto each_entry = [&](const auto& phase) {
        each_strand([&](const Thread& thread, MatrixMemory rows) {
          for (u32 word = 0; word < matrix.width && first + thread.strand < matrix.rows; ++word)
            phase(thread, rows.column(matrix, rows(first + thread.strand)[word]), 1 + thread.strand / 32,
                  u32{1} << thread.strand % 32);
        });
      };
      each_entry(
          [](const Thread&, MatrixMemory::Row column, u32 word, u32 mark) { InTeam::set(&column[word], mark); });
      each_entry([&](const Thread& thread, MatrixMemory::Row column, u32 word, u32 mark) {
        u32 place = column[0] + count_ones(column[word] & (mark - 1));
        while (--word > 0) place += count_ones(column[word]);
        launch.set_owner(task.first_slot + thread.member, place, first + thread.strand);
      });
      each_entry([](const Thread&, MatrixMemory::Row column, u32 word, u32 mark) {
        InTeam::add(&column[0], u32{1});
        InTeam::flip(&column[word], mark);
      });
    }
  }
};

/// A kernel for each range of widths, and how many of its teams the registers of a multiprocessor hold.
inline constexpr u32 kMatrixKernels = 3;
inline constexpr u32 kMatrixTeams[kMatrixKernels] = {4, 3, 2};

inline u32 matrix_kernel_for(const AuxiliaryMatrix& matrix) {
  return bit(matrix.width > 3) + bit(matrix.width > 8);
}

template <class Stream>
void launch_matrices(const Stream& stream, u32 kernel, const FactorLaunch& launch, TeamTasks tasks,
                     const u64* spill_offsets, u32* spill, u64 spill_words) {
  const auto run = [&]<u32 kNarrowest, u32 kWidest, bool kSpills>() {
    stream.for_each_team(
        tasks.teams(launch.count), kMaxStrands,
        SampleMatrices<kNarrowest, kWidest, kSpills>{launch, tasks, spill_offsets, spill, spill_words},
        tasks.shared_words);
  };
  if (tasks.shared_words == 0) return run.template operator()<1, kWidestInRegisters, true>();
  if (kernel == 0) run.template operator()<1, 3, false>();
  if (kernel == 1) run.template operator()<4, 8, false>();
  if (kernel == 2) run.template operator()<9, kWidestInRegisters, false>();
}

}  // namespace jdmix
