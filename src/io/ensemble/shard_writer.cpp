#include "io/ensemble/shard_writer.hpp"

#include <algorithm>
#include <utility>

#include "io/ensemble/npy.hpp"
#include "io/ensemble/tables.hpp"
#include "support/fail.hpp"

namespace jdmix {

ShardWriter::ShardWriter(fs::path folder, Manifest& manifest, std::string manifest_name,
                         std::vector<SampleRange> shards)
    : folder_(std::move(folder)),
      manifest_(manifest),
      manifest_name_(std::move(manifest_name)),
      shards_(std::move(shards)) {}

void ShardWriter::write_all(const std::function<void()>& produce) {
  try {
    produce();
    wait_for_commit();
  } catch (...) {
    open_.reset();  // On a full disk this makes room for the manifest.
    if (committing_.valid()) committing_.wait();
    manifest_.save(folder_, manifest_name_);
    throw;
  }
}

void ShardWriter::open_next() {
  open_ = std::make_unique<OpenShard>();
  open_->record.samples = shards_.at(next_shard_++);
  if (manifest_.index_bytes > 0) {
    open_->edges.emplace(folder_ / open_->record.edges_name())
        .write(npy_header(manifest_.npy_type(), {open_->record.samples.count, manifest_.edge_count, 2}));
  }
  if (!manifest_.statistic_columns.empty()) open_->statistics.emplace(folder_ / open_->record.statistics_name());
}

void ShardWriter::append(const Batch& batch) {
  const usize columns = manifest_.statistic_columns.size();
  for (u64 done = 0; done < batch.samples.count;) {
    if (!open_) open_next();
    OpenShard& shard = *open_;
    const u64 count = std::min(batch.samples.count - done, shard.record.samples.count - shard.written);
    if (shard.edges)
      shard.edges->write(
          as_text(batch.edges.subspan(done * manifest_.sample_bytes(), count * manifest_.sample_bytes())));
    if (shard.statistics) {
      shard.statistics->write(statistics_rows(batch.samples.first + done, columns,
                                              batch.statistics.subspan(done * columns, count * columns)));
    }
    for (u64 index = done; index < std::min<u64>(done + count, batch.counters.size()); ++index)
      shard.record.counters += batch.counters[index];
    done += count;
    if ((shard.written += count) < shard.record.samples.count) continue;
    wait_for_commit();
    committing_ = std::async(std::launch::async, [this, full = std::move(open_)] { commit(*full); });
  }
}

void ShardWriter::commit(OpenShard& shard) {
  if (shard.edges) shard.record.edges_checksum = shard.edges->commit();
  if (shard.statistics) shard.record.statistics_checksum = shard.statistics->commit();
  auto& shards = manifest_.shards;
  shards.insert(std::ranges::upper_bound(shards, shard.record.samples.first, {},
                                         [](const Shard& known) { return known.samples.first; }),
                shard.record);
  // A long manifest takes long to write, so it is written less often.
  const auto interval = std::chrono::microseconds(100 * shards.size()) + std::chrono::milliseconds(200);
  if (std::chrono::steady_clock::now() - last_save_ < interval) return;
  manifest_.save(folder_, manifest_name_);
  last_save_ = std::chrono::steady_clock::now();
}

void ShardWriter::wait_for_commit() {
  if (committing_.valid()) committing_.get();
}

void finish_folder(const fs::path& folder, Manifest& manifest) {
  if (!manifest.complete && !manifest.statistic_columns.empty()) {
    NewFile joined(folder / kStatisticsName);
    joined.write(statistics_header(manifest.statistic_columns));
    for (Shard& shard : manifest.shards) {
      const MappedFile rows(folder / shard.statistics_name());
      if (checksum_of(rows.bytes()) != std::exchange(shard.statistics_checksum, "")) {
        fail<MachineError>("{} was damaged on the disk; `--resume` makes it again",
                           (folder / shard.statistics_name()).string());
      }
      joined.write(rows.bytes());
    }
    manifest.checksums[kStatisticsName] = joined.commit();
  }
  manifest.complete = true;
  manifest.save(folder);
  sync_folder(folder);
  for (const auto& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename().string();
    const bool is_ours =
        name.starts_with("stats-") || name.starts_with("edges-") || name.starts_with("manifest-rank-");
    if (is_ours && (name.ends_with(".rows") || name.ends_with(".part") || name.starts_with("manifest")))
      fs::remove(entry);
  }
}

}  // namespace jdmix
