#pragma once

#include "gpu_workspace.hpp"
#include "trade_kernels.hpp"

namespace jdmix {

template <class Gpu>
class GpuChainExecutor final : public ChainExecutor {
 public:
  GpuChainExecutor(const Job& job, const Gpu& gpu, const GpuTables<Gpu>& tables, u32 slots)
      : ChainExecutor(job),
        tables_(tables),
        space_(job, gpu, tables, slots),
        outcomes_(space_.template allocate<u64>(u64{slots} * kOutcomes)),
        ranges_(space_.template allocate<StepRange>(slots)),
        scratch_words_(job.chain->other_scratch_words()),
        scratch_(space_.template allocate<u32>(slots * scratch_words_)) {}

  void load(u32 first_slot, u32 count, const std::vector<u32>& state) override {
    space_.stream.upload(space_.state_of(first_slot), state.data(), state.size() * sizeof(u32));
    space_.replicate(space_.state_of(first_slot), state.size(), space_.state_of(first_slot + 1), count - 1);
  }

  void fetch(u32 first_slot, u32 count, const Destination& destination) override {
    static_assert(sizeof(Counters) == kOutcomes * sizeof(u64));
    space_.write(owners(), tables_.chain.state_words, first_slot, count, destination);
    if (destination.counters == nullptr) return;
    space_.stream.download(destination.counters, outcomes_.get() + u64{first_slot} * kOutcomes,
                           count * sizeof(Counters));
  }

  void stage_edges(u32 count, bool wide_edges) override {
    space_.stage_edges(owners(), tables_.chain.state_words, count, wide_edges);
  }

  void measure(u32 count) override { space_.measure(owners(), tables_.chain.state_words, count); }

 private:
  [[nodiscard]] const u32* owners() const { return space_.state_of(0) + tables_.chain.set_words; }

  void reset(u32 count) override {
    space_.replicate(tables_.chain_start, tables_.chain.state_words, space_.state_of(0), count);
    space_.stream.zero(outcomes_.get(), count * sizeof(Counters));
  }

  void run(u64 first_replica, const std::vector<StepRange>& ranges, const std::stop_token& stop) override {
    const auto count = static_cast<u32>(ranges.size());
    ChainLaunch launch = space_.chain_launch(first_replica, count, Purpose::kChain);
    launch.outcomes = outcomes_.get();
    launch.common_range = ranges.front();
    if (job_.chain->paper_clock() != nullptr) {
      space_.stream.upload(ranges_.get(), ranges.data(), ranges.size() * sizeof(StepRange));
      launch.ranges = ranges_.get();
    }
    u64 longest = 0;
    for (const StepRange& range : ranges) longest = std::max(longest, range.size());
    const u64 at_once = job_.steps_per_launch > 0 ? std::min(job_.steps_per_launch, longest) : longest;
    job_.chain->opens_classes(at_once) ? space_.sweep_classes(launch, count, stop)
                                       : space_.run_chain(launch, count, longest, stop);
    space_.stream.wait();
  }

  void trade(u64 first_replica, u32 count, const TradeRounds& rounds, const std::stop_token& stop) override {
    const ChainLaunch launch = space_.chain_launch(first_replica, count, Purpose::kClassTrade);
    with_index_type(tables_.chain.wide, [&]<class Index>(Index) {
      using Kernel = TradeClass<Index>;
      const auto run_stage = [&](Kernel::Stage stage, u32 round) {
        space_.stream.for_each_team(
            count, Kernel::kMostThreads,
            Kernel{launch, rounds.shape, scratch_.get(), scratch_words_, rounds.step_of(round), stage});
        space_.stream.wait();
        throw_if_stopped(stop);
      };
      run_stage(Kernel::Stage::kOpen, 0);
      for (u32 round = 0; round < rounds.count; ++round) run_stage(Kernel::Stage::kRound, round);
      run_stage(Kernel::Stage::kClose, rounds.count - 1);
    });
    space_.refill_edge_sets(launch, count);
  }

  void relabel(u64 first_replica, u32 count) override {
    const ChainLaunch launch = space_.chain_launch(first_replica, count, Purpose::kRelabelling);
    with_index_type(tables_.chain.wide, [&]<class Index>(Index) {
      space_.stream.for_each_team(count, Relabel<Index>::kMostThreads,
                                  Relabel<Index>{launch, scratch_.get(), scratch_words_});
    });
  }

