// From an input and options to a job that executors can run.
#pragma once

#include <optional>

#include "jdmix/sampler.hpp"
#include "jobs/job.hpp"
#include "nulls/null_model.hpp"
#include "sampling/sample_range.hpp"
#include "support/monitor.hpp"

namespace jdmix {

/// A job with the plan that it follows, and the place where it is to run.
struct PreparedJob {
  Plan plan;
  Job job;
  Execution execution;
  u32 vertex_count = 0;
};

/// For the library's own callers, which prepare a job in ways that `Options` cannot say.
struct SamplerFactory {
  static Sampler of(PreparedJob prepared);
};

/// Throws if setting up a job could not fit in memory, before any of it is asked for.
void check_memory(const Input& input);

/// Checks the options, and settles all of a plan but its run length.
Plan resolve(const Options& options, GraphKind kind = GraphKind::kUndirected);

/// The plan in one line, for the user.
std::string describe(const PreparedJob& prepared);

struct Preparation {
  std::optional<RunLength> known{};  ///< The length of an earlier run.
  Tuning tuning{};
  /// A caller that will make a few steps at a time asks for `Stepping::kInPlace`.
  Stepping stepping = Stepping::kOpenPoolsOnly;
  /// If false, the chain depends on the margins alone, and no sample of it is rejected.
  bool looks_at_start = true;
};

PreparedJob prepare(const Input& input, const Options& options, const Monitor& monitor = Monitor(),
                    const Preparation& how = {});

/// The same for any null model, without statistics, and whether its samples are connected or not. `plan` is what
/// `resolve` made of the options.
PreparedJob prepare(CompiledNull null, Plan plan, const Options& options, const Preparation& how);

}  // namespace jdmix
