// How long a chain must run that makes restricted swaps and nothing else: no trades, and no relabelling.
#pragma once

#include <vector>

#include "jdmix/options.hpp"
#include "mixing/margins.hpp"

namespace jdmix {

/// The sweeps that each pool needs, which may be too many for an integer. For `swap`
/// and `paper` a sweep is as many proposals of two free stubs as the pool has such stubs.
IdVector<PoolId, double> sweeps_needed(const SwapSystem& system, const Margins& pools, Method method,
                                       double tolerance);

}  // namespace jdmix
