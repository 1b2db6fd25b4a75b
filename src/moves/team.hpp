// Code that is generic in a `Team` runs on a GPU's thread block or on a single thread. It is a series of phases,
// each of which all threads finish before the next begins.
#pragma once

#include "moves/bits.hpp"

namespace jdmix {

/// Shares the indices from `begin` to `end` among a team's threads, and waits for them all.
template <class Team, class Body>
JDMIX_HD void share_out(const Team& team, u32 begin, u32 end, const Body& body) {
  team.each([&](u32 id) {
    for (Offset index = begin + id; index < end; index += team.size()) body(index);
  });
}

struct SoloTeam {
  using Access = Alone;
#ifdef __CUDA_ARCH__
  static constexpr u32 kLoadsInFlight = 4;
#else
  static constexpr u32 kLoadsInFlight = 1;
#endif

  static JDMIX_HD u32 size() { return 1; }

  template <class Phase>
  static JDMIX_HD void each(const Phase& phase) {
    phase(u32{0});
    // The next phase may use the same scratch memory for another type.
    asm volatile("" ::: "memory");
  }
};

/// Shares out `use(index, load(index))` for the indices below `count`. A GPU thread waits at the first use of a
/// load, so it starts several before that.
template <class Team, class Load, class Use>
JDMIX_HD void share_out_loads(const Team& team, u32 count, const Load& load, const Use& use) {
  constexpr u32 kLoads = Team::kLoadsInFlight;
  team.each([&](u32 id) {
    for (Offset first = id; first < count; first += kLoads * team.size()) {
      decltype(load(first)) values[kLoads];
      for (u32 k = 0; k < kLoads; ++k)
        values[k] = load(k == 0 ? first : smaller<Offset>(first + k * team.size(), count - 1));
      for (u32 k = 0; k < kLoads; ++k) {
        if (first + k * team.size() < count) use(first + k * team.size(), values[k]);
      }
    }
  });
}

}  // namespace jdmix
