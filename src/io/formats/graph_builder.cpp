#include "io/formats/graph_builder.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "io/text/words.hpp"
#include "jdmix/limits.hpp"
#include "support/machine.hpp"

namespace jdmix {

u32 NameTable::index_of(std::string_view name, const TextSource& source) {
  if (const auto known = indices_.find(name); known != indices_.end()) return known->second;
  source.require_utf8(name);
  if (names_.size() == kMaxVertices)
    source.fail_here("there are more vertices than the limit of {}", kMaxVertices);
  constexpr u64 kBytesPerName = 128;
  constexpr u64 kBytesBetweenChecks = u64{64} << 20;
  if ((bytes_since_check_ += name.size() + kBytesPerName) > kBytesBetweenChecks) {
    require_memory(2 * std::exchange(bytes_since_check_, 0),
                   fmt::format("reading more than {} names", names_.size()));
  }
  const auto index = static_cast<u32>(names_.size());
  indices_.emplace(names_.emplace_back(name), index);
  return index;
}

void require_room_for_records(u64 count, usize record_bytes, const TextSource& source) {
  if (count >= source.limits().edge_records) {
    source.fail_here("there are more edge records than the limit of {}", source.limits().edge_records);
  }
  require_memory(2 * count * record_bytes, fmt::format("reading more than {} edges", count));
}

u32 GraphBuilder::declared_vertices(std::string_view text) const {
  const auto count = whole_number(text);
  if (!count) source_.fail_here("{} is not a number of vertices", excerpt(text));
  if (const u64 limit = std::min(source_.limits().declared_vertices, kMaxVertices); *count > limit) {
    source_.fail_here("{} vertices are past the limit of {}", excerpt(text), limit);
  }
  require_memory(*count * (sizeof(std::string) + 24), fmt::format("a graph of {} vertices", *count));
  return static_cast<u32>(*count);
}

u64 GraphBuilder::declared_edges(std::string_view text) const {
  const auto count = whole_number(text);
  if (!count) source_.fail_here("{} is not a number of edges", excerpt(text));
  if (*count > source_.limits().edge_records) {
    source_.fail_here("{} edges are past the limit of {}", excerpt(text), source_.limits().edge_records);
  }
  return *count;
}

u32 GraphBuilder::vertex_from_one(std::string_view text, u32 count) const {
  const auto number = whole_number(text);
  if (!number || *number == 0 || *number > count)
    source_.fail_here("{} is not a vertex between 1 and {}", excerpt(text), count);
  return static_cast<u32>(*number - 1);
}

void GraphBuilder::add_edge(u32 u, u32 v, bool is_arc) {
  append_record(is_arc ? edges : two_way_edges_, Edge{u, v}, source_);
}

void GraphBuilder::offer_side(u32 vertex, std::string_view attribute, std::string_view value) {
  if (attribute != "bipartite" && attribute != "type") return;
  const std::string word = lowercase(trim(value));
  if (!is_among(word, "0 1 0.0 1.0 false true")) return;
  std::vector<u8>& sides = sides_.at(attribute == "type" ? 1 : 0);
  sides.resize(std::max<usize>(sides.size(), vertex + 1));
  sides[vertex] = is_among(word, "1 1.0 true") ? 2 : 1;
}

void GraphBuilder::set_left_vertices(u32 left, u64 vertex_count) {
  sides_[0].assign(left, 1);
  sides_[0].resize(vertex_count, 2);
}

Input GraphBuilder::finish(u64 vertex_count, std::vector<std::string> labels) {
  if (edges.empty() && !two_way_edges_.empty()) {
    edges.swap(two_way_edges_);
    directions = Directions::kNone;
  }
  Records records{vertex_count, std::move(labels), std::move(edges), directions, std::move(two_way_edges_), {}};
  for (const std::vector<u8>& sides : sides_) {
    if (!records.is_right.empty() || sides.size() != vertex_count || std::ranges::count(sides, 0) > 0) continue;
    for (const u8 side : sides) records.is_right.push_back(side - 1);
    records.sides_are_a_guess = &sides == &sides_.back();
  }
  Input input = interpret(std::move(records), kind_).input;
  input.ignored.insert(input.ignored.end(), ignored_.begin(), ignored_.end());
  return input;
}

Input GraphBuilder::finish_with_names(std::vector<std::string> ids, std::vector<std::string> names) {
  const usize count = ids.size();
  const std::unordered_set<std::string_view> distinct(names.begin(), names.end());
  const bool are_usable = names.size() == count && distinct.size() == count && !distinct.contains("");
  if (!are_usable && distinct.size() > (distinct.contains("") ? 1 : 0)) {
    ignore("vertex names (some are missing or repeated, so the ids are the labels)");
  }
  return finish(count, are_usable ? std::move(names) : std::move(ids));
}

Input GraphBuilder::finish_two_sides(u32 rows, u32 columns, std::vector<std::string> row_names,
                                     std::vector<std::string> column_names) {
  const auto prefix = [](std::vector<std::string>& names, const char* side) {
    for (std::string& name : names) name.insert(0, side);
  };
  if (row_names.empty()) prefix(row_names = labels_from_one(rows), "row ");
  if (column_names.empty()) prefix(column_names = labels_from_one(columns), "column ");
  const std::unordered_set<std::string_view> of_rows(row_names.begin(), row_names.end());
  if (std::ranges::any_of(column_names, [&](const std::string& name) { return of_rows.contains(name); })) {
    prefix(row_names, "row ");
    prefix(column_names, "column ");
  }
  std::ranges::move(column_names, std::back_inserter(row_names));
  set_left_vertices(rows, row_names.size());
  directions = Directions::kNone;
  return finish(u64{rows} + columns, std::move(row_names));
}

std::vector<std::string> labels_from_one(u32 count) {
  std::vector<std::string> labels(count);
  for (u32 index = 0; index < count; ++index) labels[index] = std::to_string(index + 1);
  return labels;
}

}  // namespace jdmix
