#pragma once

#include <string>
#include <vector>

#include "jdmix/options.hpp"
#include "sampling/planning.hpp"

namespace jdmix {

struct Start {
  std::string name;
  std::vector<LocalEdge> local_edges;
  /// If there is one, each replica starts from a sample of its own instead.
  std::optional<Sampler> sampler{};
};

/// The input graph and the construction, if they lie in the space of the job's chain, and a triangle-rich and a
/// triangle-poor realization.
std::vector<Start> different_starts(const Input& input, const PreparedJob& diagnosed, Monitor& monitor);

/// Samples of the space's default method, at a far smaller tolerance. A slow chain can hardly leave the part of
/// the space where it starts, and the other starts may all lie in one such part.
Start start_from_long_runs(const Input& input, const PreparedJob& diagnosed);

}  // namespace jdmix
