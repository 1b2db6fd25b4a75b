// Bit operations and atomics that the host and the device spell differently.
#pragma once

#include "support/types.hpp"

namespace jdmix {

JDMIX_HD u32 count_ones(u32 word) {
#ifdef __CUDA_ARCH__
  return __popc(word);
#else
  return static_cast<u32>(__builtin_popcount(word));
#endif
}

/// The position of the lowest set bit of a nonzero word.
JDMIX_HD u32 lowest_one(u32 word) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(word)) - 1;
#else
  return static_cast<u32>(__builtin_ctz(word));
#endif
}

JDMIX_HD u32 multiply_high(u32 a, u32 b) { return static_cast<u32>(u64{a} * b >> 32); }

JDMIX_HD u32 bit(bool condition) { return condition ? 1 : 0; }

/// The same number. nvcc would otherwise compare two 16-bit values as such, at two more instructions each time.
JDMIX_HD u32 widened(u32 value) {
#ifdef __CUDA_ARCH__
  asm("" : "+r"(value));
#endif
  return value;
}

/// A choice by a flag that is 0 or 1, which the compiler does not turn into a branch.
JDMIX_HD u32 choose(u32 flag, u32 if_one, u32 if_zero) { return if_zero ^ ((if_one ^ if_zero) & (0 - flag)); }

/// As std::swap, which device code cannot call.
template <class T>
JDMIX_HD void interchange(T& a, T& b) {
  const T held = a;
  a = b;
  b = held;
}

/// The first index below `count` at which `is_past` holds, or the last if it holds at no other.
template <class Predicate>
JDMIX_HD u32 first_where(u32 count, Predicate is_past) {
  u32 low = 0;
  while (count > 1) {
    const u32 half = count / 2;
    low += is_past(low + half - 1) ? 0 : half;
    count -= half;
  }
  return low;
}

/// Updates of memory that one thread has to itself. `add`, `count_down` and `replace_if` return the old value.
struct Alone {
  template <class T>
  static JDMIX_HD T add(T* target, T amount) {
    const T old = *target;
    *target = old + amount;
    return old;
  }
  template <class T>
  static JDMIX_HD T count_down(T* target) {
    return (*target)--;
  }
  /// A CPU does better to add the zeros than to branch on them; a GPU does better to skip its atomics.
  template <class T>
  static JDMIX_HD void add_often_zero(T* target, T amount) {
    *target += amount;
  }
  static JDMIX_HD void raise(u64* target, u64 least) { *target = larger(*target, least); }
  static JDMIX_HD void flip(u32* target, u32 bits) { *target ^= bits; }
  static JDMIX_HD void set(u32* target, u32 bits) { *target |= bits; }
  template <class T>
  static JDMIX_HD void clear(T* target) {
    *target = 0;
  }
  template <class T>
  static JDMIX_HD T replace_if(T* target, T expected, T desired) {
    const T old = *target;
    if (old == expected) *target = desired;
    return old;
  }
};

/// The same for memory that the threads of one team share. A team on the host runs one thread at a time.
#ifdef __CUDA_ARCH__
struct InTeam {
  using Wide = unsigned long long;
  static JDMIX_HD u32 add(u32* target, u32 amount) { return atomicAdd_block(target, amount); }
  static JDMIX_HD u64 add(u64* target, u64 amount) {
    return atomicAdd_block(reinterpret_cast<Wide*>(target), amount);
  }
  /// A u16 must be the low half of a word, and stay above 0.
  template <class T>
  static JDMIX_HD T count_down(T* target) {
    return static_cast<T>(add(reinterpret_cast<u32*>(target), ~u32{0}));
  }
  template <class T>
  static JDMIX_HD void add_often_zero(T* target, T amount) {
    if (amount != 0) add(target, amount);
  }
  static JDMIX_HD void raise(u64* target, u64 least) { atomicMax_block(reinterpret_cast<Wide*>(target), least); }
  static JDMIX_HD void flip(u32* target, u32 bits) { atomicXor_block(target, bits); }
  static JDMIX_HD void set(u32* target, u32 bits) { atomicOr_block(target, bits); }
  static JDMIX_HD void clear(u32* target) { atomicAnd_block(target, 0U); }
  static JDMIX_HD void clear(u64* target) { atomicExch_block(reinterpret_cast<Wide*>(target), Wide{0}); }
  static JDMIX_HD u32 replace_if(u32* target, u32 expected, u32 desired) {
    return atomicCAS_block(target, expected, desired);
  }
  static JDMIX_HD u64 replace_if(u64* target, u64 expected, u64 desired) {
    return atomicCAS_block(reinterpret_cast<Wide*>(target), expected, desired);
  }
};
#else
struct InTeam : Alone {};
#endif

}  // namespace jdmix
