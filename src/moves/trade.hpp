// Trades between the rows of an auxiliary matrix. A row belongs to a vertex and marks the blocks toward which
// that vertex is heavy. A trade keeps every row and column sum.
//
// The code is generic in `Lanes`: one replica on a GPU thread or a plain CPU, or a vector of replicas.
// `Rows` maps the number of a row to an array of its words.
#pragma once

#include "moves/random.hpp"

namespace jdmix {

struct OneLane {
  static constexpr u32 kCount = 1;
  using Word = u32;
  static JDMIX_HD Word count_ones(Word word) { return jdmix::count_ones(word); }
  static JDMIX_HD bool any(Word word) { return word != 0; }
};

/// Replicas with the same number / 32 pair their rows alike, so that they can share vector instructions. Given
/// the pairing their deals are independent, and the pairing's mark on a sample fades as fast as the start's.
inline constexpr u32 kPairingGroup = 32;
inline constexpr u32 kMaxListLength = 32;
inline constexpr u32 kMaxStrands = 256;
inline constexpr u32 kWidestInRegisters = 16;

struct AuxiliaryMatrix {
  u32 rows;
  u32 width;  ///< Words in a row: 32 columns to a word, or one column number to a word in a list.
  u32 columns;
  u32 rounds;
  /// The pairs of a round are dealt in turn to this many generators, so that each can have its own GPU thread.
  u32 strands;
  u32 first_column;  ///< Among the columns of all pools.
  u64 first_word;    ///< Among the words of all pools.
  bool is_list;
  bool is_shuffled;  ///< Each row has a single 1 or a single 0, so permuting the rows is exact.
  /// The columns trade, and are stored as the bit rows: `rows` is their number, and a bit is a vertex. Rare rows
  /// would take long to meet, but the few columns meet often.
  bool is_transposed;

  [[nodiscard]] JDMIX_HD u64 row_words() const { return u64{rows} * width; }
  [[nodiscard]] JDMIX_HD bool needs_scratch() const { return !is_list && width > kWidestInRegisters; }
};

/// Two bit rows keep their common ones and deal the others at random, as many to each as it had. Every bit in play
/// draws a random key, one binary digit at a time, and those with the highest keys go to `a`.
template <class Lanes, class Row, class Scratch>
JDMIX_HD void trade_bits(Row a, Row b, u32 width, Scratch pool, Scratch drawn,
                         Xoshiro<typename Lanes::Word>& generator) {
  using Word = Lanes::Word;
  Word needed{};
  for (u32 w = 0; w < width; ++w) {
    const Word differing = a[w] ^ b[w];
    needed += Lanes::count_ones(a[w] & differing);
    a[w] &= b[w];
    b[w] = pool[w] = differing;
    drawn[w] = Word{};
  }
  Word taken = ~Word{};  // All ones where the bits of the last draw go to `a`.
  while (Lanes::any(needed)) {
    Xoshiro<Word> ahead = generator;
    Word count{};
    for (u32 w = 0; w < width; ++w) {
      const Word last = drawn[w];
      const Word in_play = last ^ (pool[w] & taken);
      a[w] |= last & taken;
      pool[w] = in_play;
      const Word draw = in_play & ahead.next();
      drawn[w] = draw;
      count += Lanes::count_ones(draw);
    }
    // A lane that had finished must not use up randomness, or its sample would depend on its neighbours.
    const auto busy = needed != 0;
    generator = {busy ? ahead.a : generator.a, busy ? ahead.b : generator.b, busy ? ahead.c : generator.c,
                 busy ? ahead.d : generator.d};
    taken = count <= needed ? ~Word{} : Word{};
    needed -= count & taken;
  }
  for (u32 w = 0; w < width; ++w) {
    const Word dealt = a[w] | (drawn[w] & taken);
    a[w] = dealt;
    b[w] ^= dealt;
  }
}

/// Entry i of one list and entry i of the other change rows on the toss of a coin, unless one of their two columns
/// is common to both rows.
template <class Lanes, class Row, class Turned>
JDMIX_HD void trade_lists(Row a, Turned b, u32 length, Xoshiro<typename Lanes::Word>& generator) {
  using Word = Lanes::Word;
  Word staying{};
  for (u32 i = 0; i < length; ++i) {
    const Word column = a[i];
    Word found{};
    for (u32 j = 0; j < length; ++j) found = b[j] == column ? Word{} + (u32{1} << i | u32{1} << j) : found;
    staying |= found;
  }
  const Word moving = generator.next() & ~staying;
  for (u32 i = 0; i < length; ++i) {
    const Word x = a[i];
    const Word y = b[i];
    const auto moves = (moving & (u32{1} << i)) != 0;
    a[i] = moves ? y : x;
    b[i] = moves ? x : y;
  }
}

/// A row read from entry `shift` on, around its end. Lists are turned, so that any two entries can be lined up.
template <class Row>
struct TurnedRow {
  Row row;
  u32 width;
  u32 shift;