  const GpuTables<Gpu>& tables_;
  GpuWorkspace<Gpu> space_;
  std::shared_ptr<u64> outcomes_;
  std::shared_ptr<StepRange> ranges_;
  u64 scratch_words_;
  std::shared_ptr<u32> scratch_;
};

template <class Gpu>
class GpuFactorExecutor final : public Executor {
 public:
  GpuFactorExecutor(const Job& job, const Gpu& gpu, const GpuTables<Gpu>& tables, u32 slots)
      : job_(job),
        tables_(tables),
        space_(job, gpu, tables, slots),
        spill_(space_.template allocate<u32>(slots * tables.factor.spill_words)),
        work_(space_.template allocate<u32>(slots * work_words())) {
    constexpr usize kMostBranches = 8;
    const usize launches = tables.factor.matrices.size() + tables.factor.block_sweeps.size();
    while (branches_.size() < std::min(launches, kMostBranches)) branches_.emplace_back(gpu);
  }

  void make(u64 first, u32 count, const std::stop_token& stop) override {
    const FactorLaunch launch{tables_.factor.tables, work_.get(), work_words(), job_.seed, first, count,
                              job_.stubs().wide};
    space_.replicate(tables_.factor.work_start, work_words(), work_.get(), count);
    space_.replicate(tables_.chain_start, tables_.chain.state_words, space_.state_of(0), count);
    sample_parts(launch, stop);
    with_index_type(launch.wide, [&]<class Index>(Index) { assemble<Index>(launch); });
    space_.stream.wait();
  }

  void stage_edges(u32 count, bool wide_edges) override {
    space_.stage_edges(work_.get(), work_words(), count, wide_edges);
  }

  void fetch(u32 first_slot, u32 count, const Destination& destination) override {
    space_.write(work_.get(), work_words(), first_slot, count, destination);
  }

  void measure(u32 count) override { space_.measure(work_.get(), work_words(), count); }

 private:
  /// No matrix or block depends on another, and a few large ones would leave most of the GPU idle.
  void sample_parts(const FactorLaunch& launch, const std::stop_token& stop) {
    const FactorPlan& plan = tables_.factor;
    for (const auto& branch : branches_) branch.follow(space_.stream);
    usize turn = 0;
    for (const auto& [kernel, tasks] : plan.matrices)
      launch_matrices(branches_[turn++ % branches_.size()], kernel, launch, tasks, plan.spill_offsets,
                      spill_.get(), plan.spill_words);
    const ChainLaunch sweeps = space_.chain_launch(launch.first_replica, launch.count, Purpose::kBlockSweep);
    for (const auto& blocks : plan.block_sweeps) {
      const auto& branch = branches_[turn++ % branches_.size()];
      ClassLaunch part = space_.class_launch(sweeps, launch.count, blocks.parts);
      for (; part.chain.done < blocks.longest; part.chain.done += sweeps.steps) {
        if (part.chain.done > 0) branch.wait();
        throw_if_stopped(stop);
        launch_sweeps(branch, blocks.tier, part, blocks.count * launch.count);
      }
    }
    for (const auto& branch : branches_) space_.stream.follow(branch);
    space_.refill_edge_sets(sweeps, launch.count);
  }

  template <class Index>
  void assemble(const FactorLaunch& launch) {
    const FactorPlan& plan = tables_.factor;
    const auto& stream = space_.stream;
    for (const TeamTasks& tasks : plan.stars)
      stream.for_each_team(tasks.teams(launch.count), ShuffleStars<Index>::kMostThreads,
                           ShuffleStars<Index>{launch, tasks}, tasks.shared_words);
    stream.for_each_cell(launch.count, plan.light_parts, ListLightVertices<Index>{launch, plan.light_vertices});
    const PlaceBlocks<Index> place{launch, tables_.chain, space_.state_of(0)};
    stream.for_each_cell(launch.count, place.columns(), place);
  }

  [[nodiscard]] u64 work_words() const { return job_.factor->work_start().size(); }

  const Job& job_;
  const GpuTables<Gpu>& tables_;
  GpuWorkspace<Gpu> space_;
  std::shared_ptr<u32> spill_;
  std::shared_ptr<u32> work_;
  std::vector<typename Gpu::Stream> branches_;
};

}  // namespace jdmix
