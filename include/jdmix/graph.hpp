#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace jdmix {

using Vertex = std::uint32_t;

struct Edge {
  Vertex u = 0;
  Vertex v = 0;

  friend auto operator<=>(const Edge&, const Edge&) = default;
};

enum class GraphKind : std::uint8_t { kUndirected, kDirected, kBipartite };

[[nodiscard]] std::string_view name(GraphKind kind);
/// Throws `InputError` with the valid choices.
[[nodiscard]] GraphKind parse_kind(std::string_view text);

/// The names and colours of the vertices 0, 1, ... of a graph.
struct VertexTable {
  std::vector<std::string> labels;       ///< Empty when each vertex is named by its index.
  std::vector<std::uint32_t> colors;     ///< Indices into `color_names`; empty without colours.
  std::vector<std::string> color_names;  ///< Sorted.
  std::uint32_t left_vertices = 0;       ///< In a bipartite graph, the vertices below this are the left side.

  [[nodiscard]] std::string label(Vertex vertex) const {
    return labels.empty() ? std::to_string(vertex) : labels[vertex];
  }
};

/// A simple graph. Its edges are sorted, so equal graphs have equal edges. Each is (tail, head) if the graph is
/// directed, and else has u < v, which in a bipartite graph is (left, right).
class Graph {
 public:
  Graph() = default;

  /// Drops loops and repeated edges, and counts them. Takes O(n + m) time. The sides of a bipartite graph without
  /// colours become the colours "left" and "right".
  Graph(std::uint64_t vertex_count, std::vector<Edge> edges, VertexTable vertices = {},
        GraphKind kind = GraphKind::kUndirected);

  /// Gives vertex v the colour `colors[v]`. Classes are then pairs of degree and colour. In a bipartite graph
  /// each colour is split by side, as in "left red".
  void set_colors(const std::vector<std::string>& colors);
  /// Sides alone do not count.
  [[nodiscard]] bool has_colors() const;

  [[nodiscard]] GraphKind kind() const { return kind_; }
  [[nodiscard]] bool is_directed() const { return kind_ == GraphKind::kDirected; }
  [[nodiscard]] std::uint32_t vertex_count() const { return vertex_count_; }
  [[nodiscard]] const std::vector<Edge>& edges() const { return edges_; }
  [[nodiscard]] const VertexTable& vertices() const { return vertices_; }
  /// In a directed graph, the sums of the in-degrees and the out-degrees.
  [[nodiscard]] std::vector<std::uint32_t> degrees() const;
  /// How often each vertex is the end u of an edge.
  [[nodiscard]] std::vector<std::uint32_t> out_degrees() const;
  [[nodiscard]] std::uint64_t dropped_loops() const { return dropped_loops_; }
  [[nodiscard]] std::uint64_t dropped_repeats() const { return dropped_repeats_; }

 private:
  void assign_colors(const std::vector<std::string>& colors);

  GraphKind kind_ = GraphKind::kUndirected;
  std::uint32_t vertex_count_ = 0;
  std::vector<Edge> edges_;
  VertexTable vertices_;
  std::uint64_t dropped_loops_ = 0;
  std::uint64_t dropped_repeats_ = 0;
};

}  // namespace jdmix
