// The automatic run of `sweep` where there is no constraint: which pool moves when, and how.
#pragma once

#include <span>
#include <vector>

#include "system/swap_system.hpp"

namespace jdmix {

/// A run is a series of visits to pools, and ends with a uniform relabelling within each pool.
///
/// A pool's passes are numbered from 0, and pass p sweeps its sides that have more than p passes. A pool whose
/// members share most of their neighbours also makes rounds of trades, which alone move its dense sides.
struct Itinerary {
  struct Visit {
    PoolId pool;
    u32 trade_rounds;  ///< They come before the passes.
    u32 first_pass;    ///< It makes the passes from this one on, `pass_stride` apart.
    u32 pass_stride;
  };

  std::vector<Visit> visits;
  IdVector<SideId, u32> side_passes;
  IdVector<PoolId, u32> pool_passes;  ///< The most that any of its sides has.
  IdVector<PoolId, u32> pool_trade_rounds;
};

struct ItineraryOptions {
  double tolerance;
  double trade_below;  ///< A pool trades if its `distinct_share` is below this.
};

/// The start's own margins can only lengthen the run. Without a start, the itinerary depends on the system alone.
Itinerary plan_itinerary(const SwapSystem& system, std::span<const LocalEdge> start,
                         const ItineraryOptions& options);

}  // namespace jdmix
