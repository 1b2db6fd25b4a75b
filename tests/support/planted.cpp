#include "support/planted.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace jdmix::test {
namespace {

using Vertices = std::vector<Vertex>;

/// A graph in the making. Each vertex has a role, which can serve as its colour.
class Draft {
 public:
  explicit Draft(u64 seed = 0) : random_(seed) {}

  u32 between(u32 least, u32 most) { return least + static_cast<u32>(random_() % (most - least + 1)); }
  /// As often small as large.
  u32 of_any_scale(u32 least, u32 most) {
    return static_cast<u32>(least * std::pow(1.0 * most / least, between(0, 1000) / 1000.0));
  }
  bool coin() { return between(0, 1) == 1; }

  Vertices add(u32 count, const std::string& role) {
    Vertices added;
    for (; added.size() < count; roles_.push_back(role)) added.push_back(static_cast<Vertex>(roles_.size()));
    return added;
  }
  Vertex add_one(const std::string& role) { return add(1, role)[0]; }

  void join(Vertex u, Vertex v) {
    if (u != v) edges_.insert({std::min(u, v), std::max(u, v)});
  }
  void join_all(const Vertices& some, const Vertices& others) {
    for (const Vertex u : some) {
      for (const Vertex v : others) join(u, v);
    }
  }
  bool cut(Vertex u, Vertex v) { return edges_.erase({std::min(u, v), std::max(u, v)}) > 0; }
  void add_leaves(Vertex vertex, u32 count) { join_all({vertex}, add(count, "leaf")); }

  /// Cuts a few edges between the rows and the first columns. The rows get rare vertices in their place, and a
  /// row that lacks column k gets rare vertex k, so the start is as far from the mean as can be.
  void plant_rare_rows(const Vertices& rows, const Vertices& columns) {
    const bool keeps_columns_alike = coin();
    const u32 holes_in_a_row = between(1, 4) == 1 ? 2 : 1;
    const u32 kinds = std::min(between(2, 5), static_cast<u32>(columns.size()));
    for (u32 kind = 0, holes = 0; kind < kinds; ++kind) {
      const u32 count = coin() ? 1 : between(1, 8);
      const Vertices rare = add(coin() ? 1 : count, "rare" + std::to_string(kind));
      for (const Vertex vertex : rare) add_leaves(vertex, kind + 1);
      for (u32 hole = 0; hole < count; ++hole) {
        const Vertex row = rows[rows.size() - 1 - holes++ / holes_in_a_row % rows.size()];
        if (!cut(row, columns[kind])) continue;
        join(row, rare[hole % rare.size()]);
        if (keeps_columns_alike) add_leaves(columns[kind], 1);
      }
      if (!keeps_columns_alike && coin()) add_leaves(columns[kind], 3 * kind);
    }
  }

  void add_fast_part(u32 vertices) {
    const Vertices part = add(vertices, "fast");
    for (u32 left = 3 * vertices; left > 0; --left)
      join(part[between(0, vertices - 1)], part[between(0, vertices - 1)]);
  }

  std::mt19937_64& random() { return random_; }

  [[nodiscard]] Graph graph(bool has_colors = false) const {
    Graph graph(roles_.size(), {edges_.begin(), edges_.end()});
    if (has_colors) graph.set_colors(roles_);
    return graph;
  }

