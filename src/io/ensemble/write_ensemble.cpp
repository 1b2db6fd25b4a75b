#include <algorithm>
#include <set>
#include <sstream>

#include "io/ensemble/npy.hpp"
#include "io/ensemble/shard_writer.hpp"
#include "io/ensemble/tables.hpp"
#include "jdmix/ensemble.hpp"
#include "jdmix/files.hpp"
#include "sampling/planning.hpp"
#include "support/fail.hpp"

namespace jdmix {
namespace {

/// Each rank but the first lists its finished shards in a manifest of its own, so ranks need no messages while
/// they work, and lose nothing if one of them dies.
constexpr std::string_view kJournalPrefix = "manifest-rank-";

/// The files that describe the input.
struct InputFiles {
  explicit InputFiles(const Input& input) : vertices(vertices_csv(input.vertices(), input.degrees())) {
    std::ostringstream text;
    write_jdm(text, input.jdm());
    jdm = text.str();
    const auto& graph = input.graph();
    checksum = checksum_of(checksum_of(jdm) + checksum_of(vertices) +
                           (graph ? checksum_of(as_text(std::as_bytes(std::span(graph->edges())))) : ""));
  }

  std::string jdm;
  std::string vertices;
  std::string checksum;
};

Manifest describe_run(const Input& input, const InputFiles& files, const Sampler& sampler,
                      const WriteOptions& write) {
  constexpr u64 kMostShardSamples = u64{1} << 20;
  constexpr u64 kBytesPerEdgeUnstored = 1;  // Shards without edges still bound the work that a kill can lose.
  Manifest manifest;
  manifest.product_version = version();
  manifest.plan = sampler.plan();
  manifest.input_checksum = files.checksum;
  manifest.vertex_count = input.vertex_count();
  manifest.edge_count = input.jdm().edge_count();
  if (const auto& graph = input.graph()) {
    manifest.dropped_loops = graph->dropped_loops();
    manifest.dropped_repeats = graph->dropped_repeats();
  }
  manifest.ignored = input.ignored;
  manifest.index_bytes = write.edges ? sampler.index_bytes() : 0;
  const u64 sample_bytes = write.edges ? manifest.sample_bytes() : kBytesPerEdgeUnstored * manifest.edge_count;
  manifest.shard_samples =
      std::clamp<u64>(write.shard_bytes / std::max<u64>(sample_bytes, 1), 1, kMostShardSamples);
  // Whole groups of lanes waste none of them when shards are made apart.
  if (manifest.shard_samples > kPairingGroup) manifest.shard_samples -= manifest.shard_samples % kPairingGroup;
  manifest.statistic_columns = sampler.statistic_columns();
  manifest.ranges = {write.samples};
  return manifest;
}

void absorb_journals(const fs::path& folder, Manifest& manifest) {
  std::map<u64, Shard> shards;
  for (const Shard& shard : manifest.shards) shards.emplace(shard.samples.first, shard);
  for (const auto& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename().string();
    if (!name.starts_with(kJournalPrefix) || !name.ends_with(".json")) continue;
    for (const Shard& shard : Manifest::from_json(MappedFile(entry).bytes()).shards)
      shards.emplace(shard.samples.first, shard);
  }
  manifest.shards.clear();
  for (const auto& [first, shard] : shards) manifest.shards.push_back(shard);
}

/// Forgets the shards whose files have gone or shrunk since they were recorded.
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

void require_room(const fs::path& folder, const Manifest& manifest, const InputFiles& files) {
  constexpr double kBytesPerValue = 16;  // Most have fewer digits, but the rows exist twice while they are joined.
  constexpr double kBytesPerShard = 4096;
  auto samples = static_cast<double>(manifest.sample_count());
  for (const Shard& shard : manifest.shards) samples -= static_cast<double>(shard.samples.count);
  const double each = static_cast<double>(manifest.sample_bytes()) +
                      kBytesPerValue * static_cast<double>(manifest.statistic_columns.size()) +
                      kBytesPerShard / static_cast<double>(manifest.shard_samples);
  require_disk_space(folder, samples * each + static_cast<double>(files.jdm.size() + files.vertices.size()));
}

/// The first rank's part: it owns the folder and settles the plan.
class Owner {
 public:
  Owner(const Input& input, Options options, fs::path folder, const WriteOptions& write, const Observer& observer)
      : folder_(std::move(folder)) {
    const InputFiles files(input);
    std::optional<Manifest> earlier;
    if (write.resume && !is_vacant(folder_)) {
      if (!fs::exists(folder_ / kManifestName)) require_vacant(folder_, "it holds no run to resume");
      lock_.emplace(folder_);
      earlier = Manifest::load(folder_);
      options.seed = options.seed.value_or(earlier->plan.seed);
    } else {
      require_vacant(folder_, "choose another folder, or add --resume to finish the run in it");
    }

    sampler.emplace(input, options, observer);
    manifest = describe_run(input, files, *sampler, write);
    if (earlier) continue_from(std::move(*earlier));
    require_room(folder_, manifest, files);
    if (!earlier) {
      lock_.emplace(folder_);
      require_vacant(folder_);
      manifest.save(folder_);  // First, so that a folder with anything else in it is known as ours.
    }
    manifest.checksums[kJdmName] = write_file(folder_ / kJdmName, files.jdm);
    manifest.checksums[kVerticesName] = write_file(folder_ / kVerticesName, files.vertices);
    if (earlier) manifest.save(folder_);  // The journals are about to be replaced.
  }

