// The length of a pure chain, in the steps of its method.
#pragma once

#include <optional>

#include "jdmix/sampler.hpp"
#include "layout/chain_layout.hpp"

namespace jdmix {

/// The automatic length for the plan's space, method and tolerance. Throws if it is not affordable.
RunLength automatic_length(const Jdm& jdm, const Plan& plan);

/// The least `Options::steps` that the margins ask of the plan's chain; none if no job could run so long.
std::optional<Steps> sufficient_steps(const Jdm& jdm, const Plan& plan);

/// Says by how much a length that was set by hand falls short of `sufficient_steps`, if it does.
std::optional<std::string> shortfall_of(const Jdm& jdm, const Plan& plan);

/// The proposals that `steps` steps of the layout's schedule make, on average. Throws if they cannot be counted.
double expected_proposals(const ChainLayout& layout, Steps steps);

/// Such as "degree 3, colour red".
std::string describe_class(const Jdm& jdm, usize index);

}  // namespace jdmix
