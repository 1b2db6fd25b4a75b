// The launches of `factor` on one GPU, planned once for a job.
#pragma once

#include <limits>
#include <numeric>

#include "block_kernels.hpp"
#include "jdmix/error.hpp"
#include "matrix_kernel.hpp"
#include "pool_tiers.hpp"

namespace jdmix {

struct FactorPlan {
  struct BlockSweeps {
    Tier tier;
    u64 count;
    u64 longest;
    const StepRange* parts;
  };

  struct Matrices {
    u32 kernel;
    TeamTasks tasks;
  };

  template <class Upload>
  FactorPlan(const FactorLayout& layout, const PoolTiers& tiers, u32 shared_words, const Upload& upload)
      : tables(layout.tables(upload)), work_start(upload(layout.work_start())) {
    for (const auto& [tier, parts] : tiers.parts())
      block_sweeps.push_back({tier, parts.size(), parts.front().size(), upload(parts)});
    plan_matrices(layout.matrices(), shared_words, upload);
    plan_blocks(layout, shared_words, upload);
  }

  FactorTables tables{};
  const u32* work_start = nullptr;
  std::vector<BlockSweeps> block_sweeps;
  std::vector<Matrices> matrices;
  const u64* spill_offsets = nullptr;
  u64 spill_words = 0;  ///< Of one replica's matrices that are too large for shared memory.
  std::vector<TeamTasks> stars;
  const LightVertices* light_vertices = nullptr;
  u32 light_parts = 0;

 private:
  template <class Cost>
  static std::vector<u32> costliest_first(usize count, const Cost& cost) {
    std::vector<u32> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, std::greater(), cost);
    return order;
  }

  template <class Upload>
  void plan_matrices(const std::vector<AuxiliaryMatrix>& all, u32 shared_words, const Upload& upload) {
    std::vector<u64> offsets(all.size());
    const auto order =
        costliest_first(all.size(), [&](u32 index) { return all[index].row_words() * all[index].rounds; });
    for (u32 kernel = 0; kernel < kMatrixKernels; ++kernel) {
      TeamPlan plan(shared_words, kMatrixTeams[kernel]);
      for (const u32 index : order) {
        const u64 words = MatrixMemory::words(all[index]);
        if (matrix_kernel_for(all[index]) != kernel || plan.add(index, words, kMaxStrands / all[index].strands, 1))
          continue;
        if (words > std::numeric_limits<u32>::max())
          throw MachineError("an auxiliary matrix passes the limit of 16 GiB on a GPU");
        offsets[index] = std::exchange(spill_words, spill_words + round_up<u64>(words, 32));
      }
      for (const TeamTasks& tasks : plan.launches(upload)) matrices.push_back({kernel, tasks});
    }
    spill_offsets = upload(offsets);
  }

  template <class Upload>
  void plan_blocks(const FactorLayout& layout, u32 shared_words, const Upload& upload) {
    const FactorTables host = layout.tables(OnHost());
    with_index_type(layout.stubs.wide, [&]<class Index>(Index) {
      using Kernel = ShuffleStars<Index>;
      TeamPlan plan(shared_words, Kernel::kTeams);
      for (const u32 index :
           costliest_first(host.bundle_count, [&](u32 bundle) { return host.bundles[bundle].stubs.count; }))
        plan.add(index, Kernel::words_of(host.bundles[index]), Kernel::kMostThreads, kWarpLanes);
      stars = plan.launches(upload);
    });
    std::vector<LightVertices> parts;
    for (u32 side = 0; side < 2 * host.block_count; ++side) {
      const CanonicalBlock& block = host.blocks[side / 2];
      const u32 count = side % 2 == 0 ? block.a.light_count() : block.diagonal ? 0 : block.b.light_count();
      for (u32 first = 0; first < count; first += LightVertices::kAtOnce) parts.push_back({side, first});
    }
    light_vertices = upload(parts);
    light_parts = static_cast<u32>(parts.size());
  }
};

}  // namespace jdmix
