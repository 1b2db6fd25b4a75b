// Runs the GPU's executors and kernels on the host. A GPU promises no order among the threads of a phase, so they
// run in an order that keeps changing; and it does not clear memory, so all memory starts as garbage.
#pragma once

#include <array>
#include <cstring>
#include <memory>
#include <new>
#include <string>
#include <vector>

#include "moves/bits.hpp"

namespace jdmix::test {

class EmulatedTeam {
 public:
  using Access = InTeam;
  static constexpr u32 kLoadsInFlight = 3;

  template <class T>
  struct PerThread {
    PerThread() { std::memset(static_cast<void*>(values.data()), 0xA5, values.size() * sizeof(T)); }
    T& operator[](u32 id) { return values[id]; }
    std::vector<T> values = std::vector<T>(512);
  };

  explicit EmulatedTeam(u32 size) : size_(size) {}

  [[nodiscard]] u32 size() const { return size_; }

  /// An odd stride visits each of a power of two of threads once.
  template <class Phase>
  void each(const Phase& phase) const {
    shuffle_ = shuffle_ * 1664525 + 1013904223;
    const u32 stride = shuffle_ >> 8 | 1;
    for (u32 turn = 0, id = shuffle_ >> 20; turn < size_; ++turn, id += stride) phase(id % size_);
  }

  template <class Test>
  [[nodiscard]] u32 ballot(const Test& test) const {
    u32 votes = 0;
    each([&](u32 id) { votes |= test(id) ? u32{1} << id : 0; });
    return votes;
  }

  template <class Term>
  void add_up(u64* total, const Term& term) const {
    each([&](u32 id) { *total += term(id); });
  }

 private:
  u32 size_;
  mutable u32 shuffle_ = 1;
};

struct EmulatedGpu {
  u64 memory = u64{1} << 30;
  u32 shared = 58'112;

  static std::string description() { return "an emulated GPU"; }
  static int ordinal() { return 0; }
  static u64 resident_warps() { return 64; }
  [[nodiscard]] u32 shared_words() const { return shared; }
  [[nodiscard]] u64 free_bytes() const { return memory; }

  /// Of the exact size, so that a sanitizer sees every access out of bounds.
  static std::shared_ptr<void> pinned_memory(usize bytes) {
    constexpr std::align_val_t kAlignment{256};
    return {std::memset(::operator new(bytes, kAlignment), 0xA5, bytes),
            [=](void* block) { ::operator delete(block, kAlignment); }};
  }

  struct Stream {
    explicit Stream(const EmulatedGpu& /*gpu*/) {}

    static std::shared_ptr<void> allocate(usize bytes) { return pinned_memory(bytes); }
    static void upload(void* target, const void* source, usize bytes) {
      if (bytes > 0) std::memcpy(target, source, bytes);
    }
    static void download(void* target, const void* source, usize bytes) { upload(target, source, bytes); }
    static void zero(void* target, usize bytes) { std::memset(target, 0, bytes); }
    static void wait() {}
    static void follow(const Stream& /*other*/) {}

    template <class Kernel>
    static void for_each(u64 count, const Kernel& kernel) {
      while (count-- > 0) kernel(count);
    }

    template <class Kernel>
    static void for_each_cell(u32 rows, u32 columns, const Kernel& kernel) {
      for_each(u64{rows} * columns,
               [&](u64 cell) { kernel(static_cast<u32>(cell / columns), static_cast<u32>(cell % columns)); });
    }

    template <class Kernel>
    static void for_each_team(u64 count, u32 threads, const Kernel& kernel, u32 shared_words = 0) {
      if (threads > Kernel::kMostThreads) throw std::logic_error("a team is larger than its kernel allows");
      for_each(count, [&](u64 index) {
        kernel(EmulatedTeam(threads), index, static_cast<u32*>(allocate(shared_words * sizeof(u32)).get()));
      });
    }
  };
};

}  // namespace jdmix::test
