// How long a chain must run that makes restricted swaps and nothing else: no trades, and no relabelling.
#pragma once

#include <vector>

#include "jdmix/options.hpp"
#include "mixing/margins.hpp"

namespace jdmix {

/// By class, from the JDM's margins: the sweeps that it needs, which may be too many for an integer. For `swap`
/// and `paper` a sweep is as many proposals of two free stubs as the class has such stubs.
std::vector<double> sweeps_needed(const Jdm& jdm, std::span<const ClassMargins> classes, Space space,
                                  Method method, double tolerance);

}  // namespace jdmix
