#include "jdmix/jdm.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "jdmix/limits.hpp"
#include "model/partition.hpp"
#include "support/fail.hpp"

namespace jdmix {
namespace {

using ClassKey = std::pair<u64, std::string_view>;  // degree and colour
using EntryMap = std::map<std::pair<ClassKey, ClassKey>, const JdmEntry*>;

std::string describe(const ClassKey& key) {
  return key.second.empty() ? fmt::format("degree {}", key.first)
                            : fmt::format("degree {} of colour '{}'", key.first, key.second);
}

std::string place(const JdmEntry& entry) { return entry.where.empty() ? "" : entry.where + ": "; }

std::string counted(u64 count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

/// The nonzero entries, once each, keyed by their classes in ascending order.
EntryMap merge_entries(const std::vector<JdmEntry>& entries) {
  EntryMap merged;
  u64 edges = 0;
  for (const JdmEntry& entry : entries) {
    const ClassKey k{entry.k, entry.color_k};
    const ClassKey l{entry.l, entry.color_l};
    const auto [known, is_new] = merged.emplace(std::minmax(k, l), &entry);
    if (const u64 earlier = known->second->count; earlier != entry.count) {
      fail("{}the edges between {} and {} are given as {} and as {}, but a JDM is symmetric", place(entry),
           describe(k), describe(l), earlier, entry.count);
    }
    if (!is_new || entry.count == 0) continue;
    if (entry.k == 0 || entry.l == 0) fail("{}a vertex of degree 0 has no edges", place(entry));
    if (entry.count > kMaxEdges - edges) {
      fail("{}{} more edges take the JDM past the limit of {}", place(entry), entry.count, kMaxEdges);
    }
    edges += entry.count;
  }
  std::erase_if(merged, [](const auto& item) { return item.second->count == 0; });
  return merged;
}

}  // namespace

Jdm::Jdm(const Graph& graph) : Jdm(Partition(graph).jdm_of(graph)) {}

Jdm::Jdm(const std::vector<JdmEntry>& entries) {
  const EntryMap merged = merge_entries(entries);
  std::map<ClassKey, u64> stubs;
  std::set<std::string_view> colors;
  for (const auto& [keys, entry] : merged) {
    for (const ClassKey& key : {keys.first, keys.second}) {
      stubs[key] += entry->count;
      colors.insert(key.second);
    }
  }
  if (stubs.size() > kMaxClasses) fail("{} classes are past the limit of {}", stubs.size(), kMaxClasses);
  if (colors.size() > 1 || !colors.contains("")) color_names_.assign(colors.begin(), colors.end());

  std::map<ClassKey, u32> index_of;
  for (const auto& [key, ends] : stubs) {
    if (ends % key.first != 0) {
      fail("the JDM is not graphical: {} has {}, not a multiple of {}", describe(key),
           counted(ends, "edge end", "edge ends"), key.first);
    }
    index_of[key] = static_cast<u32>(classes_.size());
    const auto color = std::ranges::lower_bound(color_names_, key.second) - color_names_.begin();
    classes_.push_back({static_cast<u32>(key.first), static_cast<u32>(color), static_cast<u32>(ends / key.first)});
  }
  if (vertex_count() > kMaxVertices) fail("{} vertices are past the limit of {}", vertex_count(), kMaxVertices);

  for (const auto& [keys, entry] : merged) {
    const Block block{index_of[keys.first], index_of[keys.second], static_cast<u32>(entry->count)};
    if (block.edges > pairs(block)) {
      const u32 size = classes_[block.a].size;
      fail("{}the JDM is not graphical: between {} and {}, {} vertices allow {}, and {} asked", place(*entry),
           describe(keys.first), describe(keys.second),
           block.diagonal() ? std::to_string(size) : fmt::format("{} x {}", size, classes_[block.b].size),
           counted(pairs(block), "edge", "edges"), counted(block.edges, "is", "are"));
    }
    blocks_.push_back(block);
  }
}

std::vector<JdmEntry> Jdm::entries() const {
  const auto color = [&](u32 index) { return color_names_.empty() ? "" : color_names_[classes_[index].color]; };
  std::vector<JdmEntry> entries;
  entries.reserve(blocks_.size());
  for (const Block& block : blocks_) {
    entries.push_back(
        {classes_[block.a].degree, classes_[block.b].degree, block.edges, color(block.a), color(block.b)});
  }
  return entries;
}

u64 Jdm::vertex_count() const {
  u64 count = 0;
  for (const VertexClass& group : classes_) count += group.size;
  return count;
}

u64 Jdm::edge_count() const {
  u64 count = 0;
  for (const Block& block : blocks_) count += block.edges;
  return count;
}

bool Jdm::has_one_realization() const {
  return std::ranges::all_of(blocks_, [&](const Block& block) { return block.edges == pairs(block); });
}

double Jdm::mean_overlap() const {
  double overlap = 0;
  for (const Block& block : blocks_)
    overlap += 1.0 * block.edges * block.edges / static_cast<double>(pairs(block));
  return overlap;
}

}  // namespace jdmix
