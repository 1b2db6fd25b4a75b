#pragma once

#include <span>
#include <vector>

#include "chain/tuning.hpp"
#include "moves/stubs.hpp"
#include "system/swap_system.hpp"

namespace jdmix {

/// Gives a layout's tables to code on the host. A GPU passes a function that uploads them instead.
struct OnHost {
  template <class T>
  const T* operator()(const std::vector<T>& table) const {
    return table.data();
  }
};

/// Numbers the stubs of a swap system, pool by pool and then side by side.
struct StubLayout {
  /// A pool's stubs begin with those that no sweep visits. The others follow from the most `side_passes` to the
  /// fewest, so that every pass visits a prefix of them. By default each side has one, unless its block is
  /// complete.
  StubLayout(SwapSystem swap_system, const Tuning& tuning, const IdVector<SideId, u32>& side_passes = {});

  [[nodiscard]] u32 stub_count() const { return static_cast<u32>(side_of.size()); }
  [[nodiscard]] u32 edge_count() const { return stub_count() / 2; }
  [[nodiscard]] u32 index_bytes() const { return wide ? 4 : 2; }
  [[nodiscard]] PoolId pool_of(SideId side) const { return side_pools[side].pool; }
  [[nodiscard]] u32 pool_stubs(PoolId pool) const { return pool_end[pool] - pool_begin[pool]; }
  [[nodiscard]] u32 swept_stubs(PoolId pool) const { return pool_end[pool] - swept_begin[pool]; }
  [[nodiscard]] bool is_swept(SideId side) const { return side_begin[side] >= swept_begin[pool_of(side)]; }
  /// False for a pool of one member, or one whose blocks are all complete.
  [[nodiscard]] bool can_move(PoolId pool) const { return system.size_of(pool) > 1 && swept_stubs(pool) > 0; }
  /// Then no swap in the pool can repeat an edge, and neither can one at the far ends of its stubs.
  [[nodiscard]] bool has_one_stub_each(PoolId pool) const {
    return system.pools[pool].is_even && pool_stubs(pool) == system.size_of(pool);
  }

  /// The owner of each stub in a realization, and back.
  [[nodiscard]] std::vector<Member> owners_of(std::span<const LocalEdge> edges) const;
  [[nodiscard]] std::vector<LocalEdge> local_edges_of(std::span<const Member> owners) const;

  /// Owners as a replica stores them, in 16 or 32 bits, and back.
  void pack(std::span<const Member> owners, u32* words) const;
  [[nodiscard]] std::vector<Member> unpack(const u32* words) const;

  /// The owners of a side's stubs; for the side a of a diagonal block, of both its sides.
  [[nodiscard]] std::span<const Member> owners_in(std::span<const Member> owners, SideId side) const {
    return owners.subspan(side_begin[side], system.block_at(side).stubs());
  }

  template <class Place>
  [[nodiscard]] StubTables tables(Place&& place) const {
    return {place(side_of), place(sides), place(side_pools), place(edge_stubs), stub_count()};
  }

  SwapSystem system;
  IdVector<PoolId, u32> pool_begin;
  IdVector<PoolId, u32> swept_begin;
  IdVector<PoolId, u32> pool_end;
  IdVector<SideId, u32> side_begin;
  IdVector<SideId, Side> sides;
  IdVector<SideId, SidePool> side_pools;
  std::vector<SideId> side_of;  ///< By stub.
  std::vector<u32> edge_stubs;
  bool wide = false;

 private:
  void place_sides(const IdVector<SideId, u32>& side_passes);
  void describe_sides();
};

/// Finds the heavy members of the sides of a balanced realization, in time proportional to their stubs.
class HeavyFinder {
 public:
  HeavyFinder(const StubLayout& layout, std::span<const Member> owners);

  /// Those that own more than their even share of the side's stubs, once each. Valid until the next call.
  std::span<const Member> operator()(SideId side);

 private:
  const StubLayout& layout_;
  std::span<const Member> owners_;
  IdVector<Member, u32> count_;
  std::vector<Member> heavy_;
};

}  // namespace jdmix
