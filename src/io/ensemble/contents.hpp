#pragma once

#include <atomic>

#include "io/ensemble/tables.hpp"
#include "jdmix/ensemble.hpp"

namespace jdmix {

struct Ensemble::Contents {
  /// Reads all but the shards and the statistics, and checks it against the manifest. Of an unfinished run it
  /// keeps the finished shards, and throws if there is none.
  Contents(fs::path path, Manifest loaded);

  /// Throws `InputError` unless the file has the checksum that the manifest gives for it.
  void check_file(const std::string& name) const;

  /// The samples of a shard, which lie in `file`. Checks the file's shape, but not its checksum.
  [[nodiscard]] Batch batch_of(const Shard& shard, const MappedFile& file) const;

  fs::path folder;
  Manifest manifest;
  std::vector<SampleRange> ranges;  ///< Those that the folder holds.
  Jdm jdm;
  VertexFacts vertices;
  /// By shard. A reader that takes one sample at a time must not pay for the whole checksum with each.
  mutable std::vector<std::atomic<bool>> is_checked;
};

/// Says how many of its samples a run has, unless it is finished and its shards cover them all.
std::optional<std::string> unfinished_state(const fs::path& folder, const Manifest& manifest);

/// Throws `InputError` if there is such a state.
void require_complete(const fs::path& folder, const Manifest& manifest);

}  // namespace jdmix
