// The length of a pure chain, in the steps of its method.
#pragma once

#include <optional>

#include "jdmix/sampler.hpp"
#include "system/swap_system.hpp"

namespace jdmix {

/// The automatic length for the plan's method and tolerance. Throws if it is not affordable.
RunLength automatic_length(const SwapSystem& system, const Plan& plan);

/// The least `Options::steps` that the margins ask of the plan's chain; none if no job could run so long.
std::optional<Steps> sufficient_steps(const SwapSystem& system, const Plan& plan);

/// Says by how much a length that was set by hand falls short of `sufficient_steps`, if it does.
std::optional<std::string> shortfall_of(const SwapSystem& system, const Plan& plan);

}  // namespace jdmix
