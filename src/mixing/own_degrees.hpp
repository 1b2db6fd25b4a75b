// How fast swaps mix where each member has a degree of its own. docs/run-length.md has the formulas.
#pragma once

#include "mixing/itinerary.hpp"

namespace jdmix {

/// Then there is nothing to mix.
bool is_frozen(const SwapSystem& system);

/// The chance that a proposal moves the slowest kind of edge, in the law of maximum entropy with these degrees.
/// Near a threshold graph that law cannot be fitted, and the chance is taken to be that of meeting one given stub.
double least_chance_of_move(const SwapSystem& system);

/// The number of window sizes 2, 8, 32, ... up to the first that holds all these members.
u32 trade_scales(u32 members);

/// Sweeps if they are fast enough, and else sweeps and trades in turn.
Itinerary plan_own_degrees(const SwapSystem& system, const ItineraryOptions& options);

}  // namespace jdmix
