// The last stages of `factor` on a GPU, which turn the lists of heavy vertices into the edges of each block.
#pragma once

#include "factor_launch.hpp"
#include "moves/chain_tables.hpp"

namespace jdmix {

/// A team copies one bundle of some replicas into shared memory, where one thread shuffles each. In device memory,
/// the random accesses of all threads together would outgrow the cache.
template <class Index>
struct ShuffleStars {
  static constexpr u32 kMostThreads = 128;
  static constexpr u32 kTeams = 8;  ///< On one multiprocessor.

  FactorLaunch launch;
  TeamTasks tasks;

  /// Odd, which spreads the replicas over the banks.
  static JDMIX_HD u32 words_of(const StarBundle& bundle) {
    return ceil_div<u32>(bundle.stubs.count, 4 / sizeof(Index)) | 1;
  }

  template <class Team>
  JDMIX_HD void operator()(const Team& team, u64 index, u32* shared) const {
    const TeamTask task = tasks.task_of(index, launch.count);
    const StarBundle bundle = launch.tables.bundles[task.item];
    const u32 stubs = bundle.stubs.count;
    const auto original = [&](u32 member) {
      return launch.owners_of<Index>(task.first_slot + member) + bundle.stubs.begin;
    };
    const auto copy = [&](Offset member) { return reinterpret_cast<Index*>(shared + member * words_of(bundle)); };
    const auto shuffle = [&](const auto& stubs_of) {
      share_out(team, 0, task.slots, [&](u32 member) {
        shuffle_stars(launch.tables, task.item, launch.seed, launch.first_replica + task.first_slot + member,
                      stubs_of(member));
      });
    };
    if (tasks.shared_words == 0) return shuffle(original);
    share_out_loads(
        team, task.slots * stubs, [&](u32 at) { return original(at / stubs)[at % stubs]; },
        [&](u32 at, Index owner) { copy(at / stubs)[at % stubs] = owner; });
    shuffle(copy);
    share_out(team, 0, task.slots * stubs,
              [&](u32 at) { original(at / stubs)[at % stubs] = copy(at / stubs)[at % stubs]; });
  }
};

/// Some of the light vertices of one side of a block.
struct LightVertices {
  static constexpr u32 kAtOnce = 8;

  u32 side;  ///< 2k for the pool a of block k, and 2k + 1 for b.
  u32 first;
};

template <class Index>
struct ListLightVertices {
  FactorLaunch launch;
  const LightVertices* parts;

  JDMIX_HD void operator()(u32 slot, u32 index) const {
    const LightVertices part = parts[index];
    const CanonicalBlock& block = launch.tables.blocks[part.side / 2];
    const CanonicalSide side = part.side % 2 == 0 ? block.a : block.b;
    list_light_vertices(side, part.first, smaller(part.first + LightVertices::kAtOnce, side.light_count()),
                        launch.owners_of<Index>(slot));
  }
};

/// A thread for each sampled edge, and then one for each block, which works only if that is a complement.
template <class Index>
struct PlaceBlocks {
  FactorLaunch launch;
  ChainTables chain;
  const u32* states;

  [[nodiscard]] u32 columns() const { return chain.stubs.stub_count / 2 + launch.tables.block_count; }

  JDMIX_HD void operator()(u32 slot, u32 column) const {
    const u32* state = states + slot * chain.state_words;
    auto* owner = launch.owners_of<Index>(slot);
    if (const u32 edges = chain.stubs.stub_count / 2; column >= edges) {
      const CanonicalBlock& block = launch.tables.blocks[column - edges];
      if (block.is_complement) place_complement(block, state, owner);
      return;
    }
    const u32 stub = chain.stubs.edge_stubs[column];
    const CanonicalBlock& block = launch.tables.blocks[block_of(chain.stubs.side_of[stub])];
    if (!block.is_complement)
      place_edge(block, stub - block.a.first_canonical_stub,
                 reinterpret_cast<const Index*>(state + chain.set_words), owner);
  }
};

}  // namespace jdmix
