#include "io/ensemble/folder_owner.hpp"

#include <algorithm>
#include <sstream>

#include "io/ensemble/recovery.hpp"
#include "io/ensemble/tables.hpp"
#include "jdmix/files.hpp"
#include "moves/trade.hpp"
#include "support/fail.hpp"

namespace jdmix {
namespace {

Manifest describe_run(const Input& input, const InputFiles& files, const Sampler& sampler,
                      const WriteOptions& write) {
  constexpr u64 kMostShardSamples = u64{1} << 20;
  constexpr u64 kBytesPerEdgeUnstored = 1;  // Shards without edges still bound the work that a kill can lose.
  Manifest manifest;
  manifest.product_version = version();
  manifest.plan = sampler.plan();
  manifest.input_checksum = files.checksum;
  manifest.vertex_count = input.vertex_count();
  if (const auto& graph = input.graph()) manifest.left_vertices = graph->vertices().left_vertices;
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

}  // namespace

InputFiles::InputFiles(const Input& input) : vertices(vertices_csv(VertexFacts::of(input))) {
  std::ostringstream text;
  write_jdm(text, input.jdm());
  jdm = text.str();
  const auto& graph = input.graph();
  checksum = checksum_of(checksum_of(jdm) + checksum_of(vertices) +
                         (graph ? checksum_of(as_text(std::as_bytes(std::span(graph->edges())))) : ""));
}

FolderOwner::FolderOwner(const Input& input, Options options, fs::path folder, const WriteOptions& write,
                         const Observer& observer)
    : folder_(std::move(folder)) {
  const InputFiles files(input);
  std::optional<Manifest> earlier;
  if (write.resume && !is_vacant(folder_)) {
    if (!fs::exists(folder_ / kManifestName)) require_vacant(folder_, "it holds no run to resume");
    lock_.emplace(folder_);
    earlier = Manifest::load(folder_);
    options.seed = options.seed.value_or(earlier->plan.seed);
  } else {
    require_vacant(folder_, worded("choose another folder, or add `--resume` to finish the run in it"));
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
  if (options.model == Model::kJdm) manifest.checksums[kJdmName] = write_file(folder_ / kJdmName, files.jdm);
  manifest.checksums[kVerticesName] = write_file(folder_ / kVerticesName, files.vertices);
  if (earlier) manifest.save(folder_);  // The journals are about to be replaced.
}

void FolderOwner::continue_from(Manifest earlier) {
  std::string difference = earlier.difference_from(manifest);
  if (difference.empty() && earlier.ranges != manifest.ranges) {
    difference = worded("the sample numbers (`-n {}` `--first {}`, and `-n {}` `--first {}`)",
                        earlier.sample_count(), earlier.ranges.empty() ? 0 : earlier.ranges[0].first,
                        manifest.ranges[0].count, manifest.ranges[0].first);
  }
  if (!difference.empty()) {
    fail(
        "cannot resume {}: its run and this one differ in {}. Its finished samples can still be loaded and "
        "exported",
        folder_.string(), difference);
  }
  manifest = std::move(earlier);
  if (!manifest.complete) absorb_journals(folder_, manifest);
  forget_lost_shards(folder_, manifest);
}

}  // namespace jdmix
