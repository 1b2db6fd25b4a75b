#include "mixing/margins.hpp"

#include <algorithm>

namespace jdmix {

std::vector<ClassMargins> margins_of(const Jdm& jdm) {
  const std::vector<Block>& blocks = jdm.blocks();
  std::vector<ClassMargins> classes(jdm.classes().size());
  std::vector<u32> side_counts(classes.size());
  for (usize index = 0; index < classes.size(); ++index) classes[index].size = jdm.classes()[index].size;
  for (const Block& block : blocks) {
    if (block.edges == jdm.pairs(block)) continue;
    for (const u32 end : {block.a, block.b}) {
      classes[end].stubs += classes[end].size > 1 ? block.edges : 0;
      ++side_counts[end];
    }
  }
  for (usize index = 0; index < classes.size(); ++index) classes[index].sides.reserve(side_counts[index]);

  for (u32 index = 0; index < blocks.size(); ++index) {
    const Block& block = blocks[index];
    const u64 pairs = jdm.pairs(block);
    if (block.edges == pairs) continue;
    // The chance of another edge of the block, if all its pairs were alike. Fixed degrees only lower it.
    const double density = (block.edges - 1.0) / static_cast<double>(pairs - 1);
    const auto can_be_rearranged = [&](u32 end) { return classes[end].stubs > classes[end].size; };
    if (block.diagonal()) {
      const double size = classes[block.a].size;
      const double shared = can_be_rearranged(block.a) ? (1 + (size - 2) * density) / (size - 1) : 0;
      classes[block.a].sides.push_back({2 * index, 2 * index, block.stubs(), shared, 0});
      continue;
    }
    // The classes feel each other only where two edges, or two missing ones, could fall on one pair.
    const bool is_coupled =
        block.edges > 1 && block.edges + 1 < pairs && can_be_rearranged(block.a) && can_be_rearranged(block.b);
    const auto add_side = [&](u32 number, u32 own, u32 far) {
      if (classes[own].size == 1) return;
      classes[own].sides.push_back({number, number ^ 1, block.edges,
                                    classes[far].has_one_stub_each() ? 0 : density,
                                    is_coupled ? 1 / static_cast<double>(pairs) : 0});
    };
    add_side(2 * index, block.a, block.b);
    add_side(2 * index + 1, block.b, block.a);
  }
  return classes;
}

double distinct_share(std::span<const SideMargin> sides) {
  double distinct = 0;
  double stubs = 0;
  for (const SideMargin& side : sides) {
    distinct += side.stubs * (1 - side.shared);
    stubs += side.stubs;
  }
  return distinct / stubs;
}

std::vector<double> shared_in(const Jdm& jdm, std::span<const Edge> local_edges) {
  std::vector<double> shared;
  shared.reserve(2 * jdm.blocks().size());
  std::vector<u32> column_sums;
  for (const VertexClass& group : jdm.classes())
    column_sums.resize(std::max<usize>(column_sums.size(), group.size));

  for (const Block& block : jdm.blocks()) {
    const std::span edges = local_edges.first(block.edges);
    local_edges = local_edges.subspan(block.edges);
    for (const auto& [own, far_end] : {std::pair(block.a, &Edge::v), std::pair(block.b, &Edge::u)}) {
      // Ordered pairs of a stub and a member that cannot take it. On the diagonal one such is its own far end.
      u64 clashes = block.diagonal() ? block.stubs() : 0;
      for (const Edge& edge : edges) {
        clashes += u64{2} * column_sums[edge.*far_end]++;
        if (block.diagonal()) clashes += u64{2} * column_sums[edge.u + edge.v - edge.*far_end]++;
      }
      for (const Edge& edge : edges) column_sums[edge.u] = column_sums[edge.v] = 0;
      const u32 others = std::max(jdm.classes()[own].size - 1, 1U);
      shared.push_back(static_cast<double>(clashes) / block.stubs() / others);
    }
  }
  return shared;
}

}  // namespace jdmix
