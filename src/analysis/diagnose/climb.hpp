#pragma once

#include <stop_token>

#include "chain/chain_layout.hpp"

namespace jdmix {

/// Makes random swaps, but refuses those that move the number of triangles against `direction`, which is 1 or -1.
/// The layout must be that of the method `swap`.
std::vector<LocalEdge> climb(const ChainLayout& layout, std::span<const LocalEdge> from, int direction, u64 seed,
                             const std::stop_token& stop);

}  // namespace jdmix
