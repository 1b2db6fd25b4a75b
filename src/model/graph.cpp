#include "jdmix/graph.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "jdmix/limits.hpp"
#include "support/choices.hpp"
#include "support/counting_sort.hpp"
#include "support/fail.hpp"
#include "support/machine.hpp"

namespace jdmix {

namespace {

constexpr std::array<std::string_view, 3> kKindNames{"undirected", "directed", "bipartite"};

}  // namespace

std::string_view name(GraphKind kind) { return kKindNames.at(static_cast<usize>(kind)); }

GraphKind parse_kind(std::string_view text) { return parse_choice<GraphKind>("kind of graph", kKindNames, text); }

Graph::Graph(u64 vertex_count, std::vector<Edge> edges, VertexTable vertices, GraphKind kind)
    : kind_(kind),
      vertex_count_(static_cast<u32>(vertex_count)),
      edges_(std::move(edges)),
      vertices_(std::move(vertices)) {
  if (vertex_count > kMaxVertices) fail("{} vertices are past the limit of {}", vertex_count, kMaxVertices);
  if (edges_.size() > 2 * kMaxEdges) fail("{} edges are past the limit of {}", edges_.size(), kMaxEdges);
  for (const usize given : {vertices_.labels.size(), vertices_.colors.size()}) {
    if (given != 0 && given != vertex_count)
      fail("{} labels or colours are given for {} vertices", given, vertex_count);
  }
  const bool has_sides = kind == GraphKind::kBipartite;
  const u32 left = vertices_.left_vertices = has_sides ? std::min(vertices_.left_vertices, vertex_count_) : 0;
  for (Edge& edge : edges_) {
    const Edge ascending{std::min(edge.u, edge.v), std::max(edge.u, edge.v)};
    if (ascending.v >= vertex_count)
      fail("an edge has the end {}, but there are only {} vertices", ascending.v, vertex_count);
    if (has_sides && (ascending.u >= left || ascending.v < left)) {
      fail("the graph is not bipartite: the edge between {} and {} lies within one side", vertices_.label(edge.u),
           vertices_.label(edge.v));
    }
    if (!is_directed()) edge = ascending;
  }
  if (has_sides && vertices_.colors.empty()) set_colors(std::vector<std::string>(vertex_count));
  dropped_loops_ = std::erase_if(edges_, [](const Edge& edge) { return edge.u == edge.v; });
  if (!std::ranges::is_sorted(edges_)) {
    require_memory(sizeof(Edge) * edges_.size() + sizeof(u32) * vertex_count, "sorting the edges");
    counting_sort(edges_, vertex_count, [](const Edge& edge) { return edge.v; });
    counting_sort(edges_, vertex_count, [](const Edge& edge) { return edge.u; });
  }
  const auto repeats = std::ranges::unique(edges_);
  dropped_repeats_ = repeats.size();
  edges_.erase(repeats.begin(), repeats.end());
  if (edges_.size() > kMaxEdges) fail("{} edges are past the limit of {}", edges_.size(), kMaxEdges);
}

void Graph::set_colors(const std::vector<std::string>& colors) {
  if (colors.size() != vertex_count_) fail("{} colours are given for {} vertices", colors.size(), vertex_count_);
  if (kind_ != GraphKind::kBipartite) return assign_colors(colors);
  std::vector<std::string> by_side(vertex_count_);
  for (Vertex vertex = 0; vertex < vertex_count_; ++vertex) {
    by_side[vertex] = vertex < vertices_.left_vertices ? "left" : "right";
    if (!colors[vertex].empty()) by_side[vertex] += " " + colors[vertex];
  }
  assign_colors(by_side);
}

bool Graph::has_colors() const {
  return std::ranges::any_of(vertices_.color_names, [&](const std::string& color) {
    return kind_ != GraphKind::kBipartite || (color != "left" && color != "right");
  });
}

void Graph::assign_colors(const std::vector<std::string>& colors) {
  std::map<std::string_view, u32> index_of;
  for (const std::string& color : colors) index_of.emplace(color, 0);
  vertices_.color_names.clear();
  for (auto& [color, index] : index_of) {
    index = static_cast<u32>(vertices_.color_names.size());
    vertices_.color_names.emplace_back(color);
  }
  vertices_.colors.clear();
  for (const std::string& color : colors) vertices_.colors.push_back(index_of[color]);
}

std::vector<u32> Graph::degrees() const {
  std::vector<u32> degrees(vertex_count_);
  for (const Edge& edge : edges_) {
    ++degrees[edge.u];
    ++degrees[edge.v];
  }
  return degrees;
}

std::vector<u32> Graph::out_degrees() const {
  std::vector<u32> degrees(vertex_count_);
  for (const Edge& edge : edges_) ++degrees[edge.u];
  return degrees;
}

}  // namespace jdmix
