#pragma once

#include "support/types.hpp"

namespace jdmix {

/// Copies one state, a multiple of 16 bytes long, to many slots. It is launched over rows and columns, which
/// spares it a 64-bit division.
struct Replicate {
  struct alignas(16) Chunk {
    u32 words[4];
  };

  const u32* source;
  u32* slots;
  u64 words;

  JDMIX_HD void operator()(u32 slot, u32 chunk) const {
    reinterpret_cast<Chunk*>(slots + slot * words)[chunk] = reinterpret_cast<const Chunk*>(source)[chunk];
  }
};

}  // namespace jdmix