 private:
  std::mt19937_64 random_;
  std::vector<std::string> roles_;
  std::set<Edge> edges_;
};

/// Each hub has private neighbours of a degree of its own, which are joined in pairs.
void draft_twins(Draft& draft) {
  const Vertices hubs = draft.add(draft.between(2, 4), "hub");
  const u32 common_degree = draft.between(0, 1);
  for (const Vertex common : draft.add(draft.of_any_scale(10, 2000), "common")) {
    draft.join_all({common}, hubs);
    draft.add_leaves(common, common_degree);
  }
  draft.add_leaves(draft.add_one("common"), static_cast<u32>(hubs.size()) + common_degree);
  const u32 pairs = draft.of_any_scale(1, 12);
  for (u32 index = 0; index < hubs.size(); ++index) {
    for (u32 pair = 0; pair < pairs; ++pair) {
      const Vertices ends = draft.add(2, "private" + std::to_string(index));
      draft.join(ends[0], ends[1]);
      draft.join_all({hubs[index]}, ends);
      for (const Vertex end : ends) draft.add_leaves(end, 4 + index);
    }
  }
}

void draft_universal_hubs(Draft& draft) {
  const Vertices hubs = draft.add(draft.of_any_scale(2, 24), "hub");
  const Vertices rows = draft.add(draft.of_any_scale(6, 600), "row");
  draft.join_all(rows, hubs);
  draft.plant_rare_rows(rows, hubs);
}

/// Tiers of vertices, each of which has all the neighbours of the tier below.
void draft_nested(Draft& draft) {
  std::vector<Vertices> tiers(draft.between(3, 7));
  for (usize tier = 0; tier < tiers.size(); ++tier)
    tiers[tier] = draft.add(draft.of_any_scale(2, 20), std::to_string(tier));
  for (usize tier = 0; tier < tiers.size(); ++tier) {
    for (usize other = tiers.size() - 1 - tier; other < tiers.size(); ++other)
      draft.join_all(tiers[tier], tiers[other]);
  }
  for (u32 left = draft.between(1, 3); left > 0; --left)
    draft.plant_rare_rows(tiers[draft.between(0, static_cast<u32>(tiers.size()) - 1)], tiers.back());
}

void draft_cliques(Draft& draft) {
  const u32 size = draft.of_any_scale(4, 60);
  const Vertices hubs = draft.add(draft.between(0, 3), "hub");
  for (u32 left = draft.coin() ? 1 : draft.between(2, 4); left > 0; --left) {
    const Vertices clique = draft.add(size, "clique");
    draft.join_all(clique, clique);
    draft.join_all(clique, hubs);
    draft.plant_rare_rows(clique, hubs.size() > 1 ? hubs : clique);
  }
}

/// What is missing is a union of small cliques, or of small complete bipartite graphs.
void draft_nearly_complete(Draft& draft) {
  const u32 group = draft.between(2, 4);
  const Vertices rows = draft.add(group * draft.of_any_scale(2, 20), "row");
  const Vertices columns = draft.coin() ? rows : draft.add(static_cast<u32>(rows.size()), "column");
  for (usize row = 0; row < rows.size(); ++row) {
    for (usize column = 0; column < rows.size(); ++column) {
      if (row / group != column / group) draft.join(rows[row], columns[column]);
    }
  }
  if (draft.coin()) draft.plant_rare_rows(rows, columns);
}

/// The members of each class start as twins in a few vertices of the next, so each waits for the next to move.
void draft_cascade(Draft& draft) {
  Vertices twins = draft.add(2, "level0");
  u32 inherited = 0;
  for (u32 level = 1, levels = draft.between(2, 3), degree = draft.between(2, 4); level <= levels; ++level) {
    const std::string role = "level" + std::to_string(level);
    const Vertices next = draft.add(degree, role);
    draft.join_all(twins, next);
    inherited = static_cast<u32>(twins.size());
    twins = next;
    degree *= draft.between(2, 3);
    // Their class is diluted by vertices of the same degree.
    for (const Vertex other : draft.add(draft.of_any_scale(2, 40), role))
      draft.add_leaves(other, inherited + (level < levels ? degree : 0));
  }
}

/// Classes of two or three in a ring, which are coupled as strongly as classes can be.
void draft_small_classes(Draft& draft) {
  const u32 size = draft.between(2, 3);
  std::vector<Vertices> ring(draft.between(3, 12));
  for (usize at = 0; at < ring.size(); ++at) ring[at] = draft.add(size, std::to_string(at));
  for (usize at = 0; at < ring.size(); ++at) {
    const Vertices& next = ring[(at + 1) % ring.size()];
    for (u32 member = 0; member < size; ++member) draft.join(ring[at][member], next[member]);
    for (const Vertex member : ring[at]) draft.add_leaves(member, static_cast<u32>(at % 3));
  }
}

/// Nearly every block is dense, and coupled to others.
void draft_small_and_dense(Draft& draft) {
  const Vertices all = draft.add(draft.between(8, 30), "");
  const u32 percent = draft.between(50, 95);
  for (const Vertex u : all) {
    for (Vertex v = 0; v < u; ++v) {
      if (draft.between(1, 100) <= percent) draft.join(u, v);
    }
  }
}

/// A threshold graph with a few flaws, around a small part that is free.
void draft_threshold(Draft& draft) {
  Vertices all = draft.add(draft.between(0, 8), "");
  for (usize at = 0; at < all.size(); at += 2) draft.join(all[at], all[(at + 1) % all.size()]);
  for (u32 steps = draft.of_any_scale(3, 40), widest = draft.of_any_scale(1, 20); steps > 0; --steps) {
    const Vertices next = draft.add(draft.between(1, widest), "");
    all.insert(all.end(), next.begin(), next.end());
    if (steps % 2 == 1) draft.join_all(next, all);
  }
  const auto any = [&] { return all[draft.between(0, static_cast<u32>(all.size()) - 1)]; };
  for (u32 flaws = draft.between(1, 4); flaws > 0; --flaws) {
    const Edge pair{any(), any()};
    if (!draft.cut(pair.u, pair.v)) draft.join(pair.u, pair.v);
  }
}

void draft_nearly_full(Draft& draft) {
  const Vertices rows = draft.add(draft.of_any_scale(3, 40), "");
  const Vertices columns = draft.add(draft.of_any_scale(3, 100), "");
  draft.join_all(rows, columns);
  // The gaps start crowded into few rows and columns.
  const u32 width = draft.between(1, 3);
  for (u32 gap = draft.of_any_scale(2, 40); gap-- > 0;) {
    for (u32 place = 0; place < width; ++place)
      draft.cut(rows[gap % rows.size()], columns[(gap / width * width + place) % columns.size()]);
  }
}

/// Each edge becomes an arc each way, one upward, or one at random. A bipartite graph joins tails to heads.
Graph of_kind(GraphKind kind, const Graph& graph, Draft& draft) {
  const u32 size = graph.vertex_count();
  if (kind == GraphKind::kUndirected) return {size, graph.edges()};
  const u32 way = draft.between(0, 2);
  const u32 first_head = kind == GraphKind::kBipartite ? size : 0;
  Edges arcs;
  for (const auto [u, v] : graph.edges()) {
    const bool is_upward = way < 2 || draft.coin();
    if (is_upward) arcs.push_back({u, first_head + v});
    if (!is_upward || way == 0) arcs.push_back({v, first_head + u});
  }
  return {first_head + size, arcs, {{}, {}, {}, first_head}, kind};
}

std::set<Vertex> neighbors_of(const Edges& edges, Vertex vertex) {
  std::set<Vertex> found;
  for (const Edge& edge : edges) {
    if (edge.u == vertex || edge.v == vertex) found.insert(edge.u + edge.v - vertex);
  }
  return found;
}

}  // namespace

