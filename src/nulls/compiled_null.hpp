#pragma once

#include <vector>

#include "jdmix/graph.hpp"
#include "system/swap_system.hpp"

namespace jdmix {

/// All that a sampler needs to know of a null model.
struct CompiledNull {
  SwapSystem system;
  std::vector<LocalEdge> start;
  IdVector<Rank, Vertex> vertex_of;
};

}  // namespace jdmix
