#pragma once

#include <string>
#include <vector>

#include "jdmix/options.hpp"
#include "model/partition.hpp"
#include "support/monitor.hpp"

namespace jdmix {

struct Start {
  std::string name;
  std::vector<Edge> local_edges;
};

/// The input graph if it lies in the space, the construction, and a triangle-rich and a triangle-poor realization.
std::vector<Start> different_starts(const Input& input, const Partition& partition, Space space, u64 seed,
                                    u32 threads, Monitor& monitor);

}  // namespace jdmix
