// One word for each of several replicas, in the compiler's portable vector type. For routines.cpp only.
#pragma once

#ifdef __AVX2__
#include <immintrin.h>
#endif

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

  static JDMIX_HD Word count_ones(Word word) {
#ifdef __AVX512VPOPCNTDQ__
    return reinterpret_cast<Word>(_mm512_popcnt_epi32(reinterpret_cast<__m512i>(word)));
#else
    word -= word >> 1 & 0x55555555;
    word = (word & 0x33333333) + (word >> 2 & 0x33333333);
    return ((word + (word >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24;
#endif
  }

  static JDMIX_HD bool any(Word word) {
#ifdef __AVX512VPOPCNTDQ__
    return _mm512_test_epi32_mask(reinterpret_cast<__m512i>(word), reinterpret_cast<__m512i>(word)) != 0;
#elif defined(__AVX2__)
    return _mm256_testz_si256(reinterpret_cast<__m256i>(word), reinterpret_cast<__m256i>(word)) == 0;
#else
    return (word[0] | word[1] | word[2] | word[3]) != 0;
#endif
  }
};

}  // namespace
}  // namespace jdmix
