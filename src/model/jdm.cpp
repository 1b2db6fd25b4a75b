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

struct ClassKey {
  u64 degree;
  u64 out_degree;
  std::string_view color;

  friend auto operator<=>(const ClassKey&, const ClassKey&) = default;
};
using EntryMap = std::map<std::pair<ClassKey, ClassKey>, const JdmEntry*>;

std::string degree_in_words(u64 degree, u64 out_degree, bool is_directed) {
  return is_directed ? fmt::format("in-degree {} and out-degree {}", degree - out_degree, out_degree)
                     : fmt::format("degree {}", degree);
}

std::string describe(const ClassKey& key, bool is_directed) {
  return degree_in_words(key.degree, key.out_degree, is_directed) +
         (key.color.empty() ? "" : fmt::format(" of colour '{}'", key.color));
}

std::string place(const JdmEntry& entry) { return entry.where.empty() ? "" : entry.where + ": "; }

std::string counted(u64 count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

/// The nonzero entries, once each, keyed by their classes: in ascending order, unless they are directed.
EntryMap merge_entries(const std::vector<JdmEntry>& entries, bool is_directed) {
  EntryMap merged;
  u64 edges = 0;
  for (const JdmEntry& entry : entries) {
    const ClassKey k{entry.k, is_directed ? std::min(entry.out_k, entry.k) : 0, entry.color_k};
    const ClassKey l{entry.l, is_directed ? std::min(entry.out_l, entry.l) : 0, entry.color_l};
    const auto [known, is_new] = merged.emplace(is_directed || k < l ? std::pair(k, l) : std::pair(l, k), &entry);
    if (const u64 earlier = known->second->count; earlier != entry.count) {
      fail("{}the edges between {} and {} are given as {} and as {}{}", place(entry), describe(k, is_directed),
           describe(l, is_directed), earlier, entry.count, is_directed ? "" : ", but a JDM is symmetric");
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

struct Ends {
  u64 tails = 0;
  u64 heads = 0;
};

/// The number of vertices that a class's edge ends ask for.
u64 size_of_class(const ClassKey& key, Ends ends, bool is_directed) {
  const u64 stubs = ends.tails + ends.heads;
  if (stubs % key.degree != 0) {
    fail("the JDM is not graphical: {} has {}, not a multiple of {}", describe(key, is_directed),
         counted(stubs, "edge end", "edge ends"), key.degree);
  }
  const u64 size = stubs / key.degree;
  if (is_directed && ends.tails != size * key.out_degree) {
    fail("the JDM is not graphical: {} has {} and {}, which fit no number of vertices", describe(key, true),
         counted(ends.heads, "arc in", "arcs in"), counted(ends.tails, "arc out", "arcs out"));
  }
  return size;
}

}  // namespace

Jdm::Jdm(const Graph& graph) : Jdm(Partition(graph).jdm_of(graph)) {}

Jdm::Jdm(const std::vector<JdmEntry>& entries, bool is_directed) : is_directed_(is_directed) {
  const EntryMap merged = merge_entries(entries, is_directed);
  std::map<ClassKey, Ends> stubs;
  std::set<std::string_view> colors;
  for (const auto& [keys, entry] : merged) {
    stubs[keys.first].tails += entry->count;
    stubs[keys.second].heads += entry->count;
    colors.insert({keys.first.color, keys.second.color});
  }
  if (stubs.size() > kMaxClasses) fail("{} classes are past the limit of {}", stubs.size(), kMaxClasses);
  if (colors.size() > 1 || !colors.contains("")) color_names_.assign(colors.begin(), colors.end());

  std::map<ClassKey, u32> index_of;
  for (const auto& [key, ends] : stubs) {
    index_of[key] = static_cast<u32>(classes_.size());
    const auto color = std::ranges::lower_bound(color_names_, key.color) - color_names_.begin();
    classes_.push_back({static_cast<u32>(key.degree), static_cast<u32>(color),
                        static_cast<u32>(size_of_class(key, ends, is_directed)),
                        static_cast<u32>(key.out_degree)});
  }
  if (vertex_count() > kMaxVertices) fail("{} vertices are past the limit of {}", vertex_count(), kMaxVertices);

  for (const auto& [keys, entry] : merged) {
    const Block block{index_of[keys.first], index_of[keys.second], static_cast<u32>(entry->count)};
    if (block.edges > pairs(block)) {
      const u32 size = classes_[block.a].size;
      fail("{}the JDM is not graphical: between {} and {}, {} vertices allow {}, and {} asked", place(*entry),
           describe(keys.first, is_directed), describe(keys.second, is_directed),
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
    const VertexClass& a = classes_[block.a];
    const VertexClass& b = classes_[block.b];
    entries.push_back(
        {a.degree, b.degree, block.edges, color(block.a), color(block.b), {}, a.out_degree, b.out_degree});
  }
  return entries;
}

std::string Jdm::describe_class(u32 index) const {
  const VertexClass& own = classes_.at(index);
  return degree_in_words(own.degree, own.out_degree, is_directed_) +
         (color_names_.empty() ? "" : ", colour " + color_names_[own.color]);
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
