#pragma once

#include <span>
#include <vector>

#include "chain/pool_layout.hpp"
#include "chain/schedule.hpp"
#include "chain/stub_layout.hpp"

namespace jdmix {

/// How a block's edges are held in a replica: not at all, in the smaller form, or as bits.
enum class EdgeSetNeed : u8 { kNone, kAny, kBitset };

/// Without a constraint, sweeps can run on open pools, and then need no edge set in the replica.
enum class Stepping : u8 { kInPlace, kOpenPoolsOnly };

/// The memory of a chain's replicas, and the order of its moves.
class ChainLayout {
 public:
  /// Its schedule is empty. Blocks get the edge sets that its stepping needs, unless `needs` lists them.
  ChainLayout(StubLayout stub_layout, const Tuning& tuning, Stepping stepping,
              IdVector<BlockId, EdgeSetNeed> needs = {});

  /// A chain of swaps alone, with the method's plain schedule.
  static ChainLayout of_method(SwapSystem system, Method method, const Tuning& tuning = {},
                               Stepping stepping = Stepping::kInPlace);
  static ChainLayout of_itinerary(SwapSystem system, const Itinerary& itinerary, const Tuning& tuning,
                                  Stepping stepping);

  /// Whether so many steps are made on open pools. Opening one costs about as much as sweeping it.
  [[nodiscard]] bool opens_pools(u64 steps) const;
  /// The scratch memory of the largest pool that it opens.
  [[nodiscard]] u64 open_pool_words() const;

  /// A whole replica, its sets included. The realization must meet the constraint.
  [[nodiscard]] std::vector<u32> state_of(std::span<const LocalEdge> edges) const;
  [[nodiscard]] std::vector<LocalEdge> local_edges_in(const u32* state) const {
    return stubs.local_edges_of(stubs.unpack(state + set_words_));
  }
  [[nodiscard]] u64 state_words() const;
  [[nodiscard]] bool balanced() const { return stubs.system.constraint == Constraint::kBalance; }

  template <class Place>
  [[nodiscard]] ChainTables tables(Place&& place) const {
    ComponentTables components = components_;
    components.first_neighbor = place(first_neighbor_);
    return {stubs.tables(place), pools.tables(place), schedule.tables(place),
            components,          place(held_loops_),  static_cast<u32>(held_loops_.size()),
            set_words_,          state_words(),       stubs.system.constraint,
            stubs.wide};
  }

  StubLayout stubs;
  PoolLayout pools;  ///< Empty unless it sweeps without a constraint.
  Schedule schedule;

 private:
  [[nodiscard]] EdgeSetNeed need_of(const PoolBlock& block) const;
  void allocate_auxiliary_matrices(const Tuning& tuning);
  void allocate_neighbor_lists();
  /// Returns the offset of so many more words among the sets.
  u32 allocate(u64 words, u64 alignment);
  PairSet allocate_set(u64 cells, u64 entries, u64 most_bitset_cells);

  std::vector<HeldLoops> held_loops_;
  std::vector<u32> first_neighbor_;
  ComponentTables components_{};
  u32 set_words_ = 0;
  Stepping stepping_;
};

}  // namespace jdmix