Planted planted_graph(u64 number) {
  const std::vector<std::pair<std::string, void (*)(Draft&)>> kinds{{"twins", draft_twins},
                                                                    {"universal hubs", draft_universal_hubs},
                                                                    {"nested", draft_nested},
                                                                    {"cliques", draft_cliques},
                                                                    {"nearly complete", draft_nearly_complete},
                                                                    {"cascade", draft_cascade},
                                                                    {"small classes", draft_small_classes},
                                                                    {"small and dense", draft_small_and_dense}};
  const auto& [kind, build] = kinds[number % kinds.size()];
  const bool has_colors = number % 3 == 1;
  const bool has_fast_part = number % 5 == 4;
  Draft draft(number);
  build(draft);
  if (has_fast_part) draft.add_fast_part(draft.of_any_scale(300, 3000));
  return {kind + (has_colors ? ", coloured" : "") + (has_fast_part ? ", beside a fast part" : ""),
          draft.graph(has_colors)};
}

Planted planted_graph(GraphKind kind, u64 number) {
  constexpr usize kMostEdges = 2500;
  constexpr u64 kSameKindAgain = 8000;
  for (u64 seed = number;; seed += kSameKindAgain) {
    Draft draft(seed);
    if (number % 4 == 0) draft_threshold(draft);
    if (number % 4 == 1) draft_nearly_full(draft);
    Planted planted = number % 4 < 2 ? Planted{number % 4 == 0 ? "threshold" : "nearly full", draft.graph()}
                                     : planted_graph(seed / 4 * 2 + seed % 2);
    planted.graph = of_kind(kind, planted.graph, draft);
    if (planted.graph.edges().size() <= kMostEdges) return planted;
  }
}

Planted barely_connected_graph(GraphKind kind, u64 number) {
  Draft draft(number);
  const u32 size = draft.of_any_scale(12, 200);
  const u32 shape = number % 3;
  std::vector<u32> depth{0};
  Edges edges;
  for (Vertex vertex = 1; vertex < size; ++vertex) {
    const u32 first = shape == 0 && vertex > 3 ? vertex - draft.between(1, 3) : 0;
    const Vertex parent = shape == 1 && draft.between(0, 3) > 0 ? draft.between(0, std::min(vertex - 1, 5U))
                                                                : draft.between(first, vertex - 1);
    depth.push_back(depth[parent] + 1);
    edges.push_back({parent, vertex});
  }
  for (u32 more = draft.coin() ? 0 : draft.of_any_scale(1, size); more > 0; --more) {
    const Edge edge{draft.between(0, size - 1), draft.between(0, size - 1)};
    if (depth[edge.u] % 2 != depth[edge.v] % 2) edges.push_back(edge);
  }
  // The vertices of even depth come first, and are the left side.
  std::vector<Vertex> place(size);
  u32 left = 0;
  u32 right = size;
  for (Vertex vertex = 0; vertex < size; ++vertex) place[vertex] = depth[vertex] % 2 == 0 ? left++ : --right;
  for (Edge& edge : edges) edge = {place[edge.u], place[edge.v]};
  return {std::array{"paths", "hubs", "tree"}.at(shape), {size, edges, {{}, {}, {}, left}, kind}};
}

