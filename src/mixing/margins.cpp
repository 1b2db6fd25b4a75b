#include "mixing/margins.hpp"

#include <algorithm>

namespace jdmix {

Margins margins_of(const SwapSystem& system) {
  Margins pools(system.pools.size());
  IdVector<PoolId, u32> side_counts(pools.size());
  for (const PoolId pool : pools.ids()) pools[pool].size = system.size_of(pool);
  for (const PoolBlock& block : system.blocks) {
    if (system.is_complete(block)) continue;
    for (const PoolId end : {block.a, block.b}) {
      pools[end].stubs += pools[end].size > 1 ? block.edges : 0;
      ++side_counts[end];
    }
  }
  for (const PoolId pool : pools.ids()) pools[pool].sides.reserve(side_counts[pool]);

  for (const BlockId id : system.blocks.ids()) {
    const PoolBlock& block = system.blocks[id];
    const u64 pairs = system.edge_set(block).pairs();
    if (block.edges == pairs) continue;
    // The chance of another edge of the block, if all its pairs were alike. Fixed row sums only lower it.
    const double density = (block.edges - 1.0) / static_cast<double>(pairs - 1);
    const auto can_be_rearranged = [&](PoolId end) { return pools[end].stubs > pools[end].size; };
    if (block.diagonal()) {
      const double size = pools[block.a].size;
      const double shared = can_be_rearranged(block.a) ? (1 + (size - 2) * density) / (size - 1) : 0;
      pools[block.a].sides.push_back({side_a(id), side_a(id), block.stubs(), shared, 0});
      continue;
    }
    if (system.holds_loops(block)) {
      // A member cannot take a stub whose far end it is, so the two pools feel each other even through one arc.
      const double others = pools[block.a].size - 1;
      for (const SideId side : system.distinct_sides(id)) {
        const bool can_repeat = !pools[system.pool_of(twin_of(side))].has_one_stub_each();
        PoolMargins& own = pools[system.pool_of(side)];
        own.avoids_loops = true;
        own.sides.push_back({side, twin_of(side), block.edges,
                             (1 + (can_repeat ? (others - 1) * density : 0)) / others, smaller(1 / others, 0.5)});
      }
      continue;
    }
    // The pools feel each other only where two edges, or two missing ones, could fall on one pair.
    const bool is_coupled =
        block.edges > 1 && block.edges + 1 < pairs && can_be_rearranged(block.a) && can_be_rearranged(block.b);
    const auto add_side = [&](SideId side, PoolId own, PoolId far) {
      if (pools[own].size == 1) return;
      pools[own].sides.push_back({side, twin_of(side), block.edges, pools[far].has_one_stub_each() ? 0 : density,
                                  is_coupled ? 1 / static_cast<double>(pairs) : 0});
    };
    add_side(side_a(id), block.a, block.b);
    add_side(side_b(id), block.b, block.a);
  }
  return pools;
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

IdVector<SideId, double> shared_in(const SwapSystem& system, std::span<const LocalEdge> realization) {
  IdVector<SideId, double> shared;
  shared.reserve(2 * system.blocks.size());
  IdVector<Member, u32> column_sums;
  for (const Group& group : system.groups) column_sums.resize(std::max<usize>(column_sums.size(), group.size));

  for (const PoolBlock& block : system.blocks) {
    const std::span edges = realization.first(block.edges);
    realization = realization.subspan(block.edges);
    for (const auto& [own, far_end] : {std::pair(block.a, &LocalEdge::v), std::pair(block.b, &LocalEdge::u)}) {
      // Ordered pairs of a stub and a member that cannot take it. On the diagonal one such is its own far end.
      u64 clashes = block.diagonal() ? block.stubs() : 0;
      for (const LocalEdge& edge : edges) {
        if (block.diagonal()) {
          clashes += u64{2} * column_sums[edge.u]++ + u64{2} * column_sums[edge.v]++;
        } else {
          clashes += u64{2} * column_sums[edge.*far_end]++;
        }
      }
      for (const LocalEdge& edge : edges) column_sums[edge.u] = column_sums[edge.v] = 0;
      shared.add(static_cast<double>(clashes) / block.stubs() / std::max(system.size_of(own) - 1, 1U));
    }
  }
  return shared;
}

}  // namespace jdmix
