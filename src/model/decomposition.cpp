#include "jdmix/decomposition.hpp"

#include <algorithm>
#include <span>

#include "model/partition.hpp"
#include "support/fail.hpp"

namespace jdmix {
namespace {

u32 stubs_toward(const Jdm& jdm, u32 i, u32 j) {
  const std::pair wanted(std::min(i, j), std::max(i, j));
  const auto classes_of = [](const Block& block) { return std::pair(block.a, block.b); };
  const auto found = std::ranges::lower_bound(jdm.blocks(), wanted, {}, classes_of);
  return found != jdm.blocks().end() && classes_of(*found) == wanted ? found->stubs() : 0;
}

template <class T, class Projection = std::identity>
u32 place_in(const std::vector<T>& sorted, const T& value, Projection key = {}) {
  return static_cast<u32>(std::ranges::lower_bound(sorted, key(value), {}, key) - sorted.begin());
}

AuxiliaryGraph auxiliary_graph(const Jdm& jdm, u32 index, std::span<const Vertex> members,
                               const std::vector<std::vector<SpectrumEntry>>& spectra) {
  AuxiliaryGraph auxiliary{{members.begin(), members.end()}, {}, {}};
  const auto size = static_cast<u32>(members.size());
  std::vector<Edge> edges;
  for (u32 row = 0; row < size; ++row) {
    for (const SpectrumEntry& entry : spectra[members[row]]) {
      if (entry.neighbors <= stubs_toward(jdm, index, entry.toward) / size) continue;
      edges.push_back({row, entry.toward});
      auxiliary.columns.push_back(entry.toward);
    }
  }
  std::ranges::sort(auxiliary.columns);
  auxiliary.columns.erase(std::ranges::unique(auxiliary.columns).begin(), auxiliary.columns.end());
  for (Edge& edge : edges) edge.v = size + place_in(auxiliary.columns, edge.v);
  auxiliary.graph = Graph(size + auxiliary.columns.size(), std::move(edges));
  return auxiliary;
}

FactorGraph factor_graph(const Partition& partition, const Block& block, std::span<const Edge> edges) {
  FactorGraph factor{block, {}, 0, {}};
  const auto rank = [&](Vertex vertex) { return std::pair(partition.class_of[vertex], vertex); };
  for (const Edge& edge : edges) factor.vertices.insert(factor.vertices.end(), {edge.u, edge.v});
  std::ranges::sort(factor.vertices, {}, rank);
  factor.vertices.erase(std::ranges::unique(factor.vertices).begin(), factor.vertices.end());
  factor.first_side = static_cast<u32>(std::ranges::count_if(
      factor.vertices, [&](Vertex vertex) { return partition.class_of[vertex] != block.b; }));
  std::vector<Edge> local;
  for (const Edge& edge : edges)
    local.push_back({place_in(factor.vertices, edge.u, rank), place_in(factor.vertices, edge.v, rank)});
  factor.graph = Graph(factor.vertices.size(), std::move(local));
  return factor;
}

}  // namespace

std::vector<std::vector<SpectrumEntry>> degree_spectra(const Graph& graph) {
  if (graph.is_directed()) fail("degree spectra are those of an undirected graph");
  const Partition partition(graph);
  std::vector<std::vector<SpectrumEntry>> spectra(graph.vertex_count());
  const auto add = [&](Vertex vertex, u32 toward) {
    auto& spectrum = spectra[vertex];
    if (spectrum.empty() || spectrum.back().toward != toward) spectrum.push_back({toward, 0});
    ++spectrum.back().neighbors;
  };
  // In the order of the blocks, each vertex meets the other classes in ascending order.
  for (const Edge& edge : partition.sorted_by_block(graph.edges())) {
    add(edge.u, partition.class_of[edge.v]);
    add(edge.v, partition.class_of[edge.u]);
  }
  return spectra;
}

double theta(const Jdm& jdm, u32 i, u32 j) {
  require_undirected(jdm);
  if (std::max(i, j) >= jdm.classes().size())
    fail("there is no class {} among {}", std::max(i, j), jdm.classes().size());
  return 1.0 * stubs_toward(jdm, i, j) / jdm.classes()[i].size;
}

Decomposition decompose(const Graph& graph) {
  if (!is_balanced(graph)) fail("only a balanced graph has this decomposition");
  const Jdm jdm(graph);
  const Partition partition(graph);
  const auto spectra = degree_spectra(graph);
  Decomposition parts;
  for (u32 index = 0; index < jdm.classes().size(); ++index) {
    const auto members =
        std::span(partition.vertex_of).subspan(partition.first_rank[index], jdm.classes()[index].size);
    parts.auxiliary.push_back(auxiliary_graph(jdm, index, members, spectra));
  }
  const std::vector<Edge> edges = partition.sorted_by_block(graph.edges());
  for (usize next = 0; const Block& block : jdm.blocks()) {
    parts.factors.push_back(factor_graph(partition, block, std::span(edges).subspan(next, block.edges)));
    next += block.edges;
  }
  return parts;
}

Graph labelled_union(u32 vertex_count, const std::vector<FactorGraph>& factors) {
  std::vector<Edge> edges;
  for (const FactorGraph& factor : factors) {
    if (factor.vertices.size() != factor.graph.vertex_count())
      fail("a factor graph needs one name for each of its vertices");
    for (const Edge& edge : factor.graph.edges())
      edges.push_back({factor.vertices[edge.u], factor.vertices[edge.v]});
  }
  return {vertex_count, std::move(edges)};
}

}  // namespace jdmix
