#include "jdmix/graph.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "jdmix/limits.hpp"
#include "support/counting_sort.hpp"
#include "support/fail.hpp"
#include "support/machine.hpp"

namespace jdmix {

Graph::Graph(u64 vertex_count, std::vector<Edge> edges, VertexTable vertices)
    : vertex_count_(static_cast<u32>(vertex_count)), edges_(std::move(edges)), vertices_(std::move(vertices)) {
  if (vertex_count > kMaxVertices) fail("{} vertices are past the limit of {}", vertex_count, kMaxVertices);
  if (edges_.size() > 2 * kMaxEdges) fail("{} edges are past the limit of {}", edges_.size(), kMaxEdges);
  for (const usize given : {vertices_.labels.size(), vertices_.colors.size()}) {
    if (given != 0 && given != vertex_count)
      fail("{} labels or colours are given for {} vertices", given, vertex_count);
  }
  for (Edge& edge : edges_) {
    edge = {std::min(edge.u, edge.v), std::max(edge.u, edge.v)};
    if (edge.v >= vertex_count)
      fail("an edge has the end {}, but there are only {} vertices", edge.v, vertex_count);
  }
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

}  // namespace jdmix
