#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "jdmix/cluster.hpp"
#include "jdmix/sampler.hpp"

namespace jdmix {

struct WriteOptions {
  SampleRange samples;
  bool edges = true;
  /// Makes only what the folder lacks, with the seed that it records. Starts afresh if there
  /// is no such folder.
  bool resume = false;
  Cluster cluster;
  std::uint64_t shard_bytes = std::uint64_t{32} << 20;
};

struct WriteSummary {
  Plan plan;
  std::string device;
  std::uint64_t samples_made = 0;  ///< By this call, on all ranks.
  Counters counters;               ///< Of the whole ensemble.
};

/// Writes an ensemble folder. Never overwrites one. However the call ends, the folder can be resumed.
WriteSummary write_ensemble(const Input& input, const Options& options, const std::filesystem::path& folder,
                            const WriteOptions& write, const Observer& observer = {});

/// An ensemble folder. If its run was cut short, these are the samples of its finished shards.
class Ensemble {
 public:
  /// Warns of an unfinished run. Throws `InputError` if the folder is damaged, of a newer format or without
  /// samples.
  explicit Ensemble(const std::filesystem::path& folder, const Observer& observer = {});

  [[nodiscard]] bool is_finished() const;
  [[nodiscard]] const Plan& plan() const;
  /// Empty under the model `degrees`.
  [[nodiscard]] const Jdm& jdm() const;
  [[nodiscard]] const VertexTable& vertices() const;
  [[nodiscard]] const std::vector<std::uint32_t>& degrees() const;
  /// Empty unless the samples are directed.
  [[nodiscard]] const std::vector<std::uint32_t>& out_degrees() const;
  [[nodiscard]] std::uint64_t edge_count() const;
  /// Ascending; more than one only after a merge with gaps, or if the run is unfinished.
  [[nodiscard]] const std::vector<SampleRange>& ranges() const;
  [[nodiscard]] bool has_edges() const;
  [[nodiscard]] const std::vector<std::string>& statistic_columns() const;

  /// Throws `InputError` unless the edges of all these samples are stored.
  void require_samples(SampleRange range) const;
  /// Calls `receive` with the edges of the samples in `range`, in order. Checks the shards' checksums.
  void read(SampleRange range, const std::function<void(const Batch&)>& receive,
            const Observer& observer = {}) const;
  /// Those of all samples in `ranges()`, as an array of shape (samples, `statistic_columns()`).
  [[nodiscard]] std::vector<double> statistics() const;

  struct Contents;

 private:
  std::shared_ptr<const Contents> contents_;
};

struct Verification {
  std::uint64_t samples = 0;  ///< Those that were checked.
  bool has_edges = true;
  std::vector<std::string> faults;  ///< Each names a file, and a sample where one is to blame.

  [[nodiscard]] bool passed() const { return faults.empty(); }
};

/// Checks the checksums, and that every sample is simple and has all that its null model keeps.
[[nodiscard]] Verification verify_ensemble(const std::filesystem::path& folder, std::uint32_t threads = 0,
                                           const Observer& observer = {});

/// Joins finished runs that differ only in their sample numbers. Returns the gaps between them.
std::vector<SampleRange> merge_ensembles(const std::vector<std::filesystem::path>& folders,
                                         const std::filesystem::path& target, const Observer& observer = {});

/// Writes the samples in `ranges`, or all if there are none, as files in one of `graph_formats()`. `target` is a
/// new or empty folder; for one sample it may instead be a new file with the format's extension. Returns the
/// files.
std::vector<std::filesystem::path> export_samples(const Ensemble& ensemble, std::vector<SampleRange> ranges,
                                                  const std::string& format, const std::filesystem::path& target,
                                                  std::uint32_t threads = 0, const Observer& observer = {});

}  // namespace jdmix
