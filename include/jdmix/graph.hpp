#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace jdmix {

using Vertex = std::uint32_t;

struct Edge {
  Vertex u = 0;
  Vertex v = 0;

  friend auto operator<=>(const Edge&, const Edge&) = default;
};

/// The names and colours of the vertices 0, 1, ... of a graph.
struct VertexTable {
  std::vector<std::string> labels;       ///< Empty when each vertex is named by its index.
  std::vector<std::uint32_t> colors;     ///< Indices into `color_names`; empty without colours.
  std::vector<std::string> color_names;  ///< Sorted.

  [[nodiscard]] std::string label(Vertex vertex) const {
    return labels.empty() ? std::to_string(vertex) : labels[vertex];
  }
};

/// A simple undirected graph. Its edges are sorted, each with u < v, so equal graphs have equal edges.
class Graph {
 public:
  Graph() = default;

  /// Drops loops and repeated edges, and counts them. Takes O(n + m) time.
  Graph(std::uint64_t vertex_count, std::vector<Edge> edges, VertexTable vertices = {});

  /// Gives vertex v the colour `colors[v]`. Classes are then pairs of degree and colour.
  void set_colors(const std::vector<std::string>& colors);

  [[nodiscard]] std::uint32_t vertex_count() const { return vertex_count_; }
  [[nodiscard]] const std::vector<Edge>& edges() const { return edges_; }
  [[nodiscard]] const VertexTable& vertices() const { return vertices_; }
  [[nodiscard]] std::vector<std::uint32_t> degrees() const;
  [[nodiscard]] std::uint64_t dropped_loops() const { return dropped_loops_; }
  [[nodiscard]] std::uint64_t dropped_repeats() const { return dropped_repeats_; }

 private:
  std::uint32_t vertex_count_ = 0;
  std::vector<Edge> edges_;
  VertexTable vertices_;
  std::uint64_t dropped_loops_ = 0;
  std::uint64_t dropped_repeats_ = 0;
};

}  // namespace jdmix
