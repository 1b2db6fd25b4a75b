#pragma once

#include "moves/stubs.hpp"

namespace jdmix {

/// Writes finished samples in the user's vertex numbers.
template <class Index, class Output>
struct EdgeWriter {
  static constexpr u32 kSamplesAtOnce = 8;

  StubTables tables;
  const u32* vertex_of;
  const u32* owners;
  u64 stride;  ///< In words, from one replica's owners to the next's.
  Output* samples;
  u32 count;
  bool puts_lower_first;  ///< In a bipartite graph that is the left end.

  [[nodiscard]] JDMIX_HD u32 bundles() const { return ceil_div(count, kSamplesAtOnce); }

  /// One edge of a bundle of samples, which share the search for it.
  JDMIX_HD void operator()(u32 bundle, u32 edge) const {
    const StubTables::EdgePlace place = tables.place_of(edge);
    const usize first = usize{bundle} * kSamplesAtOnce;
    const auto count_here = static_cast<u32>(smaller<usize>(count - first, kSamplesAtOnce));
    u32 ends[kSamplesAtOnce][2] = {};
    for (u32 sample = 0; sample < kSamplesAtOnce && sample < count_here; ++sample) {
      const auto [u, v] = place.ranks_in(reinterpret_cast<const Index*>(owners + (first + sample) * stride));
      ends[sample][0] = vertex_of[u];
      ends[sample][1] = vertex_of[v];
    }
    for (u32 sample = 0; sample < kSamplesAtOnce && sample < count_here; ++sample) {
      Output* pair = samples + (first + sample) * tables.stub_count + 2 * usize{edge};
      const auto [u, v] = ends[sample];
      pair[0] = static_cast<Output>(puts_lower_first ? smaller(u, v) : u);
      pair[1] = static_cast<Output>(puts_lower_first ? larger(u, v) : v);
    }
  }
};

}  // namespace jdmix
