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

/// The plan in one line, for the user.
std::string describe(const Sampler::Prepared& prepared);

/// In proposals or their equivalent.
double work_per_sample(const Job& job);

struct Preparation {
  std::optional<RunLength> known{};  ///< The length of an earlier run.
  Tuning tuning{};
  /// A caller that will make a few steps at a time asks for `Stepping::kInPlace`.
  Stepping stepping = Stepping::kOpenClassesOnly;
  /// If false, the run length depends on the JDM alone.
  bool looks_at_start = true;
};

Sampler::Prepared prepare(const Input& input, const Options& options, const Monitor& monitor = Monitor(),
                          const Preparation& how = {});

}  // namespace jdmix
