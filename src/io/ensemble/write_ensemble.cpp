// A run that writes a folder, on one rank or many.
#include "io/ensemble/folder_owner.hpp"
#include "io/ensemble/recovery.hpp"
#include "io/ensemble/shard_writer.hpp"
#include "sampling/planning.hpp"
#include "support/fail.hpp"

namespace jdmix {
namespace {

/// Makes this rank's share of the missing shards, and enters them in `manifest`.
std::string make_share(const Sampler& sampler, const fs::path& folder, Manifest& manifest,
                       const std::string& manifest_name, const std::vector<SampleRange>& missing,
                       const Cluster& cluster, const Observer& observer) {
  const auto boundary = [&](u64 rank) {
    return missing.begin() + static_cast<std::ptrdiff_t>(ceil_div<u64>(missing.size() * rank, cluster.size));
  };
  const std::vector<SampleRange> share(boundary(cluster.rank), boundary(cluster.rank + 1));
  if (share.empty()) return "none";
  std::string device;
  ShardWriter writer(folder, manifest, manifest_name, share);
  writer.write_all([&] {
    device = sampler
                 .run(
                     joined_ranges(share), {.edges = manifest.index_bytes > 0},
                     [&](const Batch& batch) { writer.append(batch); }, observer)
                 .device;
  });
  return device;
}

}  // namespace

WriteSummary write_ensemble(const Input& input, const Options& options, const fs::path& folder,
                            const WriteOptions& write, const Observer& observer) {
  const Cluster& cluster = write.cluster;
  check_request(write.samples, options);
  if (!write.edges && options.statistics.empty()) fail("`--no-edges` needs `--stats`, or nothing would be stored");
  check_memory(input);

  std::optional<FolderOwner> owner;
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
    const std::string journal = journal_name(cluster.rank);
    summary.device = make_share(Sampler(input, same, observer, manifest.plan.run_length), folder, manifest,
                                journal, missing, cluster, observer);
    manifest.save(folder, journal);
    cluster.exchange("");
  }
  summary.counters = manifest.counters();
  return summary;
}

}  // namespace jdmix
