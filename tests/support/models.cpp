#include "support/models.hpp"

#include <algorithm>
#include <functional>
#include <set>
#include <tuple>
#include <utility>

namespace jdmix::test {
namespace {

/// The edges between each two classes, from the definition.
auto block_sizes(const Graph& like, const Edges& edges) {
  const std::vector<u32> degrees = like.degrees();
  const std::vector<u32> out = like.out_degrees();
  const std::vector<u32>& colors = like.vertices().colors;
  const auto class_of = [&](Vertex vertex) {
    return std::tuple(degrees[vertex], like.is_directed() ? out[vertex] : 0, colors.empty() ? 0 : colors[vertex]);
  };
  std::multiset<std::pair<decltype(class_of(0)), decltype(class_of(0))>> sizes;
  for (const auto [u, v] : edges) {
    const bool is_turned = !like.is_directed() && class_of(v) < class_of(u);
    sizes.emplace(class_of(is_turned ? v : u), class_of(is_turned ? u : v));
  }
  return sizes;
}

}  // namespace

std::string describe(Null null) {
  return std::string(null.connected ? "connected_" : "")
      .append(name(null.kind))
      .append("_")
      .append(name(null.model));
}

Options options_for(Null null, u64 seed) {
  Options options = options_for(Space::kAll, Method::kSweep, seed);
  options.model = null.model;
  options.connected = null.connected;
  return options;
}

Graph graph_of_kind(GraphKind kind, u32 vertices, const Edges& edges) {
  return {vertices, edges, {{}, {}, {}, vertices / 2}, kind};
}

Graph random_graph(GraphKind kind, u32 vertices, double density, std::mt19937_64& random) {
  Edges edges;
  for (Vertex u = 0; u < vertices; ++u) {
    for (Vertex v = 0; v < vertices; ++v) {
      const bool is_pair = kind == GraphKind::kDirected     ? u != v
                           : kind == GraphKind::kUndirected ? u < v
                                                            : u < vertices / 2 && v >= vertices / 2;
      if (is_pair && static_cast<double>(random() % 1000) < 1000 * density) edges.push_back({u, v});
    }
  }
  return graph_of_kind(kind, vertices, edges);
}

Edges canonical(GraphKind kind, Edges edges) {
  if (kind == GraphKind::kUndirected) return sorted(edges);
  std::ranges::sort(edges);
  return edges;
}

bool is_connected(u32 vertices, const Edges& edges) {
  std::set<Vertex> reached{0};
  for (usize before = 0; std::exchange(before, reached.size()) != reached.size();) {
    for (const auto [u, v] : edges) {
      if (reached.contains(u) || reached.contains(v)) reached.insert({u, v});
    }
  }
  return reached.size() == vertices;
}

std::vector<Edges> all_realizations(const Graph& like, Null null) {
  const u32 vertices = like.vertex_count();
  const bool is_undirected = like.kind() == GraphKind::kUndirected;
  std::vector<u32> in = like.degrees();
  std::vector<u32> tails = like.out_degrees();
  if (!is_undirected) std::ranges::transform(in, tails, in.begin(), std::minus());
  std::vector<u32>& out = is_undirected ? in : tails;

  std::vector<Edges> found;
  Edges edges;
  const std::function<void(Vertex, Vertex)> extend = [&](Vertex u, Vertex first) {
    if (u == vertices) {
      if ((null.model == Model::kDegrees || block_sizes(like, edges) == block_sizes(like, like.edges())) &&
          (!null.connected || is_connected(vertices, edges)))
        found.push_back(edges);
      return;
    }
    if (out[u] == 0) return extend(u + 1, 0);
    for (Vertex v = first; v < vertices; ++v) {
      if (v == u || in[v] == 0) continue;
      --out[u];
      --in[v];
      edges.push_back({u, v});
      extend(u, v + 1);
      edges.pop_back();
      ++in[v];
      ++out[u];
    }
  };
  extend(0, 0);
  return found;
}

double p_of_uniform(const Sampler& sampler, const std::vector<Edges>& states) {
  std::map<Edges, usize> index_of;
  for (const Edges& state : states) index_of.emplace(state, index_of.size());
  std::vector<double> counts(states.size());
  for (const Edges& sample : sampler.sample({0, std::max<u64>(3000, 12 * states.size()) / kSlowdown})) {
    const auto known = index_of.find(canonical(sampler.plan().kind, sample));
    if (known == index_of.end()) return 0;
    ++counts[known->second];
  }
  return chi_square_p(counts, std::vector(counts.size(), 1 / static_cast<double>(counts.size())));
}

}  // namespace jdmix::test
