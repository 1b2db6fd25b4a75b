#include "model/partition.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "jdmix/limits.hpp"
#include "support/counting_sort.hpp"
#include "support/fail.hpp"
#include "support/machine.hpp"

namespace jdmix {

Partition::Partition(const Graph& graph) : is_directed(graph.is_directed()) {
  require_memory(u64{24} * graph.vertex_count(), "sorting the vertices into classes");
  const std::vector<u32> degrees = graph.degrees();
  const VertexTable& table = graph.vertices();
  const auto color_of = [&](Vertex vertex) { return table.colors.empty() ? 0 : table.colors[vertex]; };
  const std::vector<u32> out_degrees = is_directed ? graph.out_degrees() : std::vector<u32>();
  const auto out_degree_of = [&](Vertex vertex) { return is_directed ? out_degrees[vertex] : 0; };
  u32 max_degree = 0;
  for (Vertex vertex = 0; vertex < graph.vertex_count(); ++vertex) {
    if (degrees[vertex] > 0) vertex_of.push_back(vertex);
    max_degree = std::max(max_degree, degrees[vertex]);
  }
  if (!table.colors.empty()) counting_sort(vertex_of, table.color_names.size(), color_of);
  if (is_directed) counting_sort(vertex_of, usize{max_degree} + 1, out_degree_of);
  counting_sort(vertex_of, usize{max_degree} + 1, [&](Vertex vertex) { return degrees[vertex]; });

  class_of.assign(graph.vertex_count(), kNoClass);
  member_of.resize(graph.vertex_count());
  for (const Rank rank : vertex_of.ids()) {
    const Vertex vertex = vertex_of[rank];
    VertexClass own{degrees[vertex], color_of(vertex), rank == 0 ? 0 : classes.back().size, out_degree_of(vertex)};
    if (rank == 0 || classes.back() != own) {
      own.size = 0;
      classes.push_back(own);
      first_rank.push_back(rank);
    }
    class_of[vertex] = static_cast<u32>(classes.size() - 1);
    member_of[vertex] = Member{classes.back().size++};
  }
  if (classes.size() > kMaxClasses) fail("{} classes are past the limit of {}", classes.size(), kMaxClasses);
}

Partition::Partition(const Jdm& jdm) : is_directed(jdm.is_directed()), classes(jdm.classes()) {
  require_memory(12 * jdm.vertex_count(), "numbering the vertices");
  vertex_of.resize(jdm.vertex_count());
  std::iota(vertex_of.begin(), vertex_of.end(), 0);
  class_of.reserve(vertex_of.size());
  member_of.reserve(vertex_of.size());
  for (u32 index = 0; index < classes.size(); ++index) {
    first_rank.push_back(static_cast<Rank>(class_of.size()));
    class_of.insert(class_of.end(), classes[index].size, index);
    for (const Member member : IdRange<Member>{0, classes[index].size}) member_of.push_back(member);
  }
}

Jdm Partition::jdm_of(const Graph& graph) const {
  Jdm jdm;
  jdm.is_directed_ = is_directed;
  jdm.classes_ = classes;
  jdm.blocks_ = blocks_of(graph.edges());
  jdm.color_names_ = graph.vertices().color_names;
  return jdm;
}

std::vector<Block> Partition::blocks_of(const std::vector<Edge>& edges) const {
  std::vector<Block> blocks;
  const auto count = static_cast<u32>(classes.size());
  if (has_few_classes(edges)) {
    std::vector<u32> table(usize{count} * count);
    for (const Edge& edge : edges) ++table[usize{class_of[edge.u]} * count + class_of[edge.v]];
    for (u32 a = 0; a < count; ++a) {
      for (u32 b = is_directed ? 0 : a; b < count; ++b) {
        const u32 backward = is_directed || a == b ? 0 : table[usize{b} * count + a];
        if (const u32 total = table[usize{a} * count + b] + backward; total > 0) blocks.push_back({a, b, total});
      }
    }
    return blocks;
  }
  for (const Edge& edge : sorted_by_block(edges)) {
    const u32 a = class_of[edge.u];
    const u32 b = class_of[edge.v];
    if (blocks.empty() || blocks.back().a != a || blocks.back().b != b) blocks.push_back({a, b, 0});
    ++blocks.back().edges;
  }
  return blocks;
}

std::vector<Edge> Partition::sorted_by_block(std::vector<Edge> edges) const {
  require_memory(sizeof(Edge) * edges.size(), "sorting the edges into blocks");
  for (Edge& edge : edges) {
    const Vertex exchange = !is_directed && class_of[edge.u] > class_of[edge.v] ? edge.u ^ edge.v : 0;
    edge = {edge.u ^ exchange, edge.v ^ exchange};
  }
  const usize count = classes.size();
  if (has_few_classes(edges)) {
    counting_sort(edges, count * count,
                  [&](const Edge& edge) { return class_of[edge.u] * count + class_of[edge.v]; });
  } else {
    counting_sort(edges, count, [&](const Edge& edge) { return class_of[edge.v]; });
    counting_sort(edges, count, [&](const Edge& edge) { return class_of[edge.u]; });
  }
  return edges;
}

std::vector<LocalEdge> Partition::local_edges(const std::vector<Edge>& edges) const {
  const std::vector<Edge> sorted = sorted_by_block(edges);
  std::vector<LocalEdge> local(sorted.size());
  std::ranges::transform(sorted, local.begin(),
                         [&](Edge edge) { return LocalEdge{member_of[edge.u], member_of[edge.v]}; });
  return local;
}

std::vector<Edge> Partition::global_edges(const std::vector<Block>& blocks,
                                          std::span<const LocalEdge> local) const {
  const auto vertex_in = [&](u32 class_index, Member member) {
    return vertex_of[Rank{u32{first_rank[class_index]} + member}];
  };
  std::vector<Edge> edges;
  edges.reserve(local.size());
  for (const Block& block : blocks) {
    for (const LocalEdge& edge : local.subspan(edges.size(), block.edges))
      edges.push_back({vertex_in(block.a, edge.u), vertex_in(block.b, edge.v)});
  }
  return edges;
}

void require_undirected(const Jdm& jdm) {
  if (jdm.is_directed())
    fail(
        "only undirected graphs have the space balanced: for directed ones it is no product of its factors, and "
        "no chain is known to be uniform on it");
}

bool is_balanced(const Jdm& jdm, std::span<const LocalEdge> realization) {
  require_undirected(jdm);
  u32 largest = 0;
  for (const VertexClass& group : jdm.classes()) largest = std::max(largest, group.size);
  IdVector<Member, u32> count(largest);

  // With no vertex above the ceiling, the others all reach the floor exactly if S mod n are at the ceiling.
  const auto side_is_balanced = [&](std::span<const LocalEdge> edges, u32 size, bool use_u, bool use_v) {
    const auto stubs = static_cast<u32>(edges.size() * (use_u && use_v ? 2 : 1));
    const u32 floor = stubs / size;
    u32 heavy = 0;
    u32 most = 0;
    const auto add = [&](Member vertex) {
      most = std::max(most, ++count[vertex]);
      heavy += count[vertex] == floor + 1 ? 1 : 0;
    };
    for (const LocalEdge& edge : edges) {
      if (use_u) add(edge.u);
      if (use_v) add(edge.v);
    }
    for (const LocalEdge& edge : edges) count[edge.u] = count[edge.v] = 0;
    return most <= floor + 1 && heavy == stubs % size;
  };

  usize next = 0;
  for (const Block& block : jdm.blocks()) {
    const auto edges = realization.subspan(next, block.edges);
    next += block.edges;
    if (!side_is_balanced(edges, jdm.classes()[block.a].size, true, block.diagonal())) return false;
    if (!block.diagonal() && !side_is_balanced(edges, jdm.classes()[block.b].size, false, true)) return false;
  }
  return true;
}

bool is_balanced(const Graph& graph) {
  const Partition partition(graph);
  return is_balanced(partition.jdm_of(graph), partition.local_edges(graph.edges()));
}

}  // namespace jdmix
