#pragma once

#include "sampling/planning.hpp"

namespace jdmix {

/// A job whose chains start from Besag and Clifford's hub. If the observed graph is uniform in the space, then it
/// and the samples are exchangeable, because the run length depends on the margins and not on the graph.
PreparedJob prepare_from_hub(const Input& observed, const Options& options, Monitor& monitor);

/// Runs the job's chain backward from a realization, and makes the result its start. It must step in place.
void start_from_hub(Job& job, std::vector<LocalEdge> observed, Monitor& monitor);

}  // namespace jdmix
