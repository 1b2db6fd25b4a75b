// One auxiliary matrix for a few replicas, from its start to the lists of heavy vertices. For routines.cpp only.
#pragma once

#include <utility>

#include "cpu/routines.hpp"
#include "support/monitor.hpp"

namespace jdmix {
namespace {

/// A row of one replica, among those of a whole vector.
template <u32 kWidth>
struct LaneOfRow {
  u32* first;

  JDMIX_HD u32& operator[](usize word) const { return first[word * kWidth]; }
};

/// Serves the members of `group` from `first_member` on.
template <class Lanes>
__attribute__((flatten)) void sample_matrix(const FactorTables& tables, u32 index, const LaneGroup& group,
                                            u32 first_member, u32 members, const std::stop_token& stop) {
  using Word = Lanes::Word;
  constexpr u32 kWidth = Lanes::kCount;
  const AuxiliaryMatrix matrix = tables.matrices[index];
  const u64 first_replica = group.first_replica + first_member;
  Word* rows = reinterpret_cast<Word*>(group.rows);
  for (u64 w = 0; w < matrix.row_words(); ++w) rows[w] = Word{} + tables.start_rows[matrix.first_word + w];

  if (matrix.rounds > 0) {
    Xoshiro<Word> generators[kMaxStrands];
    for (u32 strand = 0; strand < matrix.strands; ++strand) {
      alignas(Word) u32 seeds[4][kWidth];
      for (u32 lane = 0; lane < kWidth; ++lane) {
        const RandomBlock seed = strand_seed(group.seed, first_replica + lane, index, strand);
        for (u32 word = 0; word < 4; ++word) seeds[word][lane] = seed.word[word];
      }
      __builtin_memcpy(&generators[strand], seeds, sizeof seeds);
    }
    Generator pairings = Pairing::generator(group.seed, first_replica, index);
    for (u32 round = 0; round < matrix.rounds; ++round) {
      if (round % 64 == 0) throw_if_stopped(stop);
      const auto next_generator = [&generators, strands = matrix.strands,
                                   strand = u32{0}]() mutable -> Xoshiro<Word>& {
        return generators[std::exchange(strand, strand + 1 == strands ? 0 : strand + 1)];
      };
      trade_pairs<Lanes, 1, kWidestInRegisters>(
          matrix, [&](usize row) { return rows + row * matrix.width; }, Pairing(matrix, pairings),
          {0, 1, matrix.rows, matrix.rows + 1}, next_generator);
    }
  }
  with_index_type(group.wide, [&]<class Index>(Index) {
    for (u32 lane = 0; lane < members; ++lane) {
      auto* owner = reinterpret_cast<Index*>(group.work + (first_member + lane) * group.work_words);
      const auto own = [&](usize row) {
        return LaneOfRow<kWidth>{group.rows + row * matrix.width * kWidth + lane};
      };
      if (matrix.is_shuffled) shuffle_rows(matrix, index, own, group.seed, first_replica + lane);
      list_heavy_vertices(tables, matrix, own, group.cursors, owner);
    }
  });
}

}  // namespace
}  // namespace jdmix