  JDMIX_HD auto& operator[](u32 index) const { return row[index + shift - (index + shift >= width ? width : 0)]; }
};

/// One round of a round-robin tournament, so any two rows meet with the same probability.
struct Pairing {
  u32 centre;
  u32 shift;

  struct Rows {
    u32 a, b;
  };

  static JDMIX_HD u32 circle(u32 rows) { return (rows - 1) | 1; }

  /// Rows at the same distance on either side of the centre meet. With an even number of rows the last one stands
  /// outside the circle and meets the centre, at the distance 0.
  static JDMIX_HD Rows rows_at(u32 rows, u32 centre, u32 distance) {
    const u32 length = circle(rows);
    const u32 ahead = centre + distance;
    const u32 behind = centre + (centre < distance ? length : 0) - distance;
    return {ahead >= length ? ahead - length : ahead, distance == 0 ? length : behind};
  }

  static JDMIX_HD Generator generator(u64 seed, u64 replica, u32 matrix_index) {
    return Generator(RandomStream{seed, replica / kPairingGroup, Purpose::kPairing}.block(matrix_index));
  }

  JDMIX_HD Pairing(const AuxiliaryMatrix& matrix, Generator& source)
      : centre(source.below(circle(matrix.rows))), shift(source.below(matrix.width)) {}
};

JDMIX_HD RandomBlock strand_seed(u64 seed, u64 replica, u32 matrix_index, u32 strand) {
  return RandomStream{seed, replica, Purpose::kTrade}.block(u64{matrix_index} * kMaxStrands + strand);
}

/// Every `step`-th pair from `first` on, and two rows that their trades may use as scratch.
struct Share {
  u32 first;
  u32 step;
  u32 pool_row;
  u32 drawn_row;
};

/// Some of the trades of one round; `next_generator()` gives the generator of each in turn. Rows of `kNarrowest`
/// to `kWidest` words are traded in registers.
template <class Lanes, u32 kNarrowest, u32 kWidest, class Rows, class NextGenerator>
JDMIX_HD void trade_pairs(const AuxiliaryMatrix& matrix, Rows rows, Pairing pairing, Share share,
                          NextGenerator next_generator) {
  using Word = Lanes::Word;
  constexpr bool kInRegisters = kNarrowest <= kWidest;
  if constexpr (kInRegisters) {
    if (matrix.width != kNarrowest)
      return trade_pairs<Lanes, kNarrowest + 1, kWidest>(matrix, rows, pairing, share, next_generator);
  } else if constexpr (kWidest < kWidestInRegisters) {
    return;  // Another kernel has such rows.
  }
  const u32 width = kInRegisters ? kNarrowest : matrix.width;
  const u32 row_count = matrix.rows;
  const u32 end = ceil_div(matrix.rows, 2U);
  const bool is_list = matrix.is_list;
  const u32 shift = is_list ? pairing.shift : 0;
  for (u32 distance = share.first + (matrix.rows & 1); distance < end; distance += share.step) {
    const Pairing::Rows pair = Pairing::rows_at(row_count, pairing.centre, distance);
    const auto a = rows(pair.a);
    const TurnedRow<decltype(a)> b{rows(pair.b), width, shift};
    Xoshiro<Word>& state = next_generator();
    Xoshiro<Word> generator = state;
    if constexpr (kInRegisters) {
      Word x[kNarrowest], y[kNarrowest], pool[kNarrowest], drawn[kNarrowest];
      for (u32 w = 0; w < width; ++w) x[w] = a[w], y[w] = b[w];
      is_list ? trade_lists<Lanes>(&x[0], &y[0], width, generator)
              : trade_bits<Lanes>(&x[0], &y[0], width, &pool[0], &drawn[0], generator);
      for (u32 w = 0; w < width; ++w) a[w] = x[w], b[w] = y[w];
    } else {
      is_list ? trade_lists<Lanes>(a, b, width, generator)
              : trade_bits<Lanes>(a, b.row, width, rows(share.pool_row), rows(share.drawn_row), generator);
    }
    state = generator;
  }
}

}  // namespace jdmix
