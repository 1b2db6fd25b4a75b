// manifest.json, which docs/ensembles.md describes.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "io/ensemble/disk.hpp"
#include "jdmix/error.hpp"
#include "jdmix/sampler.hpp"

namespace jdmix {

inline constexpr const char* kManifestName = "manifest.json";
inline constexpr const char* kJdmName = "input.jdm";
inline constexpr const char* kVerticesName = "vertices.csv";
inline constexpr const char* kStatisticsName = "stats.csv";

/// `verify` reports this as a fault of the folder, and not as a mistake of the user.
class DamagedManifest : public InputError {
 public:
  using InputError::InputError;
};

struct Shard {
  SampleRange samples;
  std::string edges_checksum = {};
  std::string statistics_checksum = {};  ///< Of its own rows, until all are joined in stats.csv.
  Counters counters = {};

  [[nodiscard]] std::string edges_name() const;
  [[nodiscard]] std::string statistics_name() const;
};

struct Manifest {
  std::string product_version;
  Plan plan;
  std::string input_checksum;  ///< Of the JDM, the vertices and the graph together.
  u64 vertex_count = 0;
  u32 left_vertices = 0;
  u64 edge_count = 0;
  u64 dropped_loops = 0;
  u64 dropped_repeats = 0;
  std::vector<std::string> ignored;
  u32 index_bytes = 0;  ///< 0 if no edges are stored.
  u64 shard_samples = 1;
  std::vector<std::string> statistic_columns;
  std::vector<SampleRange> ranges;
  bool complete = false;
  std::map<std::string, std::string> checksums;  ///< Of the files that are no shards.
  std::vector<Shard> shards;                     ///< Those on disk.

  [[nodiscard]] u64 sample_bytes() const { return 2 * edge_count * index_bytes; }
  [[nodiscard]] u64 sample_count() const;
  [[nodiscard]] Counters counters() const;
  [[nodiscard]] std::string_view npy_type() const { return index_bytes == 2 ? "<u2" : "<u4"; }
  /// The ranges, cut at every multiple of `shard_samples`.
  [[nodiscard]] std::vector<SampleRange> planned_shards() const;
  /// The first setting in which two runs differ, apart from their sample numbers, in words; empty if none does.
  [[nodiscard]] std::string difference_from(const Manifest& other) const;

  [[nodiscard]] std::string to_json() const;
  /// Throws `InputError` for a newer format, and `DamagedManifest` for anything else that is wrong.
  static Manifest from_json(std::string_view text);

  static Manifest load(const fs::path& folder);
  /// Names only data that is on the disk.
  void save(const fs::path& folder, const std::string& name = kManifestName) const;
};

}  // namespace jdmix
