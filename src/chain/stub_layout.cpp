#include "chain/stub_layout.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include "support/counting_sort.hpp"
#include "support/machine.hpp"

namespace jdmix {

StubLayout::StubLayout(SwapSystem swap_system, const Tuning& tuning, const IdVector<SideId, u32>& side_passes)
    : system(std::move(swap_system)) {
  wide = std::ranges::any_of(system.groups,
                             [&](const Group& group) { return group.size > tuning.largest_narrow_group; });
  u32 stubs = 0;
  for (const u32 count : system.stub_counts()) {
    pool_begin.add(stubs);
    pool_end.add(stubs += count);
  }
  // The tables take 6 bytes for each stub, and setting up a start on them takes 12 more.
  require_memory(u64{18} * stubs, "laying out the graph");
  side_of.resize(stubs);
  place_sides(side_passes);
  describe_sides();
}

void StubLayout::place_sides(const IdVector<SideId, u32>& side_passes) {
  const auto passes_of = [&](SideId side) {
    return side_passes.empty() ? bit(!system.is_complete(system.block_at(side))) : side_passes[side];
  };
  const u32 most = side_passes.empty() ? 1 : std::ranges::max(side_passes);
  std::vector<SideId> order;
  order.reserve(2 * system.blocks.size());
  for (const SideId side : system.sides()) order.push_back(side);
  // The steps behind a diagonal block are cheaper, so it comes first among its equals.
  counting_sort(order, 2 * usize{most} + 2, [&](SideId side) {
    return passes_of(side) == 0 ? 0 : 2 * (most - passes_of(side)) + (system.block_at(side).diagonal() ? 1 : 2);
  });
  side_begin.resize(order.size());
  swept_begin = pool_end;
  IdVector<PoolId, u32> next = pool_begin;
  for (const SideId side : order) {
    const PoolId pool = system.pool_of(side);
    const u32 edges = system.block_at(side).edges;
    side_begin[side] = std::exchange(next[pool], next[pool] + edges);
    std::fill_n(side_of.begin() + side_begin[side], edges, side);
    if (passes_of(side) > 0) swept_begin[pool] -= edges;
  }
}

void StubLayout::describe_sides() {
  IdVector<GroupId, Rank> first_rank;
  for (u32 rank = 0; const Group& group : system.groups)
    first_rank.add(Rank{std::exchange(rank, rank + group.size)});
  const auto first_rank_of = [&](PoolId pool) { return first_rank[system.pools[pool].group]; };

  IdVector<PoolId, u32> columns(system.pools.size());
  sides.reserve(side_begin.size());
  side_pools.reserve(side_begin.size());
  edge_stubs.reserve(edge_count());
  for (const SideId side : system.sides()) {
    const PoolBlock& block = system.block_at(side);
    const PoolId pool = system.pool_of(side);
    // The cells of a block have a row for each member of its pool a.
    const bool owns_rows = is_side_a(side) || block.diagonal();
    const u32 row_length = system.size_of(block.b);
    const u32 first_far_name =
        block.diagonal() ? 0 : Side::kFirstOuterName + first_rank_of(system.pool_of(twin_of(side)));
    sides.add({{},
               owns_rows ? row_length : 1,
               owns_rows ? 1 : row_length,
               side_begin[twin_of(side)] - side_begin[side],
               first_far_name,
               pool_end[pool],
               bit(block.diagonal())});

    u32 column = SidePool::kNoColumn;
    if (block.stubs() % system.size_of(pool) != 0)
      column = block.diagonal() && !is_side_a(side) ? side_pools.back().column : columns[pool]++;
    side_pools.add({{}, 0, column, pool_begin[pool], first_rank_of(pool), pool});
    for (u32 edge = 0; is_side_a(side) && edge < block.edges; ++edge)
      edge_stubs.push_back(side_begin[side] + edge);
  }
  for (SidePool& side : side_pools) side.columns = columns[side.pool];
}

std::vector<Member> StubLayout::owners_of(std::span<const LocalEdge> edges) const {
  std::vector<Member> owners(stub_count());
  for (usize edge = 0; edge < edges.size(); ++edge) {
    const u32 stub = edge_stubs[edge];
    owners[stub] = edges[edge].u;
    owners[sides[side_of[stub]].twin_of(stub)] = edges[edge].v;
  }
  return owners;
}

std::vector<LocalEdge> StubLayout::local_edges_of(std::span<const Member> owners) const {
  std::vector<LocalEdge> edges;
  edges.reserve(edge_count());
  for (const u32 stub : edge_stubs) edges.push_back({owners[stub], owners[sides[side_of[stub]].twin_of(stub)]});
  return edges;
}

void StubLayout::pack(std::span<const Member> owners, u32* words) const {
  with_index_type(wide, [&]<class Index>(Index) {
    auto* bytes = reinterpret_cast<unsigned char*>(words);
    for (usize stub = 0; stub < owners.size(); ++stub) {
      const auto owner = static_cast<Index>(owners[stub]);
      std::memcpy(bytes + stub * sizeof owner, &owner, sizeof owner);
    }
  });
}

std::vector<Member> StubLayout::unpack(const u32* words) const {
  std::vector<Member> owners(stub_count());
  with_index_type(wide, [&]<class Index>(Index owner) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(words);
    for (usize stub = 0; stub < owners.size(); ++stub) {
      std::memcpy(&owner, bytes + stub * sizeof owner, sizeof owner);
      owners[stub] = Member{owner};
    }
  });
  return owners;
}

HeavyFinder::HeavyFinder(const StubLayout& layout, std::span<const Member> owners)
    : layout_(layout), owners_(owners) {
  for (const Group& group : layout.system.groups) count_.resize(std::max<usize>(count_.size(), group.size));
}

std::span<const Member> HeavyFinder::operator()(SideId side) {
  const std::span owners = layout_.owners_in(owners_, side);
  const usize floor = owners.size() / layout_.system.size_of(layout_.pool_of(side));
  if (floor == 0) return owners;
  heavy_.clear();
  for (const Member owner : owners) {
    if (++count_[owner] > floor) heavy_.push_back(owner);
  }
  for (const Member owner : owners) count_[owner] = 0;
  return heavy_;
}

}  // namespace jdmix
