// Short names for the integers, and the mark of code that both the host and the device compile.
#pragma once

#include <cstddef>
#include <cstdint>

// Forced inlining also keeps this code out of the symbol table, where the linker could mix up the copies that
// were compiled for different instruction sets.
#ifdef __CUDACC__
#define JDMIX_HD __host__ __device__ __forceinline__
#else
#define JDMIX_HD inline __attribute__((always_inline))
#endif

namespace jdmix {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using usize = std::size_t;

/// An index below 2^32, in the type that the processor adds to a pointer at the least cost.
#ifdef __CUDA_ARCH__
using Offset = u32;
#else
using Offset = usize;
#endif

/// The 32-bit words in a line of the cache.
inline constexpr u32 kLineWords = 16;

/// Calls `action` with a u32 if `wide`, and else with a u16.
template <class Action>
void with_index_type(bool wide, const Action& action) {
  wide ? action(u32{}) : action(u16{});
}

template <class T>
JDMIX_HD constexpr T ceil_div(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

template <class T>
JDMIX_HD constexpr T round_up(T value, T multiple) {
  return ceil_div(value, multiple) * multiple;
}

template <class T>
JDMIX_HD constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
JDMIX_HD constexpr T larger(T a, T b) {
  return a < b ? b : a;
}

}  // namespace jdmix
