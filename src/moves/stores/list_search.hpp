#pragma once

#include "moves/vectors.hpp"
#include "support/types.hpp"

namespace jdmix {

/// A search may read this far past the end of a list.
inline constexpr u32 kListOverreadBytes = 32;

/// Whether `first` holds `x` or `second` holds `y`. The size of a list is a power of two and at least 4 bytes, and
/// it is aligned to that size or to 16 bytes.
template <class Name>
JDMIX_HD bool either_list_holds(const Name* first, Name x, const Name* second, Name y, u32 length) {
#ifdef JDMIX_ROUTINES
  const simd::CappedTag<Name, kListOverreadBytes / sizeof(Name)> tag;
  const auto matches = [&](usize at) __attribute__((always_inline)) {
    return simd::Or(simd::Eq(simd::LoadU(tag, first + at), simd::Set(tag, x)),
                    simd::Eq(simd::LoadU(tag, second + at), simd::Set(tag, y)));
  };
  auto found = matches(0);
  for (usize at = simd::Lanes(tag); at < length; at += simd::Lanes(tag)) found = simd::Or(found, matches(at));
  return !simd::AllFalse(tag, simd::And(found, simd::FirstN(tag, smaller<usize>(length, simd::Lanes(tag)))));
#else
  const u32 bytes = length * sizeof(Name);
  // A name that matches becomes 0, and taking 1 from it then sets its highest bit.
  constexpr u32 kOnes = sizeof(Name) == 2 ? 0x0001'0001 : 1;
  u32 borrows = 0;
  const auto search = [&]<u32 kWords>(u32 at) {
    u32 words[2][kWords];
    __builtin_memcpy(words[0], __builtin_assume_aligned(first + at, sizeof words[0]), sizeof words[0]);
    __builtin_memcpy(words[1], __builtin_assume_aligned(second + at, sizeof words[1]), sizeof words[1]);
    for (u32 index = 0; index < 2 * kWords; ++index) {
      const u32 word = words[index / kWords][index % kWords] ^ (index < kWords ? x : y) * kOnes;
      borrows |= (word - kOnes) & ~word;
    }
  };
  if (bytes == 4) {
    search.template operator()<1>(0);
  } else if (bytes == 8) {
    search.template operator()<2>(0);
  } else {
    for (u32 at = 0; at < length; at += 16 / sizeof(Name)) search.template operator()<4>(at);
  }
  return (borrows & kOnes << (8 * sizeof(Name) - 1)) != 0;
#endif
}

}  // namespace jdmix