KnownCase twin_hubs(u32 common, u32 private_each) {
  Draft draft;
  const Vertices hubs = draft.add(2, "hub");
  const Vertices pair = draft.add(2, "pair");
  draft.join(pair[0], pair[1]);
  draft.join_all({hubs[0]}, pair);
  for (const Vertex vertex : draft.add(common, "common")) {
    draft.join_all({vertex}, hubs);
    draft.add_leaves(vertex, 1);
  }
  // A stranger keeps the block of the common neighbours from being complete.
  draft.add_leaves(draft.add_one("common"), 3);
  for (u32 index = 0; index < 2; ++index) {
    for (const Vertex vertex : draft.add(private_each + 2 * index, "private")) {
      draft.join(vertex, hubs[index]);
      draft.add_leaves(vertex, 3 + index);
    }
  }
  // The hubs halve these stubs. The few that become common ones move the mean by less than 1 / pool.
  const double pool = 2.0 * private_each + 4;
  const auto shared = [=](const Edges& edges) {
    const std::set<Vertex> first = neighbors_of(edges, pair[0]);
    return static_cast<double>(
        std::ranges::count_if(neighbors_of(edges, pair[1]), [&](Vertex v) { return first.contains(v); }));
  };
  return {draft.graph(), shared, (pool / 2 - 1) / (pool - 1), 0.5};
}

KnownCase rare_rows(u32 rows, u32 hubs, u32 other_rare_rows, bool is_disguised) {
  Draft draft;
  const Vertices rare = draft.add(is_disguised ? 4 : 3, "rare");
  const Vertices columns = draft.add(hubs, "hub");
  const Vertices members = draft.add(rows, "row");
  draft.join_all(members, columns);
  for (u32 row = 0; row < 2 + other_rare_rows; ++row) {
    draft.cut(members[row], columns[is_disguised && row == 2 ? 3 : std::min(row, 2U)]);
    draft.join(members[row], rare[is_disguised && row >= 2 ? 2 + row % 2 : std::min(row, 2U)]);
  }
  // Leaves give the rare vertices and the first two hubs degrees of their own, and keep the other hubs in one
  // class.
  for (u32 index = 0; index < 3; ++index) {
    draft.add_leaves(rare[index], hubs + 1 + index);
    draft.add_leaves(columns[index], index < 2 ? 2 + index : other_rare_rows);
  }
  if (is_disguised) {
    for (u32 index = 2; index < hubs; ++index) draft.add_leaves(columns[index], other_rare_rows + (index == 3));
    draft.add_leaves(rare[2], rows + other_rare_rows);
    draft.add_leaves(rare[3], rows + other_rare_rows + hubs + 3);
  }
  const auto difference = [=](const Edges& edges) {
    const std::set<Vertex> joined = neighbors_of(edges, *neighbors_of(edges, rare[0]).begin());
    return static_cast<double>(joined.count(columns[1])) - static_cast<double>(joined.count(columns[0]));
  };
  return {draft.graph(), difference, 0, std::sqrt(2.0 / (other_rare_rows + 2))};
}

KnownCase dual_homed(u32 hosts) {
  Draft draft;
  const Vertices members = draft.add(hosts, "host");
  const Vertices gateways = draft.add(2, "gateway");
  const Vertex leaf = draft.add_one("leaf");
  draft.join_all(members, gateways);
  draft.cut(members[0], gateways[1]);
  draft.join(members[0], leaf);
  const auto place = [=](const Edges& edges) { return (*neighbors_of(edges, leaf).begin() + 0.5) / hosts; };
  return {draft.graph(), place, 0.5, std::sqrt(1.0 / 12)};
}

KnownCase nearly_complete(u32 vertices) {
  Draft draft;
  const Vertices all = draft.add(vertices, "");
  draft.join_all(all, all);
  for (Vertex vertex = 0; vertex < vertices; vertex += 2) draft.cut(vertex, vertex + 1);
  const double matched = vertices / 2.0;
  const auto still_missing = [=](const Edges& edges) {
    return matched -
           static_cast<double>(std::ranges::count_if(edges, [](Edge edge) { return edge.u / 2 == edge.v / 2; }));
  };
  return {draft.graph(), still_missing, matched / (vertices - 1), std::sqrt(0.5)};
}

}  // namespace jdmix::test
