#pragma once

#include <span>
#include <vector>

#include "layout/chain_layout.hpp"
#include "support/monitor.hpp"

namespace jdmix {

/// What the replicas of a pilot have done, summed over them.
struct PilotEvidence {
  /// The accepted swaps that touched side s: within a block at 2s, between blocks at 2s + 1.
  std::vector<u64> accepted;
  /// By class: the sweeps in which those were counted, over all replicas.
  std::vector<double> counted_sweeps;
  /// By class: the sweeps in which its spectrum overlap fell by a factor e, as of the last time that it stood
  /// out from the noise; 0 if it never did.
  std::vector<double> decay_sweeps;
  std::vector<bool> overlap_lingers;
};

struct Relaxation {
  std::vector<double> sweeps;  ///< By class; 0 for one that cannot move. A lower bound until it is settled.
  std::vector<bool> is_settled;
  bool some_class_is_stuck = false;  ///< It never made a kind of swap that it needs.
};

/// The variance of the number of neighbours that a vertex has through this side, summed over its class, before
/// the vertex's fixed degree ties its sides together. Exact in the balanced space, and else an upper bound.
double side_variance(const ChainLayout& layout, u32 side);

/// Each class's relaxation time, from the rates at which a pilot's swaps were accepted. See docs/run-length.md.
Relaxation estimate_relaxation(const ChainLayout& layout, const PilotEvidence& evidence);

/// Sweeps a few replicas on the CPU until every class's relaxation time is known, and returns those times, in
/// sweeps. They depend on the layout, the start and the seed alone. Throws `InputError` as soon as one sample is
/// known to need more than the affordable work for `relaxations` of them. Replaces the layout's schedule.
std::vector<double> run_pilot(ChainLayout& layout, const std::vector<u32>& start, u64 seed, double relaxations,
                              u32 threads, Monitor& monitor);

}  // namespace jdmix
