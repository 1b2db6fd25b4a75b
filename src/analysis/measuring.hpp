#pragma once

#include <span>
#include <vector>

#include "layout/job.hpp"

namespace jdmix {

/// The job's statistics of one graph, in the form of `Partition::local_edges`, by the code that measures samples.
std::vector<double> measure_graph(const Job& job, std::span<const Edge> local_edges);

}  // namespace jdmix
