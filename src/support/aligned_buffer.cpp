#include "support/aligned_buffer.hpp"

#include <sys/mman.h>

namespace jdmix {

std::shared_ptr<void> allocate_aligned(usize bytes) {
  constexpr usize kCacheLine = 64;
  constexpr usize kHugePage = usize{2} << 20;
  const bool huge = bytes >= kHugePage / 2;
  const usize unit = huge ? kHugePage : kCacheLine;
  const std::align_val_t alignment{unit};
  bytes = round_up(bytes, unit);
  void* memory = ::operator new(bytes, alignment);
  if (huge) madvise(memory, bytes, MADV_HUGEPAGE);
  return {memory, [alignment](void* doomed) { ::operator delete(doomed, alignment); }};
}

}  // namespace jdmix
