#include "model/construction.hpp"

#include <span>

#include "model/partition.hpp"
#include "support/machine.hpp"

namespace jdmix {
namespace {

/// (a + b) mod size, for a and b below size.
u32 add_mod(u32 a, u32 b, u32 size) { return a + b >= size ? a + b - size : a + b; }

/// Renames the vertices so that those above `floor` come first.
void put_heavy_first(std::span<Edge> edges, u32 size, u32 floor, u32 heavy_count) {
  std::vector<u32> table(size);
  for (const Edge& edge : edges) {
    ++table[edge.u];
    ++table[edge.v];
  }
  u32 next_heavy = 0;
  u32 next_light = heavy_count;
  for (u32& degree_then_name : table) degree_then_name = degree_then_name > floor ? next_heavy++ : next_light++;
  for (Edge& edge : edges) edge = {table[edge.u], table[edge.v]};
}

}  // namespace

void append_almost_semiregular(std::vector<Edge>& edges, u32 size_a, u32 size_b, u32 count) {
  u32 v = 0;
  for (u32 u = 0; u < size_a && u < count; ++u) {
    for (u32 left = count / size_a + (u < count % size_a ? 1 : 0); left > 0; --left) {
      edges.push_back({u, v});
      v = v + 1 == size_b ? 0 : v + 1;
    }
  }
}

// A circulant graph gives every vertex the even part of its degree, with the shortest chords of a circle.
// The longest chords, which it cannot have used, supply the rest.
void append_almost_regular(std::vector<Edge>& edges, u32 size, u32 count) {
  const u32 floor = 2 * count / size;
  const u32 heavy = 2 * count % size;
  const usize first = edges.size();
  const auto add_chords = [&](u32 chords, u32 length) {
    for (u32 u = 0; u < chords; ++u) edges.push_back({u, add_mod(u, length, size)});
  };
  if (floor == 0) {
    add_chords(count, count);
    return;
  }
  for (u32 length = 1; length <= floor / 2; ++length) add_chords(size, length);
  const u32 half = size / 2;
  if (floor % 2 == 0) {
    add_chords(heavy / 2, half);
  } else if (size % 2 == 0) {
    add_chords(half, half);
    add_chords(heavy / 2, half - 1);
  } else {
    // The longest chords form one cycle; leaving out a matching of it makes the light vertices.
    for (u32 step = 0, u = 0; step < size; ++step, u = add_mod(u, half, size)) {
      if (step % 2 == 1 || step >= size - heavy) edges.push_back({u, add_mod(u, half, size)});
    }
  }
  put_heavy_first(std::span(edges).subspan(first), size, floor, heavy);
}

// Each class deals its surplus stubs round-robin, block after block, so all its vertices end with one degree. A
// directed class deals its tails and its heads apart, and both go on from where its inner arcs have left them.
std::vector<LocalEdge> balanced_local_edges(const Jdm& jdm) {
  require_memory(sizeof(Edge) * jdm.edge_count(), "a realization of the JDM");
  std::vector<u32> next_at_a(jdm.classes().size());
  std::vector<u32> next_head(next_at_a.size());
  std::vector<u32>& next_at_b = jdm.is_directed() ? next_head : next_at_a;
  for (const Block& block : jdm.blocks()) {
    if (!jdm.is_directed() || !block.diagonal()) continue;
    const u32 size = jdm.classes()[block.a].size;
    next_at_a[block.a] = block.edges % size;
    next_at_b[block.a] = (block.edges + block.edges / size + 1) % size;
  }

  std::vector<LocalEdge> realization;
  realization.reserve(jdm.edge_count());
  std::vector<Edge> edges;
  for (const Block& block : jdm.blocks()) {
    const u32 size_a = jdm.classes()[block.a].size;
    const u32 size_b = jdm.classes()[block.b].size;
    if (jdm.is_directed() && block.diagonal()) {
      for (u32 arc = 0; arc < block.edges; ++arc)  // A circulant graph.
        realization.push_back({Member{arc % size_a}, Member{(arc + arc / size_a + 1) % size_a}});
      continue;
    }
    edges.clear();
    if (block.diagonal()) {
      append_almost_regular(edges, size_a, block.edges);
    } else {
      append_almost_semiregular(edges, size_a, size_b, block.edges);
    }
    for (const Edge& edge : edges) {
      realization.push_back({Member{add_mod(edge.u, next_at_a[block.a], size_a)},
                             Member{add_mod(edge.v, next_at_b[block.b], size_b)}});
    }
    next_at_a[block.a] = (next_at_a[block.a] + block.stubs()) % size_a;
    if (!block.diagonal()) next_at_b[block.b] = (next_at_b[block.b] + block.stubs()) % size_b;
  }
  return realization;
}

Graph balanced_realization(const Jdm& jdm) {
  const Input input(jdm);
  return {jdm.vertex_count(), Partition::of(input).global_edges(jdm.blocks(), balanced_local_edges(jdm)),
          input.vertices(), input.kind()};
}

}  // namespace jdmix
