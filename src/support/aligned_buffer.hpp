#pragma once

#include <algorithm>
#include <memory>
#include <new>
#include <vector>

#include "support/types.hpp"

namespace jdmix {

/// Uninitialised memory that starts on a cache line. Large buffers ask for huge pages, since replicas are
/// read at random and would otherwise miss the TLB at every step.
std::shared_ptr<void> allocate_aligned(usize bytes);

template <class T>
class AlignedBuffer {
 public:
  explicit AlignedBuffer(usize count = 0) : memory_(allocate_aligned(count * sizeof(T))) {}
  explicit AlignedBuffer(const std::vector<T>& values) : AlignedBuffer(values.size()) {
    std::ranges::copy(values, data());
  }

  [[nodiscard]] T* data() const { return static_cast<T*>(memory_.get()); }

 private:
  std::shared_ptr<void> memory_;
};

}  // namespace jdmix