  std::optional<Sampler> sampler;
  Manifest manifest;

 private:
  void continue_from(Manifest earlier) {
    std::string difference = earlier.difference_from(manifest);
    if (difference.empty() && earlier.ranges != manifest.ranges) {
      difference = fmt::format("the sample numbers (-n {} --first {}, and -n {} --first {})",
                               earlier.sample_count(), earlier.ranges.empty() ? 0 : earlier.ranges[0].first,
                               manifest.ranges[0].count, manifest.ranges[0].first);
    }
    if (!difference.empty())
      fail("cannot resume {}: its run and this one differ in {}", folder_.string(), difference);
    manifest = std::move(earlier);
    if (!manifest.complete) absorb_journals(folder_, manifest);
    forget_lost_shards(folder_, manifest);
  }

  fs::path folder_;
  std::optional<FolderLock> lock_;
};

/// Makes this rank's share of the missing shards, and enters them in `manifest`.
std::string make_share(const Sampler& sampler, const fs::path& folder, Manifest& manifest,
                       const std::string& manifest_name, const std::vector<SampleRange>& missing,
                       const Cluster& cluster, const Observer& observer) {
  const auto boundary = [&](u64 rank) {
    return missing.begin() + static_cast<std::ptrdiff_t>(ceil_div<u64>(missing.size() * rank, cluster.size));
  };
  const std::vector<SampleRange> share(boundary(cluster.rank), boundary(cluster.rank + 1));
  if (share.empty()) return "none";
  std::vector<SampleRange> ranges;
  for (const SampleRange& shard : share) {
    if (ranges.empty() || ranges.back().end() != shard.first) ranges.push_back({shard.first, 0});
    ranges.back().count += shard.count;
  }
  std::string device;
  ShardWriter writer(folder, manifest, manifest_name, share);
  writer.write_all([&] {
    device = sampler
                 .run(
                     ranges, {.edges = manifest.index_bytes > 0},
                     [&](const Batch& batch) { writer.append(batch); }, observer)
                 .device;
  });
  return device;
}

}  // namespace

WriteSummary write_ensemble(const Input& input, const Options& options, const fs::path& folder,
                            const WriteOptions& write, const Observer& observer) {
  const Cluster& cluster = write.cluster;
  check_samples(write.samples);
  if (write.samples.count == 0) fail("-n must be at least 1");
  if (write.samples.first > 0 && !options.seed)
    fail("--first needs --seed, since it continues the samples of one seed");
  if (!write.edges && options.statistics.empty()) fail("--no-edges needs --stats, or nothing would be stored");

  check_memory(input);

  std::optional<Owner> owner;
  if (cluster.rank == 0) owner.emplace(input, options, folder, write, observer);
  const std::string agreed = cluster.exchange(owner && cluster.size > 1 ? owner->manifest.to_json() : "").front();
  Manifest manifest = owner ? owner->manifest : Manifest::from_json(agreed);
  const std::vector<SampleRange> missing = missing_shards(manifest);
  WriteSummary summary{manifest.plan, {}, 0, {}};
  for (const SampleRange& shard : missing) summary.samples_made += shard.count;

  if (owner && owner->sampler) {
    summary.device = make_share(*owner->sampler, folder, manifest, kManifestName, missing, cluster, observer);
    cluster.exchange("");
    if (cluster.size > 1) absorb_journals(folder, manifest);
    if (!missing_shards(manifest).empty())
      fail<MachineError>("some ranks wrote their shards elsewhere: all must see {}", folder.string());
    finish_folder(folder, manifest);
  } else {
    if (InputFiles(input).checksum != manifest.input_checksum)
      fail("rank {} has read another input than rank 0", cluster.rank);
    Options same = options;
    same.seed = manifest.plan.seed;
    manifest.shards.clear();
    const std::string journal = fmt::format("{}{}.json", kJournalPrefix, cluster.rank);
    summary.device = make_share(Sampler(input, same, observer, manifest.plan.run_length), folder, manifest,
                                journal, missing, cluster, observer);
    manifest.save(folder, journal);
    cluster.exchange("");
  }
  summary.counters = manifest.counters();
  return summary;
}

}  // namespace jdmix
