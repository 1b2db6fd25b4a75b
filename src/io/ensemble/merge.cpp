#include <algorithm>

#include "io/ensemble/contents.hpp"
#include "io/ensemble/shard_writer.hpp"
#include "support/fail.hpp"
#include "support/monitor.hpp"

namespace jdmix {
namespace {

/// One shard of one of the folders.
struct Piece {
  const Shard* shard;
  usize folder;
  u64 rows_before;  ///< In that folder's statistics.
};

std::vector<Piece> sorted_pieces(const std::vector<fs::path>& folders, const std::vector<Manifest>& manifests) {
  std::vector<Piece> pieces;
  for (usize index = 0; index < folders.size(); ++index) {
    for (u64 rows = 0; const Shard& shard : manifests[index].shards)
      pieces.push_back({&shard, index, std::exchange(rows, rows + shard.samples.count)});
  }
  std::ranges::stable_sort(pieces, {}, [](const Piece& piece) { return piece.shard->samples.first; });
  for (usize index = 1; index < pieces.size(); ++index) {
    if (const u64 first = pieces[index].shard->samples.first; first < pieces[index - 1].shard->samples.end()) {
      fail("cannot merge {} and {}: they overlap, since both hold sample {}",
           folders[pieces[index - 1].folder].string(), folders[pieces[index].folder].string(), first);
    }
  }
  return pieces;
}

}  // namespace

// The samples pass through the writer again, so the result is the folder that a single run would have made.
std::vector<SampleRange> merge_ensembles(const std::vector<fs::path>& folders, const fs::path& target,
                                         const Observer& observer) {
  if (folders.empty()) fail("there are no folders to merge");
  std::vector<Manifest> manifests;
  for (const fs::path& folder : folders) {
    require_complete(folder, manifests.emplace_back(Manifest::load(folder)));
    if (const std::string difference = manifests.front().difference_from(manifests.back()); !difference.empty()) {
      fail("cannot merge {} and {}: they differ in {}", folders.front().string(), folder.string(), difference);
    }
  }
  const std::vector<Piece> pieces = sorted_pieces(folders, manifests);
  Manifest merged = manifests.front();
  merged.complete = false;
  merged.checksums.clear();
  merged.shards.clear();
  merged.ranges.clear();
  std::vector<SampleRange> gaps;
  for (const Piece& piece : pieces) {
    const SampleRange samples = piece.shard->samples;
    const u64 end = merged.ranges.empty() ? samples.first : merged.ranges.back().end();
    if (end < samples.first) gaps.push_back({end, samples.first - end});
    if (end < samples.first || merged.ranges.empty()) merged.ranges.push_back({samples.first, 0});
    merged.ranges.back().count += samples.count;
  }

  require_vacant(target);
  require_disk_space(target,
                     static_cast<double>(merged.sample_count()) * static_cast<double>(merged.sample_bytes()));
  std::optional<Ensemble> source(std::in_place, folders.front());
  const FolderLock lock(target);
  require_vacant(target);
  merged.save(target);
  for (const char* name : {kJdmName, kVerticesName}) {
    if (manifests.front().checksums.contains(name))
      merged.checksums[name] = write_file(target / name, MappedFile(folders.front() / name).bytes());
  }

  Monitor monitor(observer);
  ShardWriter writer(target, merged, kManifestName, merged.planned_shards());
  writer.write_all([&] {
    const usize columns = merged.statistic_columns.size();
    std::vector<double> statistics;
    for (usize index = 0; index < pieces.size(); ++index) {
      const Piece& piece = pieces[index];
      if (index == 0 || piece.folder != pieces[index - 1].folder)
        statistics = source.emplace(folders[piece.folder]).statistics();
      if (statistics.size() != columns * manifests[piece.folder].sample_count())
        fail("{} lacks rows of statistics", folders[piece.folder].string());
      const auto append = [&](Batch batch) {
        batch.statistics =
            std::span(statistics).subspan(piece.rows_before * columns, batch.samples.count * columns);
        batch.counters = {&piece.shard->counters, 1};
        writer.append(batch);
      };
      source->has_edges() ? source->read(piece.shard->samples, append)
                          : append({piece.shard->samples, 0, 0, {}, {}, {}});
      monitor.report({"merging", index + 1, pieces.size()});
    }
  });
  finish_folder(target, merged);
  return gaps;
}

}  // namespace jdmix
