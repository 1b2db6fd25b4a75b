// What the graph readers share: limits, labels, and the account of what they leave out.
#pragma once

#include <array>
#include <deque>
#include <set>
#include <unordered_map>

#include "io/text/text_source.hpp"
#include "model/records.hpp"

namespace jdmix {

/// Numbers texts in the order in which they first appear.
class NameTable {
 public:
  u32 index_of(std::string_view name, const TextSource& source);

  [[nodiscard]] usize size() const { return names_.size(); }
  [[nodiscard]] const std::string& operator[](usize index) const { return names_[index]; }
  [[nodiscard]] std::vector<std::string> names() const { return {names_.begin(), names_.end()}; }

 private:
  std::deque<std::string> names_;
  std::unordered_map<std::string_view, u32> indices_;
  u64 bytes_since_check_ = 0;
};

void require_room_for_records(u64 count, usize record_bytes, const TextSource& source);

/// Appends, but first asks whether the limit and the memory allow the list to grow.
template <class T>
void append_record(std::vector<T>& records, const T& record, const TextSource& source) {
  if (records.size() == records.capacity() || records.size() == source.limits().edge_records) {
    require_room_for_records(records.size(), sizeof(T), source);
  }
  records.push_back(record);
}

class GraphBuilder {
 public:
  GraphBuilder(const TextSource& source, const ReadOptions& options, Directions declared)
      : directions(declared), source_(source), kind_(options.kind) {}

  void add_edge(u32 u, u32 v) { append_record(edges, Edge{u, v}, source_); }
  /// For a format in which some edges can be arcs and others not.
  void add_edge(u32 u, u32 v, bool is_arc);
  /// Takes `value` as the side of a vertex if `attribute` is NetworkX's "bipartite" or igraph's "type".
  void offer_side(u32 vertex, std::string_view attribute, std::string_view value);
  void set_left_vertices(u32 left, u64 vertex_count);
  void ignore(const std::string& what) { ignored_.insert(what); }

  /// A number of vertices or edges that a header declares, checked before anything is allocated for it.
  [[nodiscard]] u32 declared_vertices(std::string_view text) const;
  [[nodiscard]] u64 declared_edges(std::string_view text) const;
  /// The index of a vertex that the file numbers from 1 to `count`.
  [[nodiscard]] u32 vertex_from_one(std::string_view text, u32 count) const;

  /// `labels` is empty if the indices are the labels.
  Input finish(u64 vertex_count, std::vector<std::string> labels);
  /// Takes the `names` as labels if each vertex has one of its own, and else the `ids`.
  Input finish_with_names(std::vector<std::string> ids, std::vector<std::string> names);
  /// For an incidence matrix, whose rows are the first vertices. Either list of names may be empty. Names that the
  /// sides share are told apart by "row" and "column".
  Input finish_two_sides(u32 rows, u32 columns, std::vector<std::string> row_names,
                         std::vector<std::string> column_names);

  std::vector<Edge> edges;
  Directions directions;

 private:
  const TextSource& source_;
  std::optional<GraphKind> kind_;
  std::vector<Edge> two_way_edges_;
  /// By attribute and then by vertex: 0 if it is not given, and else 1 + the side.
  std::array<std::vector<u8>, 2> sides_;
  std::set<std::string> ignored_;
};

/// "1" to `count`.
std::vector<std::string> labels_from_one(u32 count);

inline constexpr const char* kWeights = "edge weights";
inline constexpr const char* kAttributes = "edge weights or other attributes";

}  // namespace jdmix
