// All randomness is Philox4x32-10, keyed by the seed and counted by (purpose, replica, position), so a sample
// does not depend on who makes it or when.
#pragma once

#ifdef __CUDACC__
#include <curand_kernel.h>
#endif

#include "moves/bits.hpp"

namespace jdmix {

/// Every use of randomness has its own value here, and so its own stream.
enum class Purpose : u8 {
  kChain,        ///< The proposals of a chain.
  kPoolTrade,    ///< The trades of a pool in the space `all`.
  kBlockSweep,   ///< The sweeps of single blocks in `factor`.
  kPairing,      ///< Which rows meet in each round of trades.
  kTrade,        ///< The deals of those trades.
  kRowShuffle,   ///< The exact shuffle of an auxiliary matrix.
  kStarShuffle,  ///< The exact shuffles of star blocks.
  kPaperClock,   ///< Which steps of Definition 2 are not idle.
  kHubShuffle,   ///< The stub order of an observed graph.
  kHubChain,     ///< The backward run to a hub.
  kGreedyStart,  ///< The search for triangle-rich and triangle-poor starts.
  kRelabelling,  ///< The permutations that end an automatic sweep.
};

struct RandomBlock {
  u32 word[4];
};

/// Philox4x32-10 of Salmon, Moraes, Dror and Shaw (2011). A `Word` is a u64 or a vector of them, of which only the
/// low halves count, so that a product needs no shuffle. `multiply(word, factor)` gives that of a low half.
template <class Word, class Multiply>
JDMIX_HD void philox_rounds(Word (&words)[4], u32 key_low, u32 key_high, const Multiply& multiply) {
  for (int round = 0; round < 10; ++round) {
    const Word first = multiply(words[0], 0xD2511F53U);
    const Word second = multiply(words[2], 0xCD9E8D57U);
    words[0] = second >> 32 ^ words[1] ^ key_low;
    words[1] = second;
    words[2] = first >> 32 ^ words[3] ^ key_high;
    words[3] = first;
    key_low += 0x9E3779B9;
    key_high += 0xBB67AE85;
  }
}

JDMIX_HD RandomBlock philox(RandomBlock counter, u32 key_low, u32 key_high) {
#ifdef __CUDA_ARCH__
  const uint4 out = curand_Philox4x32_10({counter.word[0], counter.word[1], counter.word[2], counter.word[3]},
                                         {key_low, key_high});
  return {{out.x, out.y, out.z, out.w}};
#else
  u64 words[4] = {counter.word[0], counter.word[1], counter.word[2], counter.word[3]};
  philox_rounds(words, key_low, key_high,
                [](u64 word, u32 factor) __attribute__((always_inline)) { return (word & 0xFFFF'FFFF) * factor; });
  return {{static_cast<u32>(words[0]), static_cast<u32>(words[1]), static_cast<u32>(words[2]),
           static_cast<u32>(words[3])}};
#endif
}

struct RandomStream {
  u64 seed;
  u64 replica;  ///< Below 2^55.
  Purpose purpose;

  [[nodiscard]] JDMIX_HD RandomBlock block(u64 position) const { return at(position, 0); }

  /// Word `index` of `block(position)`, given as `word`, scaled to a number below `range`. The result is that of
  /// a 64-bit fraction, so its bias is under range / 2^64; the low half is drawn only if it could matter.
  [[nodiscard]] JDMIX_HD u32 below(u32 range, u32 word, u64 position, u32 index) const {
    u64 product = u64{word} * range;
    if (needs_low_half(range, word)) [[unlikely]] {
      product += multiply_high(pick(at(position, 1), index), range);
    }
    return static_cast<u32>(product >> 32);
  }

  static JDMIX_HD bool needs_low_half(u32 range, u32 word) { return word * range > ~range; }

  /// Selects without indexing, which would move the block from a GPU's registers to its memory.
  static JDMIX_HD u32 pick(const RandomBlock& block, u32 index) {
    const u32 even = (index & 2) != 0 ? block.word[2] : block.word[0];
    const u32 odd = (index & 2) != 0 ? block.word[3] : block.word[1];
    return (index & 1) != 0 ? odd : even;
  }

  [[nodiscard]] JDMIX_HD RandomBlock counter(u64 position, u32 low_half) const {
    const u32 tag = static_cast<u32>(replica >> 32) | low_half << 23 | static_cast<u32>(purpose) << 24;
    return {{static_cast<u32>(position), static_cast<u32>(position >> 32), static_cast<u32>(replica), tag}};
  }

  [[nodiscard]] JDMIX_HD RandomBlock at(u64 position, u32 low_half) const {
    return philox(counter(position, low_half), static_cast<u32>(seed), static_cast<u32>(seed >> 32));
  }
};

/// xoshiro128++ of Blackman and Vigna, for inner loops. `Word` is a u32, or a vector with one per replica.
template <class Word>
struct Xoshiro {
  Word a, b, c, d;

  JDMIX_HD Word next() {
    const Word sum = a + d;
    const Word result = (sum << 7 | sum >> 25) + a;
    const Word shifted = b << 9;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = d << 11 | d >> 21;
    return result;
  }
};

/// A small generator, seeded from one Philox block.
struct Generator : Xoshiro<u32> {
  Generator() = default;
  JDMIX_HD explicit Generator(const RandomBlock& seed)
      : Xoshiro{seed.word[0], seed.word[1], seed.word[2], seed.word[3]} {}

  /// Exactly uniform, by Lemire's rejection.
  JDMIX_HD u32 below(u32 range) {
    u64 product = u64{next()} * range;
    if (static_cast<u32>(product) < range) [[unlikely]] {
      for (const u32 excess = (0 - range) % range; static_cast<u32>(product) < excess;)
        product = u64{next()} * range;
    }
    return static_cast<u32>(product >> 32);
  }
};

}  // namespace jdmix
