#include "support/reference.hpp"

#include <algorithm>
#include <boost/math/distributions/chi_squared.hpp>
#include <functional>
#include <numeric>
#include <set>

#include "jdmix/files.hpp"
#include "sampling/planning.hpp"

namespace jdmix::test {
namespace {

using ClassKey = std::pair<u32, u32>;
using BlockCounts = std::map<std::pair<ClassKey, ClassKey>, int>;

std::vector<ClassKey> classes_of(const Graph& graph) {
  std::vector<ClassKey> keys;
  const auto& colors = graph.vertices().colors;
  for (const u32 degree : graph.degrees()) keys.emplace_back(degree, colors.empty() ? 0 : colors[keys.size()]);
  return keys;
}

BlockCounts blocks_of(const std::vector<ClassKey>& classes, const Edges& edges) {
  BlockCounts counts;
  for (const Edge& edge : edges) ++counts[std::minmax(classes[edge.u], classes[edge.v])];
  return counts;
}

}  // namespace

const std::vector<SmallCase>& small_cases() {
  static const std::vector<SmallCase> kCases{
      {"two_regular", jdm_of({{2, 2, 6}}), 70, 70, 25.876054, 25.876054},
      {"paths_and_cycles", jdm_of({{1, 2, 2}, {2, 2, 4}}), 140, 155, 119.542395, 111.252020},
      {"cubic", jdm_of({{3, 3, 9}}), 70, 70, 25.876054, 25.876054},
      {"biregular", jdm_of({{2, 3, 12}}), 1860, 1860, 286.222084, 286.222084},
      {"matching", jdm_of({{1, 1, 4}}), 105, 105, 120, 120},
      {"unique", jdm_of({{2, 3, 6}}), 1, 1, 0, 0},
      {"mixed_a",
       jdm_of({{2, 3, 1},
               {2, 6, 1},
               {3, 3, 1},
               {3, 4, 2},
               {3, 5, 2},
               {3, 6, 2},
               {4, 4, 1},
               {4, 5, 2},
               {4, 6, 2},
               {5, 6, 1}}),
       72, 93, 336, 290.210703},
      {"dense", jdm_of({{5, 6, 2}, {5, 7, 4}, {5, 8, 4}, {6, 7, 7}, {6, 8, 3}, {7, 7, 5}, {7, 8, 7}, {8, 8, 1}}),
       576, 3312, 2520, 2520},
      {"mixed_b", jdm_of({{3, 3, 1}, {3, 4, 5}, {3, 5, 2}, {4, 4, 4}, {4, 5, 3}}), 864, 3276, 450.602513,
       288.018550},
      {"mixed_c", jdm_of({{2, 4, 1}, {2, 5, 1}, {3, 4, 3}, {4, 4, 6}, {4, 5, 4}}), 770, 1070, 235.401275,
       199.043580}};
  return kCases;
}

Jdm jdm_of(const std::vector<std::array<u64, 3>>& lines) {
  std::vector<JdmEntry> entries;
  entries.reserve(lines.size());
  for (const auto& [k, l, count] : lines) entries.push_back({k, l, count});
  return Jdm(entries);
}

Graph karate() { return read_input("examples/karate.edges").graph().value_or(Graph()); }

Graph random_graph(u32 vertices, double density, std::mt19937_64& random) {
  Edges edges;
  for (u32 u = 0; u < vertices; ++u) {
    for (u32 v = 0; v < u; ++v) {
      if (static_cast<double>(random() % 1000) < 1000 * density) edges.push_back({u, v});
    }
  }
  return {vertices, edges};
}

Graph heavy_tailed_graph(u32 vertices, u32 edges_per_vertex, std::mt19937_64& random) {
  Edges edges{{0, 1}};
  for (u32 vertex = 2; vertex < vertices; ++vertex) {
    for (u64 left = 1 + random() % (2 * edges_per_vertex - 1); left > 0; --left) {
      const Edge other = edges[random() % edges.size()];
      edges.push_back({vertex, random() % 2 == 0 ? other.u : other.v});
    }
  }
  return {vertices, edges};
}

Graph nested_graph(u32 vertices, std::mt19937_64& random) {
  Edges edges = random_graph(vertices, 0.05, random).edges();
  for (u32 v = 0; v < vertices; ++v) {
    for (u32 u = vertices - v; u < v; ++u) edges.push_back({u, v});
  }
  return {vertices, edges};
}

Graph with_random_colors(Graph graph, u32 colors, std::mt19937_64& random) {
  std::vector<std::string> names(graph.vertex_count());
  for (std::string& name : names) name = std::to_string(random() % colors);
  graph.set_colors(names);
  return graph;
}

std::vector<Jdm> small_jdms(u32 count, u32 most_vertices, u64 seed) {
  std::mt19937_64 random(seed);
  std::vector<Jdm> found;
  while (found.size() < count) {
    const auto vertices = static_cast<u32>(4 + random() % (most_vertices - 3));
    Graph graph = random_graph(vertices, 0.2 + 0.1 * static_cast<double>(random() % 7), random);
    if (found.size() % 3 == 2) graph = with_random_colors(graph, 2, random);
    const Jdm jdm(Jdm(graph).entries());
    if (!jdm.has_one_realization() && std::ranges::count(found, jdm) == 0) found.push_back(jdm);
  }
  return found;
}

Edges sorted(Edges edges) {
  for (Edge& edge : edges) edge = {std::min(edge.u, edge.v), std::max(edge.u, edge.v)};
  std::ranges::sort(edges);
  return edges;
}

bool is_balanced_like(const Graph& like, const Edges& edges) {
  const auto classes = classes_of(like);
  std::map<ClassKey, usize> sizes;
  for (const ClassKey& key : classes) ++sizes[key];
  std::map<std::pair<ClassKey, ClassKey>, std::map<Vertex, int>> spectra;
  for (const Edge& edge : edges) {
    ++spectra[{classes[edge.u], classes[edge.v]}][edge.u];
    ++spectra[{classes[edge.v], classes[edge.u]}][edge.v];
  }
  return std::ranges::all_of(spectra, [&](const auto& side) {
    const auto [least, most] =
        std::ranges::minmax_element(side.second, {}, [](const auto& entry) { return entry.second; });
    return most->second - (side.second.size() == sizes[side.first.first] ? least->second : 0) <= 1;
  });
}

bool realizes(const Graph& like, const Edges& edges, Space space) {
  const Graph simple(like.vertex_count(), edges);
  const auto classes = classes_of(like);
  return simple.edges().size() == edges.size() && simple.degrees() == like.degrees() &&
         blocks_of(classes, edges) == blocks_of(classes, like.edges()) &&
         (space == Space::kAll || is_balanced_like(like, edges));
}

std::vector<Edges> all_realizations(const Graph& like, Space space) {
  const auto classes = classes_of(like);
  const u32 size = like.vertex_count();
  BlockCounts left = blocks_of(classes, like.edges());
  std::vector<u32> free = like.degrees();
  std::vector<Edges> found;
  Edges edges;
  const std::function<void(u32, u32)> extend = [&](u32 u, u32 v) {
    if (u == size) {
      if (space == Space::kAll || is_balanced_like(like, edges)) found.push_back(edges);
      return;
    }
    if (free[u] == 0) return extend(u + 1, u + 2);
    for (; v + free[u] <= size; ++v) {
      int& in_block = left[std::minmax(classes[u], classes[v])];
      if (free[v] == 0 || in_block == 0) continue;
      --free[u], --free[v], --in_block;
      edges.push_back({u, v});
      extend(u, v + 1);
      edges.pop_back();
      ++free[u], ++free[v], ++in_block;
    }
  };
  extend(0, 1);
  return found;
}

u64 count_triangles(u32 vertices, const Edges& edges) {
  std::vector<std::vector<Vertex>> higher(vertices);
  for (const Edge& edge : sorted(edges)) higher[edge.u].push_back(edge.v);
  u64 count = 0;
  for (const Edge& edge : edges) {
    for (const Vertex vertex : higher[edge.u]) count += std::ranges::binary_search(higher[edge.v], vertex) ? 1 : 0;
  }
  return count;
}

double chi_square_p(const std::vector<double>& counts, const std::vector<double>& probabilities) {
  constexpr double kLeastExpected = 10;
  const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
  std::vector<std::pair<double, double>> cells{{0, 0}};  // seen and expected
  for (usize cell = 0; cell < counts.size(); ++cell) {
    if (probabilities[cell] < 1e-13 && counts[cell] > 0) return 0;
    if (cells.back().second >= kLeastExpected) cells.emplace_back(0, 0);
    cells.back().first += counts[cell];
    cells.back().second += total * probabilities[cell];
  }
  if (cells.size() > 1 && cells.back().second < kLeastExpected) {
    cells.front().first += cells.back().first;
    cells.front().second += cells.back().second;
    cells.pop_back();
  }
  double statistic = 0;
  for (const auto& [seen, expected] : cells) statistic += (seen - expected) * (seen - expected) / expected;
  return cells.size() == 1
             ? 1
             : cdf(complement(boost::math::chi_squared(static_cast<double>(cells.size() - 1)), statistic));
}

Tally::Tally(const std::vector<Edges>& states) : counts_(states.size() + 1) {
  for (const Edges& state : states) index_of_.emplace(sorted(state), index_of_.size());
}

void Tally::add(const Edges& edges) {
  const auto found = index_of_.find(sorted(edges));
  ++counts_[found == index_of_.end() ? index_of_.size() : found->second];
}

void Tally::add_samples(const Sampler& sampler, u64 count) {
  sampler.run({{0, count}}, {}, [&](const Batch& batch) {
    for (u64 index = 0; index < batch.samples.count; ++index) add(batch.edges_of(index));
  });
}

double Tally::p_against(std::vector<double> law) const {
  law.push_back(0);
  return chi_square_p(counts_, law);
}

double Tally::p_of_uniform() const {
  return p_against(std::vector(index_of_.size(), 1 / static_cast<double>(index_of_.size())));
}

Options options_for(Space space, Method method, u64 seed) {
  Options options(space);
  options.method = method;
  options.seed = seed;
  options.execution.device = "cpu";
  return options;
}

Sampler tuned_sampler(const Input& input, const Options& options, const Tuning& tuning) {
  return SamplerFactory::of(prepare(input, options, Monitor(), {.tuning = tuning}));
}

std::string describe(Way way) { return std::string(name(way.space)).append(", ").append(name(way.method)); }

Jdm rare_rows_jdm(u64 hub_degree) {
  const u64 shared = hub_degree - 1;
  return jdm_of(
      {{1, 2, 1}, {2, 3, 1}, {2, shared, shared}, {2, hub_degree, shared}, {1, 3, 2}, {1, hub_degree, 1}});
}

Graph twin_hubs_graph(bool has_stranger) {
  Edges edges;
  u32 next = 2;
  const auto add_star = [&](u32 leaves) {
    const u32 centre = next++;
    for (u32 leaf = 0; leaf < leaves; ++leaf) edges.push_back({centre, next++});
    return centre;
  };
  for (u32 common = 0; common < 970; ++common, ++next) edges.insert(edges.end(), {{0, next}, {1, next}});
  for (u32 own = 0; own < 30; ++own) {
    edges.push_back({0, add_star(0)});
    edges.push_back({1, add_star(2)});
  }
  for (u32 other = 0; other < 1000; ++other) add_star(3);
  if (has_stranger) add_star(2);
  return {next, edges};
}

}  // namespace jdmix::test
