#pragma once

#include "factor_plan.hpp"
#include "gpu_workspace.hpp"

namespace jdmix {

/// No matrix or block depends on another, and a few large ones would leave most of the GPU idle. So their launches
/// take turns on several streams, the branches.
template <class Gpu>
class GpuFactorExecutor final : public FactorExecutor {
 public:
  struct Tables : GpuTables<Gpu> {
    Tables(const Job& job, const Gpu& gpu) : Tables(job, gpu, *std::get<FactorRun>(job.run).layout) {}
    Tables(const Job& job, const Gpu& gpu, const FactorLayout& layout)
        : GpuTables<Gpu>(job, gpu, layout.block_chain(), layout.block_chain_start()),
          plan(layout, this->tiers, gpu.shared_words(), this->uploader()),
          work_words(layout.work_start().size()) {}

    FactorPlan plan;
    u64 work_words;
  };

  static GpuNeeds needs(const Job& job, const Gpu& gpu, const Tables& tables) {
    // A replica has many threads here, but only one warp in the statistics.
    return {sizeof(u32) * (tables.workspace_words() + tables.work_words + tables.plan.spill_words),
            gpu.resident_warps() / (job.statistics ? 1 : 8), TeamTask::kSlots};
  }

  GpuFactorExecutor(const Job& job, const Gpu& gpu, const Tables& tables, u32 slots)
      : FactorExecutor(job, {.matrices = kWholeBatch, .blocks = kWholeBatch}),
        tables_(tables),
        plan_(tables.plan),
        space_(job, gpu, tables, slots),
        spill_(space_.template allocate<u32>(slots * plan_.spill_words)),
        work_(space_.template allocate<u32>(slots * tables.work_words)) {
    constexpr usize kMostBranches = 8;
    const usize launches = plan_.matrices.size() + plan_.block_sweeps.size();
    while (branches_.size() < std::min(launches, kMostBranches)) branches_.emplace_back(gpu);
  }

  void stage_edges(u32 count, bool wide_edges) override {
    space_.stage_edges(work_.get(), tables_.work_words, count, wide_edges);
  }

  void fetch(u32 first_slot, u32 count, const Destination& destination) override {
    space_.write(work_.get(), tables_.work_words, first_slot, count, destination);
  }

  void measure(u32 count) override { space_.measure(work_.get(), tables_.work_words, count); }

 private:
  void reset(Slots slots) override {
    space_.replicate(plan_.work_start, tables_.work_words, work_.get(), slots.count);
    space_.replicate(tables_.chain_start, tables_.chain.state_words, space_.state_of(0), slots.count);
    for (const auto& branch : branches_) branch.follow(space_.stream);
  }

  void sample_matrices(Slots slots, const std::stop_token& /*stop*/) override {
    for (const auto& [kernel, tasks] : plan_.matrices)
      launch_matrices(next_branch(), kernel, launch_for(slots), tasks, plan_.spill_offsets, spill_.get(),
                      plan_.spill_words);
  }

  void sweep_blocks(Slots slots, const std::stop_token& stop) override {
    const ChainLaunch sweeps = space_.chain_launch(slots, Purpose::kBlockSweep);
    for (const auto& blocks : plan_.block_sweeps) {
      const auto& branch = next_branch();
      PoolLaunch part = space_.pool_launch(sweeps, slots.count, blocks.parts);
      for (; part.chain.done < blocks.longest; part.chain.done += sweeps.steps) {
        if (part.chain.done > 0) branch.wait();
        throw_if_stopped(stop);
        launch_sweeps(branch, blocks.tier, part, blocks.count * slots.count);
      }
    }
    for (const auto& branch : branches_) space_.stream.follow(branch);
    space_.refill_edge_sets(sweeps, slots.count);
  }

  void shuffle_star_blocks(Slots slots) override {
    with_index_type(tables_.chain.wide, [&]<class Index>(Index) {
      for (const TeamTasks& tasks : plan_.stars)
        space_.stream.for_each_team(tasks.teams(slots.count), ShuffleStars<Index>::kMostThreads,
                                    ShuffleStars<Index>{launch_for(slots), tasks}, tasks.shared_words);
    });
  }

  void list_light_members(Slots slots) override {
    with_index_type(tables_.chain.wide, [&]<class Index>(Index) {
      space_.stream.for_each_cell(slots.count, plan_.light_parts,
                                  ListLightVertices<Index>{launch_for(slots), plan_.light_vertices});
    });
  }

  void place_blocks(Slots slots) override {
    with_index_type(tables_.chain.wide, [&]<class Index>(Index) {
      const PlaceBlocks<Index> place{launch_for(slots), tables_.chain, space_.state_of(0)};
      space_.stream.for_each_cell(slots.count, place.columns(), place);
    });
    space_.stream.wait();
  }

  [[nodiscard]] FactorLaunch launch_for(Slots slots) const {
    return {plan_.tables,        work_.get(), tables_.work_words, job_.seed,
            slots.first_replica, slots.count, tables_.chain.wide};
  }

  const Gpu::Stream& next_branch() { return branches_[turn_++ % branches_.size()]; }

  const Tables& tables_;
  const FactorPlan& plan_;
  GpuWorkspace<Gpu> space_;
  std::shared_ptr<u32> spill_;
  std::shared_ptr<u32> work_;
  std::vector<typename Gpu::Stream> branches_;
  usize turn_ = 0;
};

}  // namespace jdmix
