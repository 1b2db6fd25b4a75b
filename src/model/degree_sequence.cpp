#include "model/degree_sequence.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <set>
#include <tuple>

#include "jdmix/limits.hpp"
#include "support/counting_sort.hpp"
#include "support/fail.hpp"
#include "support/machine.hpp"

namespace jdmix {
namespace {

/// The k vertices of the highest out-degrees need so many arcs, and the in-degrees leave room for so many.
struct Inequality {
  u32 k;
  u64 needed;
  u64 room;
};

/// The inequalities of Fulkerson, Chen and Anstee, in O(n) time. They are those of Erdős and Gallai for an
/// undirected graph, and of Gale and Ryser for a bipartite one. No degree may reach the number of vertices.
template <class Visit>
void for_each_inequality(const ArcCounts& counts, const Visit& visit) {
  const usize size = counts.out.size();
  std::vector<Vertex> order(size);
  std::iota(order.begin(), order.end(), 0);
  counting_sort(order, size, [&](Vertex vertex) { return size - 1 - counts.in[vertex]; });
  counting_sort(order, size, [&](Vertex vertex) { return size - 1 - counts.out[vertex]; });

  // Vertex i can take an arc from each of the first k but itself. So it adds one to the room for each of the first
  // `in` values of k other than i.
  std::vector<std::int64_t> change(size + 2);
  for (usize place = 1; place <= size; ++place) {
    const u32 in = counts.in[order[place - 1]];
    ++change[1];
    --change[in + (in >= place ? 2 : 1)];
    if (in < place) continue;
    --change[place];
    ++change[place + 1];
  }
  Inequality sums{};
  for (std::int64_t takers = 0; const Vertex vertex : order) {
    sums.needed += counts.out[vertex];
    sums.room += takers += change[++sums.k];
    visit(sums);
  }
}

u64 total_of(const std::vector<u64>& degrees, u64 most, std::string_view partners) {
  u64 total = 0;
  for (const u64 degree : degrees) {
    if (degree > most)
      fail("the degrees are not graphical: one is {}, but there are only {} {}", degree, most, partners);
    total += degree;
  }
  return total;
}

ArcCounts checked_counts(const DegreeSequence& degrees) {
  const auto& [kind, first, second] = degrees;
  const bool has_sides = kind == GraphKind::kBipartite;
  if (first.size() + (has_sides ? second.size() : 0) > kMaxVertices)
    fail("the vertices are past the limit of {}", kMaxVertices);
  if (!has_sides && second.size() != (kind == GraphKind::kDirected ? first.size() : 0))
    fail("a graph that is {} cannot have lists of {} and of {} degrees", name(kind), first.size(), second.size());

  const u64 others = std::max<u64>(first.size(), 1) - 1;
  const std::string_view partners = has_sides ? "vertices on the other side" : "other vertices";
  const u64 first_total = total_of(first, has_sides ? second.size() : others, partners);
  const u64 second_total = total_of(second, has_sides ? first.size() : others, partners);
  if (kind == GraphKind::kUndirected && first_total % 2 != 0)
    fail("the degrees are not graphical: their sum is {}, but each edge adds 2 to it", first_total);
  if (kind != GraphKind::kUndirected && first_total != second_total) {
    fail("the degrees are not graphical: the {} sum to {}, and the {} to {}",
         has_sides ? "left ones" : "in-degrees", first_total, has_sides ? "right ones" : "out-degrees",
         second_total);
  }
  const u64 edges = (first_total + second_total) / 2;
  if (edges > kMaxEdges) fail("{} edges are past the limit of {}", edges, kMaxEdges);
  constexpr u64 kBytesPerVertex = 80;
  require_memory(2 * sizeof(Edge) * edges + kBytesPerVertex * (first.size() + second.size()),
                 "a graph with these degrees");

  const std::vector<u32> own(first.begin(), first.end());
  if (kind == GraphKind::kUndirected) return {own, own};
  if (kind == GraphKind::kDirected) return {{second.begin(), second.end()}, own};
  ArcCounts counts{own, std::vector<u32>(first.size())};
  counts.in.insert(counts.in.end(), second.begin(), second.end());
  counts.out.resize(counts.in.size());
  return counts;
}

}  // namespace

DegreeSequence degree_sequence_of(const Graph& graph) {
  const std::vector<u32> degrees = graph.degrees();
  const auto middle =
      graph.kind() == GraphKind::kBipartite ? degrees.begin() + graph.vertices().left_vertices : degrees.end();
  DegreeSequence sequence{graph.kind(), {degrees.begin(), middle}, {middle, degrees.end()}};
  if (!graph.is_directed()) return sequence;
  const std::vector<u32> out = graph.out_degrees();
  sequence.second.assign(out.begin(), out.end());
  std::ranges::transform(sequence.first, out, sequence.first.begin(), std::minus());
  return sequence;
}

ArcCounts arc_counts_of(const Input& input) {
  ArcCounts counts{input.degrees(), input.degrees()};
  if (input.kind() == GraphKind::kUndirected) return counts;
  const auto& graph = input.graph();
  counts.out = graph ? graph->out_degrees() : input.out_degrees();
  std::ranges::transform(counts.in, counts.out, counts.in.begin(), std::minus());
  return counts;
}

bool has_one_realization(const ArcCounts& counts) {
  bool has_no_slack = true;
  for_each_inequality(counts, [&](Inequality sums) { has_no_slack = has_no_slack && sums.needed == sums.room; });
  return has_no_slack;
}

std::vector<Edge> greedy_edges(ArcCounts counts, GraphKind kind) {
  std::vector<u32>& in = counts.in;
  std::vector<u32>& out = kind == GraphKind::kUndirected ? counts.in : counts.out;
  using Need = std::tuple<u32, u32, Vertex>;
  const auto need_of = [&](Vertex vertex) { return Need(in[vertex], out[vertex], vertex); };
  std::set<Need, std::greater<>> neediest;
  for (Vertex vertex = 0; vertex < in.size(); ++vertex) neediest.insert(need_of(vertex));

  std::vector<Edge> edges;
  std::vector<decltype(neediest)::node_type> taken;
  for (Vertex tail = 0; tail < in.size(); ++tail) {
    if (out[tail] == 0) continue;
    taken.clear();
    taken.push_back(neediest.extract(need_of(tail)));
    for (; out[tail] > 0; --out[tail]) {
      const Vertex head = std::get<2>(taken.emplace_back(neediest.extract(neediest.begin())).value());
      --in[head];
      edges.push_back({tail, head});
    }
    for (auto& node : taken) {
      node.value() = need_of(std::get<2>(node.value()));
      neediest.insert(std::move(node));
    }
  }
  return edges;
}

Graph graph_with_degrees(const DegreeSequence& degrees) {
  const ArcCounts counts = checked_counts(degrees);
  const auto kind = static_cast<usize>(degrees.kind);
  constexpr std::array kAuthors{"Erdős and Gallai", "Fulkerson, Chen and Anstee", "Gale and Ryser"};
  constexpr std::array kDegrees{"degrees", "out-degrees", "left degrees"};
  for_each_inequality(counts, [&](Inequality sums) {
    if (sums.needed <= sums.room) return;
    fail(
        "the degrees are not graphical, by the condition of {}: the {} highest {} sum to {}, and the degrees "
        "leave room for {}",
        kAuthors.at(kind), sums.k, kDegrees.at(kind), sums.needed, sums.room);
  });
  VertexTable vertices;
  vertices.left_vertices = static_cast<u32>(degrees.first.size());
  return {counts.in.size(), greedy_edges(counts, degrees.kind), vertices, degrees.kind};
}

}  // namespace jdmix
