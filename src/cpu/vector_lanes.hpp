// Vectors in the compiler's portable type, and the operations that it lacks. For routines.cpp only.
#pragma once

#include "moves/random.hpp"
#include "moves/vectors.hpp"

namespace jdmix {
namespace {

#ifdef __AVX512VPOPCNTDQ__
constexpr u32 kLanes = 16;
constexpr const char* kInstructionSet = "AVX-512";
#elif defined(__AVX2__)
constexpr u32 kLanes = 8;
constexpr const char* kInstructionSet = "AVX2";
#else
constexpr u32 kLanes = 4;
constexpr const char* kInstructionSet = "128-bit vectors";
#endif

/// One word for each of several replicas.
struct VectorLanes {
  static constexpr u32 kCount = kLanes;
  using Word = u32 __attribute__((vector_size(4 * kLanes)));

  using Tag = simd::CappedTag<u32, kLanes>;

  static JDMIX_HD Word count_ones(Word word) {
#ifdef __AVX512VPOPCNTDQ__
    // Highway 1.0 uses this instruction only together with others, which not all such processors have.
    return reinterpret_cast<Word>(_mm512_popcnt_epi32(reinterpret_cast<__m512i>(word)));
#else
    auto* lanes = reinterpret_cast<u32*>(&word);
    for (usize at = 0; at < kLanes; at += simd::Lanes(Tag()))
      simd::Store(simd::PopulationCount(simd::Load(Tag(), lanes + at)), Tag(), lanes + at);
    return word;
#endif
  }

  static JDMIX_HD bool any(Word word) {
    const auto* lanes = reinterpret_cast<const u32*>(&word);
    bool is_zero = true;
    for (usize at = 0; at < kLanes; at += simd::Lanes(Tag()))
      is_zero &= simd::AllTrue(Tag(), simd::Eq(simd::Load(Tag(), lanes + at), simd::Zero(Tag())));
    return !is_zero;
  }
};

/// The words of `kLanes / 2` consecutive blocks of a stream. A compiler that is left to vectorise this does not
/// see that 32-bit products will do, and takes three times as long.
JDMIX_HD void draw_blocks(const RandomStream& stream, u64 first_position, u32* words) {
  using Wide = u64 __attribute__((vector_size(4 * kLanes)));
  constexpr usize kBlocks = kLanes / 2;
  const auto multiply = [](Wide word, u32 factor) __attribute__((always_inline)) {
#if HWY_TARGET == HWY_SCALAR
    return (word & 0xFFFF'FFFF) * factor;
#else
    const simd::CappedTag<u64, kBlocks> wide_tag;
    const simd::Repartition<u32, decltype(wide_tag)> tag;
    auto* lanes = reinterpret_cast<u64*>(&word);
    for (usize at = 0; at < kBlocks; at += simd::Lanes(wide_tag)) {
      const auto halves = simd::BitCast(tag, simd::Load(wide_tag, lanes + at));
      simd::Store(simd::MulEven(halves, simd::Set(tag, factor)), wide_tag, lanes + at);
    }
    return word;
#endif
  };
  Wide position;
  for (usize block = 0; block < kBlocks; ++block) position[block] = first_position + block;
  const RandomBlock counter = stream.counter(0, 0);
  Wide state[4] = {position, position >> 32, Wide{} + counter.word[2], Wide{} + counter.word[3]};
  philox_rounds(state, static_cast<u32>(stream.seed), static_cast<u32>(stream.seed >> 32), multiply);
  const Wide pairs[2] = {(state[0] & 0xFFFF'FFFF) | state[1] << 32, (state[2] & 0xFFFF'FFFF) | state[3] << 32};
  u64 in_order[2 * kBlocks];
  for (usize at = 0; at < 2 * kBlocks; ++at) in_order[at] = pairs[at % 2][at / 2];
  __builtin_memcpy(words, in_order, sizeof in_order);
}

}  // namespace
}  // namespace jdmix
