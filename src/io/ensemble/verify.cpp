#include <algorithm>
#include <mutex>

#include "analysis/sample_checker.hpp"
#include "io/ensemble/contents.hpp"
#include "support/fail.hpp"
#include "support/monitor.hpp"

namespace jdmix {
namespace {

/// Each shard is checked in this many parts, so that even a single one keeps many cores busy.
constexpr u64 kPartsPerShard = 16;

/// The first part of a shard also answers for the file as a whole.
std::vector<std::string> check_part(const Ensemble::Contents& contents, const SampleChecker& checker,
                                    const Shard& shard, u64 part, const std::stop_token& stop) {
  const u64 begin = shard.samples.count * part / kPartsPerShard;
  const u64 end = shard.samples.count * (part + 1) / kPartsPerShard;
  if (begin == end && part > 0) return {};
  const fs::path path = contents.folder / shard.edges_name();
  std::vector<std::string> faults;
  try {
    const MappedFile file(path);
    const Batch batch = contents.batch_of(shard, file);
    if (part == 0 && checksum_of(file.bytes()) != shard.edges_checksum)
      faults.push_back(path.string() + " does not match its checksum");
    SampleChecker::Scratch scratch;
    for (u64 index = begin; index < end && faults.size() < 2; ++index) {
      throw_if_stopped(stop);
      if (const std::string fault = checker.fault_in(batch, index, scratch); !fault.empty()) {
        faults.push_back(fmt::format("{}, sample {}: {}", path.string(), shard.samples.first + index, fault));
      }
    }
  } catch (const InputError& error) {
    if (part == 0) faults.emplace_back(error.what());
  }
  return faults;
}

void check_shards(const Ensemble::Contents& contents, u32 threads, Monitor& monitor,
                  std::vector<std::string>& faults) {
  const std::vector<Shard>& shards = contents.manifest.shards;
  const SampleChecker checker(contents.jdm, contents.vertices, contents.manifest.plan);
  std::map<u64, std::vector<std::string>> found;
  std::mutex mutex;
  parallel_for(
      shards.size() * kPartsPerShard, threads, monitor, "verifying", [&](u64 task, const std::stop_token& stop) {
        auto own = check_part(contents, checker, shards[task / kPartsPerShard], task % kPartsPerShard, stop);
        const std::scoped_lock lock(mutex);
        if (!own.empty()) found[task] = std::move(own);
      });
  for (const auto& [task, own] : found) faults.insert(faults.end(), own.begin(), own.end());
}

/// A program that globs for the shards would take a stranger among them for samples.
void find_strangers(const Ensemble::Contents& contents, std::vector<std::string>& faults) {
  std::vector<std::string> known;
  for (const Shard& shard : contents.manifest.shards) known.push_back(shard.edges_name());
  for (const auto& entry : fs::directory_iterator(contents.folder)) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with("edges-") && name.ends_with(".npy") && !std::ranges::binary_search(known, name)) {
      faults.push_back(entry.path().string() + " is not part of this ensemble");
    }
  }
}

}  // namespace

Verification verify_ensemble(const fs::path& folder, u32 threads, const Observer& observer) {
  Verification result;
  Manifest manifest;
  try {
    manifest = Manifest::load(folder);
  } catch (const DamagedManifest& error) {
    result.faults.emplace_back(error.what());
    return result;
  }
  try {
    const Ensemble::Contents contents(folder, std::move(manifest));
    require_complete(folder, contents.manifest);
    Monitor monitor(observer);
    result.samples = contents.manifest.sample_count();
    result.has_edges = contents.manifest.index_bytes > 0;
    if (result.has_edges) check_shards(contents, threads, monitor, result.faults);
    find_strangers(contents, result.faults);
    if (!contents.manifest.statistic_columns.empty()) contents.check_file(kStatisticsName);
  } catch (const InputError& error) {
    result.faults.emplace_back(error.what());
  }
  return result;
}

}  // namespace jdmix
