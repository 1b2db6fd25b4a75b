// The automatic run of `sweep` in the space `all`: which class moves when, and how.
#pragma once

#include <span>
#include <vector>

#include "jdmix/jdm.hpp"
#include "support/types.hpp"

namespace jdmix {

/// A run is a series of visits to classes, and ends with a uniform relabelling within each class.
///
/// A class's passes are numbered from 0, and pass p sweeps its sides that have more than p passes. A class whose
/// members share most of their neighbours also makes rounds of trades, which alone move its dense sides.
struct Itinerary {
  struct Visit {
    u32 class_index;
    u32 trade_rounds;  ///< They come before the passes.
    u32 first_pass;    ///< It makes the passes from this one on, `pass_stride` apart.
    u32 pass_stride;
  };

  std::vector<Visit> visits;
  std::vector<u32> side_passes;   ///< By the number of a side; both halves of a diagonal block have an entry.
  std::vector<u32> class_passes;  ///< The most that any of its sides has.
  std::vector<u32> class_trade_rounds;
};

struct ItineraryOptions {
  double tolerance;
  double trade_below;  ///< A class trades if its `distinct_share` is below this.
};

/// `start` is in the form of `Partition::local_edges`. Its own margins can only lengthen the run, and without it
/// the itinerary depends on the JDM alone.
Itinerary plan_itinerary(const Jdm& jdm, std::span<const Edge> start, const ItineraryOptions& options);

}  // namespace jdmix
