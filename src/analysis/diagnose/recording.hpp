// Runs the replicas of a diagnosis, and keeps their statistics at the checkpoints.
#pragma once

#include "analysis/diagnose/starts.hpp"
#include "jdmix/diagnose.hpp"
#include "sampling/planning.hpp"

namespace jdmix {

/// Every column of the job's statistics, by replica.
using Snapshot = std::vector<std::vector<double>>;

/// Fills in the device, the replicas and the counters of `diagnosis`, whose plan and times are set. Calls
/// `keep(checkpoint, snapshot)` for each time in turn.
void record(const Input& input, const PreparedJob& prepared, const std::vector<Start>& starts, u32 replicas_wanted,
            Diagnosis& diagnosis, const std::function<void(usize, Snapshot)>& keep, Monitor& monitor);

}  // namespace jdmix
