#pragma once

#include <span>
#include <vector>

#include "jobs/job.hpp"

namespace jdmix {

/// The job's statistics of one graph, by the code that measures samples.
std::vector<double> measure_graph(const Job& job, std::span<const LocalEdge> local_edges);

}  // namespace jdmix
