#include "io/ensemble/recovery.hpp"

#include <set>

#include "io/ensemble/npy.hpp"

namespace jdmix {
namespace {

constexpr const char* kJournalPrefix = "manifest-rank-";

}  // namespace

std::string journal_name(u32 rank) { return kJournalPrefix + std::to_string(rank) + ".json"; }

void absorb_journals(const fs::path& folder, Manifest& manifest) {
  std::map<u64, Shard> shards;
  for (const Shard& shard : manifest.shards) shards.emplace(shard.samples.first, shard);
  for (const auto& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename().string();
    if (!name.starts_with(kJournalPrefix) || !name.ends_with(".json")) continue;
    Manifest journal = Manifest::from_json(MappedFile(entry).bytes());
    for (const Shard& shard : journal.shards) shards.emplace(shard.samples.first, shard);
    manifest.checksums.merge(journal.checksums);  // The first rank may have died before it saved them.
  }
  manifest.shards.clear();
  for (const auto& [first, shard] : shards) manifest.shards.push_back(shard);
}

void forget_lost_shards(const fs::path& folder, Manifest& manifest) {
  const auto lacks_edges = [&](const Shard& shard) {
    if (manifest.index_bytes == 0) return false;
    const usize header = npy_header(manifest.npy_type(), {shard.samples.count, manifest.edge_count, 2}).size();
    std::error_code missing;
    return fs::file_size(folder / shard.edges_name(), missing) !=
           header + shard.samples.count * manifest.sample_bytes();
  };
  const bool has_statistics = !manifest.statistic_columns.empty();
  if (std::erase_if(manifest.shards, lacks_edges) > 0 ||
      (has_statistics && !fs::exists(folder / kStatisticsName))) {
    manifest.complete = false;
  }
  if (manifest.complete || !has_statistics) return;
  std::erase_if(manifest.shards, [&](const Shard& shard) {
    const fs::path rows = folder / shard.statistics_name();
    return !fs::exists(rows) || checksum_of(MappedFile(rows).bytes()) != shard.statistics_checksum;
  });
}

std::vector<SampleRange> missing_shards(const Manifest& manifest) {
  std::set<u64> present;
  for (const Shard& shard : manifest.shards) present.insert(shard.samples.first);
  std::vector<SampleRange> missing = manifest.planned_shards();
  std::erase_if(missing, [&](const SampleRange& shard) { return present.contains(shard.first); });
  return missing;
}

std::vector<SampleRange> joined_ranges(const std::vector<SampleRange>& ranges) {
  std::vector<SampleRange> joined;
  for (const SampleRange& range : ranges) {
    if (joined.empty() || joined.back().end() != range.first) joined.push_back({range.first, 0});
    joined.back().count += range.count;
  }
  return joined;
}

}  // namespace jdmix
