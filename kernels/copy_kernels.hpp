// Kernels that only move data. Each is launched over rows and columns, which spares it a 64-bit division.
#pragma once

#include "moves/stubs.hpp"

namespace jdmix {

/// Copies one state, a multiple of 16 bytes long, to many slots.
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

template <class Index, class Output>
struct EmitEdges {
  StubTables tables;
  const u32* vertex_of;
  const u32* owners;
  u64 stride;  ///< In words, from one replica's owners to the next's.
  Output* samples;

  JDMIX_HD void operator()(u32 slot, u32 edge) const {
    emit_edge(tables, vertex_of, reinterpret_cast<const Index*>(owners + slot * stride), edge,
              samples + usize{slot} * tables.stub_count);
  }
};

}  // namespace jdmix
