// From an input and options to a job that executors can run.
#pragma once

#include <optional>

#include "jdmix/sampler.hpp"
#include "layout/job.hpp"
#include "model/partition.hpp"
#include "support/monitor.hpp"

namespace jdmix {

struct Sampler::Prepared {
  Plan plan;
  Job job;
  Execution execution;
  u32 vertex_count = 0;
};

/// Throws unless the range is within the limit on sample numbers.
void check_samples(SampleRange range);

/// Throws if setting up a job could not fit in memory, before any of it is asked for.
void check_memory(const Input& input);

/// Checks the options, and settles all of a plan but its run length.
Plan resolve(const Options& options);

/// The graph where a chain starts, in the form of `Partition::local_edges`: the input graph if it lies in the
/// space, and else the construction.
std::vector<Edge> chain_start(const Input& input, const Partition& partition, Space space, const Monitor& monitor);

/// The length that gives each class of `layout` its `class_sweeps` under `method`.
RunLength length_for_sweeps(const ChainLayout& layout, Method method, std::vector<u32> class_sweeps);

/// The sweeps that each class needs for this tolerance, by a pilot from `start`.
std::vector<u32> measure_sweeps(ChainLayout& layout, const std::vector<u32>& start, const Plan& plan, u32 threads,
                                Monitor& monitor);

/// Gives the layout the schedule of this method and length.
void apply_schedule(ChainLayout& layout, Method method, const RunLength& length);

/// The proposals that `steps` steps of the layout's schedule make, on average. Throws if they cannot be counted.
double expected_proposals(const ChainLayout& layout, Steps steps);

/// The plan in one line, for the user.
std::string describe(const Sampler::Prepared& prepared);

/// In proposals or their equivalent.
double work_per_sample(const Job& job);

/// A caller that will make a few steps at a time asks for `Stepping::kInPlace`.
Sampler::Prepared prepare(const Input& input, const Options& options, const std::optional<RunLength>& known,
                          Monitor& monitor, const Tuning& tuning = {},
                          Stepping stepping = Stepping::kOpenClassesOnly);

}  // namespace jdmix
