// What a null model compiles to. Nothing that moves an edge or times a chain sees a degree or a JDM, only this.
// docs/architecture.md has a worked example.
#pragma once

#include <string>

#include "system/constraint.hpp"
#include "system/indices.hpp"

namespace jdmix {

/// Vertices that are numbered together, from 0.
struct Group {
  u32 size;
  /// The sizes of the runs of members that the model cannot tell apart. Empty if all are alike.
  std::vector<u32> alike = {};

  [[nodiscard]] std::vector<u32> alike_runs() const { return alike.empty() ? std::vector{size} : alike; }
};

/// Stubs whose owners may be exchanged. The owners are the members of one group.
struct Pool {
  GroupId group;
  bool is_even;                   ///< No member owns two stubs more than another.
  std::vector<u32> degrees = {};  ///< The stubs of each member, where the model gives each its own number.
};

/// The pairs of vertices that can hold one edge each. Within one pool they are unordered.
struct EdgeSet {
  u32 rows;
  u32 columns;
  bool is_symmetric;
  bool excludes_loops;

  [[nodiscard]] u64 cells() const { return u64{rows} * columns; }
  [[nodiscard]] u64 pairs() const { return (cells() - (excludes_loops ? rows : 0)) / (is_symmetric ? 2 : 1); }
};

/// The edges between two pools, or within one. A swap never moves an edge out of its block.
struct PoolBlock {
  PoolId a;
  PoolId b;
  u32 edges;

  [[nodiscard]] bool diagonal() const { return a == b; }
  /// Those that it has in one of its pools.
  [[nodiscard]] u32 stubs() const { return diagonal() ? 2 * edges : edges; }
};

struct SwapSystem {
  IdVector<GroupId, Group> groups;
  IdVector<PoolId, Pool> pools;
  IdVector<BlockId, PoolBlock> blocks;
  Constraint constraint = Constraint::kNone;
  u32 least_component = 1;
  bool needs_relabelling = false;            ///< Swaps alone do not reach every realization.
  IdVector<PoolId, std::string> pool_names;  ///< For messages, such as "degree 3".

  [[nodiscard]] u32 size_of(PoolId pool) const { return groups[pools[pool].group].size; }
  [[nodiscard]] EdgeSet edge_set(const PoolBlock& block) const {
    return {size_of(block.a), size_of(block.b), block.diagonal(), pools[block.a].group == pools[block.b].group};
  }
  /// Its two pools differ, but have the same members. Stores hold each of its loops as an edge that never moves,
  /// so that a swap to one is refused as a repeat.
  [[nodiscard]] bool holds_loops(const PoolBlock& block) const {
    return !block.diagonal() && edge_set(block).excludes_loops;
  }
  /// Then it has one block, and its pools list their degrees.
  [[nodiscard]] bool has_own_degrees() const { return !pools.empty() && !pools.front().degrees.empty(); }
  /// Then none of its edges can move.
  [[nodiscard]] bool is_complete(const PoolBlock& block) const { return block.edges == edge_set(block).pairs(); }

  [[nodiscard]] IdRange<SideId> sides() const { return {0, 2 * static_cast<u32>(blocks.size())}; }
  /// One side for each pool that a block lies in.
  [[nodiscard]] IdRange<SideId> distinct_sides(BlockId block) const {
    return {side_a(block), side_a(block) + (blocks[block].diagonal() ? 1U : 2U)};
  }
  [[nodiscard]] const PoolBlock& block_at(SideId side) const { return blocks[block_of(side)]; }
  [[nodiscard]] PoolId pool_of(SideId side) const { return is_side_a(side) ? block_at(side).a : block_at(side).b; }

  [[nodiscard]] IdVector<PoolId, u32> stub_counts() const {
    IdVector<PoolId, u32> counts(pools.size());
    for (const PoolBlock& block : blocks) {
      counts[block.a] += block.edges;
      counts[block.b] += block.edges;
    }
    return counts;
  }

  [[nodiscard]] u64 edge_count() const {
    u64 count = 0;
    for (const PoolBlock& block : blocks) count += block.edges;
    return count;
  }

  [[nodiscard]] u64 vertex_count() const {
    u64 count = 0;
    for (const Group& group : groups) count += group.size;
    return count;
  }
};

}  // namespace jdmix
