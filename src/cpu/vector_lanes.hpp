// One word for each of several replicas, in the compiler's portable vector type. For routines.cpp only.
#pragma once

#include "moves/vectors.hpp"
#include "support/types.hpp"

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

}  // namespace
}  // namespace jdmix
