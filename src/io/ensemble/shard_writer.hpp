#pragma once

#include <chrono>
#include <future>
#include <memory>

#include "io/ensemble/manifest.hpp"

namespace jdmix {

/// Cuts a stream of batches into shards, and enters each in a manifest once it is on the disk. A shard is synced
/// in the background while the next is written.
class ShardWriter {
 public:
  /// Saves `manifest` under `manifest_name` a few times a second. Batches must follow the order of `shards`.
  ShardWriter(fs::path folder, Manifest& manifest, std::string manifest_name, std::vector<SampleRange> shards);

  /// Calls `produce`, which appends the batches. If it throws, the finished shards are still recorded.
  void write_all(const std::function<void()>& produce);
  void append(const Batch& batch);

 private:
  struct OpenShard {
    Shard record;
    u64 written = 0;
    std::optional<NewFile> edges;
    std::optional<NewFile> statistics;
  };

  void open_next();
  void commit(OpenShard& shard);
  void wait_for_commit();

  fs::path folder_;
  Manifest& manifest_;
  std::string manifest_name_;
  std::vector<SampleRange> shards_;
  usize next_shard_ = 0;
  std::unique_ptr<OpenShard> open_;
  std::chrono::steady_clock::time_point last_save_ = std::chrono::steady_clock::now();
  std::future<void> committing_;
};

/// Joins the shards' statistics in stats.csv, marks the manifest as complete, and removes what a run leaves
/// behind.
void finish_folder(const fs::path& folder, Manifest& manifest);

}  // namespace jdmix
