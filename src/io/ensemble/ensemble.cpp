#include <algorithm>
#include <utility>

#include "io/ensemble/contents.hpp"
#include "io/ensemble/npy.hpp"
#include "io/ensemble/recovery.hpp"
#include "jdmix/files.hpp"
#include "support/fail.hpp"
#include "support/monitor.hpp"

namespace jdmix {

std::optional<std::string> unfinished_state(const fs::path& folder, const Manifest& manifest) {
  u64 stored = 0;
  for (const Shard& shard : manifest.shards) stored += shard.samples.count;
  if (manifest.complete && stored == manifest.sample_count()) return std::nullopt;
  const std::string state = fmt::format("the run in {} is unfinished: it has {} of {} samples", folder.string(),
                                        stored, manifest.sample_count());
  if (manifest.product_version == version()) return worded("{}. The same run with `--resume` finishes it", state);
  return fmt::format("{}. Only jdmix {} can finish it", state, manifest.product_version);
}

void require_complete(const fs::path& folder, const Manifest& manifest) {
  if (const auto state = unfinished_state(folder, manifest)) fail("{}", *state);
}

Ensemble::Contents::Contents(fs::path path, Manifest loaded)
    : folder(std::move(path)), manifest(std::move(loaded)) {
  if (!manifest.complete) {
    absorb_journals(folder, manifest);
    forget_lost_shards(folder, manifest);
  }
  if (manifest.complete || manifest.shards.empty()) require_complete(folder, manifest);
  for (const Shard& shard : manifest.shards) ranges.push_back(shard.samples);
  ranges = joined_ranges(ranges);
  is_checked = std::vector<std::atomic<bool>>(manifest.shards.size());
  check_file(kVerticesName);
  vertices = read_vertices(folder / kVerticesName, manifest.plan.kind == GraphKind::kDirected);
  vertices.table.left_vertices = manifest.left_vertices;
  const bool has_jdm = manifest.plan.model == Model::kJdm;
  if (has_jdm) {
    check_file(kJdmName);
    ReadOptions options;
    options.format = "jdm";
    jdm = read_input(folder / kJdmName, options).jdm();
  }
  if ((has_jdm && jdm.edge_count() != manifest.edge_count) || vertices.degrees.size() != manifest.vertex_count) {
    fail("{} and {} do not have the sizes that {} gives", kJdmName, kVerticesName, kManifestName);
  }
}

void Ensemble::Contents::check_file(const std::string& name) const {
  const auto recorded = manifest.checksums.find(name);
  if (recorded == manifest.checksums.end() || checksum_of(MappedFile(folder / name).bytes()) != recorded->second) {
    fail("{} does not match its checksum", (folder / name).string());
  }
}

Batch Ensemble::Contents::batch_of(const Shard& shard, const MappedFile& file) const {
  try {
    const std::string_view data =
        npy_data(file.bytes(), manifest.npy_type(), {shard.samples.count, manifest.edge_count, 2});
    return {shard.samples, manifest.edge_count, manifest.index_bytes, std::as_bytes(std::span(data)), {}, {}};
  } catch (const InputError& error) {
    fail("{} (samples {} to {}): {}", (folder / shard.edges_name()).string(), shard.samples.first,
         shard.samples.end() - 1, error.what());
  }
}

Ensemble::Ensemble(const fs::path& folder, const Observer& observer)
    : contents_(std::make_shared<Contents>(folder, Manifest::load(folder))) {
  if (const auto state = unfinished_state(folder, contents_->manifest)) Monitor(observer).warn(*state);
}

bool Ensemble::is_finished() const { return contents_->manifest.complete; }
const Plan& Ensemble::plan() const { return contents_->manifest.plan; }
const Jdm& Ensemble::jdm() const { return contents_->jdm; }
const VertexTable& Ensemble::vertices() const { return contents_->vertices.table; }
const std::vector<u32>& Ensemble::degrees() const { return contents_->vertices.degrees; }
const std::vector<u32>& Ensemble::out_degrees() const { return contents_->vertices.out_degrees; }
u64 Ensemble::edge_count() const { return contents_->manifest.edge_count; }
const std::vector<SampleRange>& Ensemble::ranges() const { return contents_->ranges; }
bool Ensemble::has_edges() const { return contents_->manifest.index_bytes > 0; }
const std::vector<std::string>& Ensemble::statistic_columns() const {
  return contents_->manifest.statistic_columns;
}

void Ensemble::require_samples(SampleRange range) const {
  if (!has_edges()) fail("{} was written with `--no-edges`", contents_->folder.string());
  std::string held;
  for (const SampleRange& own : ranges()) {
    if (own.first <= range.first && range.first <= own.end() && range.count <= own.end() - range.first) return;
    held += fmt::format("{}{} to {}", held.empty() ? "" : ", ", own.first, own.end() - 1);
  }
  fail("{} holds the samples {}, not {} to {}", contents_->folder.string(), held, range.first, range.end() - 1);
}

void Ensemble::read(SampleRange range, const std::function<void(const Batch&)>& receive,
                    const Observer& observer) const {
  require_samples(range);
  Monitor monitor(observer);
  const Manifest& manifest = contents_->manifest;
  for (usize index = 0; index < manifest.shards.size(); ++index) {
    const Shard& shard = manifest.shards[index];
    const u64 first = std::max(range.first, shard.samples.first);
    const u64 end = std::min(range.end(), shard.samples.end());
    if (first >= end) continue;
    const fs::path path = contents_->folder / shard.edges_name();
    const MappedFile file(path);
    Batch batch = contents_->batch_of(shard, file);
    if (!contents_->is_checked[index] && checksum_of(file.bytes()) != shard.edges_checksum)
      fail("{} does not match its checksum", path.string());
    contents_->is_checked[index] = true;
    batch.edges = batch.edges.subspan((first - shard.samples.first) * manifest.sample_bytes(),
                                      (end - first) * manifest.sample_bytes());
    batch.samples = {first, end - first};
    receive(batch);
    monitor.report({"reading", end - range.first, range.count});
  }
}

std::vector<double> Ensemble::statistics() const {
  if (statistic_columns().empty()) return {};
  std::vector<double> values;
  if (is_finished()) {
    contents_->check_file(kStatisticsName);
    read_statistics(contents_->folder / kStatisticsName, statistic_columns().size(), 1, values);
  } else {
    for (const Shard& shard : contents_->manifest.shards)
      read_statistics(contents_->folder / shard.statistics_name(), statistic_columns().size(), 0, values);
  }
  return values;
}

}  // namespace jdmix
