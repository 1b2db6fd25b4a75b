#pragma once

#include "gpu_workspace.hpp"

namespace jdmix {

template <class Gpu>
class GpuChainExecutor final : public ChainExecutor {
 public:
  GpuChainExecutor(const Job& job, const Gpu& gpu, const GpuTables<Gpu>& tables, u32 slots)
      : ChainExecutor(job),
        tables_(tables),
        space_(job, gpu, tables, slots),
        outcomes_(space_.template allocate<u64>(u64{slots} * kOutcomes)),
        ranges_(space_.template allocate<StepRange>(slots)) {}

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

  void measure(u32 count) override { space_.measure(owners(), tables_.chain.state_words, count); }

 private:
  [[nodiscard]] const u32* owners() const { return space_.state_of(0) + tables_.chain.set_words; }

  void reset(u32 count) override {
    space_.replicate(tables_.chain_start, tables_.chain.state_words, space_.state_of(0), count);
    space_.stream.zero(outcomes_.get(), count * sizeof(Counters));
  }

  void run(u64 first_replica, const std::vector<StepRange>& ranges, const std::stop_token& stop) override {
    ChainLaunch launch = space_.chain_launch(first_replica, Purpose::kChain);
    launch.outcomes = outcomes_.get();
    launch.common_range = ranges.front();
    if (job_.chain->paper_clock() != nullptr) {
      space_.stream.upload(ranges_.get(), ranges.data(), ranges.size() * sizeof(StepRange));
      launch.ranges = ranges_.get();
    }
    u64 longest = 0;
    for (const StepRange& range : ranges) longest = std::max(longest, range.size());
    const auto count = static_cast<u32>(ranges.size());
    const u64 at_once = job_.steps_per_launch > 0 ? std::min(job_.steps_per_launch, longest) : longest;
    job_.chain->opens_classes(at_once) ? space_.sweep_classes(launch, count, stop)
                                       : space_.run_chain(launch, count, longest, stop);
    space_.stream.wait();
  }

  const GpuTables<Gpu>& tables_;
  GpuWorkspace<Gpu> space_;
  std::shared_ptr<u64> outcomes_;
  std::shared_ptr<StepRange> ranges_;
};

template <class Gpu>
class GpuFactorExecutor final : public Executor {
 public:
  GpuFactorExecutor(const Job& job, const Gpu& gpu, const GpuTables<Gpu>& tables, u32 slots)
      : job_(job),
        tables_(tables),
        space_(job, gpu, tables, slots),
        matrices_(space_.template allocate<u32>(lanes_for(slots) * job.factor->matrix_words())),
        cursors_(space_.template allocate<u32>(u64{slots} * job.factor->column_count())),
        work_(space_.template allocate<u32>(slots * work_words())) {
    constexpr usize kMostBranches = 8;
    const usize launches = tables.trade_teams.size() + tables.block_sweeps.size();
    while (branches_.size() < std::min(launches, kMostBranches)) branches_.emplace_back(gpu);
  }

  /// The most lanes that a batch can touch, wherever it starts.
  static u64 lanes_for(u64 slots) { return round_up<u64>(slots + kPairingGroup - 1, kPairingGroup); }

  void make(u64 first, u32 count, const std::stop_token& stop) override {
    const FactorLayout& layout = *job_.factor;
    const FactorLaunch launch{
        tables_.factor, matrices_.get(), cursors_.get(), work_.get(),           layout.matrix_words(),
        work_words(),   job_.seed,       first,          layout.column_count(), count};
    auto& stream = space_.stream;
    space_.replicate(tables_.work_start, work_words(), work_.get(), count);
    space_.replicate(tables_.chain_start, tables_.chain.state_words, space_.state_of(0), count);

    // No matrix or block depends on another, and a few large ones would leave most of the GPU idle.
    for (const auto& branch : branches_) branch.follow(stream);
    usize turn = 0;
    const ChainLaunch sweeps = space_.chain_launch(first, Purpose::kBlockSweep);
    for (const auto& blocks : tables_.block_sweeps) {
      const auto& branch = branches_[turn++ % branches_.size()];
      for (ClassLaunch part = space_.class_launch(sweeps, count, blocks.parts); part.chain.done < blocks.longest;
           part.chain.done += sweeps.steps) {
        if (part.chain.done > 0) branch.wait();
        throw_if_stopped(stop);
        launch_sweeps(branch, blocks.tier, part, blocks.count * count);
      }
    }
    for (const auto& teams : tables_.trade_teams) {
      launch_trades(branches_[turn++ % branches_.size()], teams.kernel, teams.strands, launch,
                    teams.matrices.indices, teams.matrices.count);
    }
    for (const auto& branch : branches_) stream.follow(branch);
    space_.refill_edge_sets(sweeps, count);

    with_index_type(layout.stubs.wide, [&]<class Index>(Index) {
      stream.for_each_team(tables_.list_matrices.count * count, kWarpLanes,
                           ListEntries<Index>{launch, tables_.list_matrices.indices});
      stream.for_each_cell(count, layout.column_count(), ListBitColumns<Index>{launch, tables_.column_matrices});
      stream.for_each(
          u64{count} * (tables_.factor.bundle_count + tables_.factor.block_count),
          FinishBlocks<Index>{launch, space_.state_of(0), tables_.chain.state_words, tables_.chain.set_words});
    });
    stream.wait();
  }

  void fetch(u32 first_slot, u32 count, const Destination& destination) override {
    space_.write(work_.get(), work_words(), first_slot, count, destination);
  }

  void measure(u32 count) override { space_.measure(work_.get(), work_words(), count); }

 private:
  [[nodiscard]] u64 work_words() const { return job_.factor->work_start().size(); }

  const Job& job_;
  const GpuTables<Gpu>& tables_;
  GpuWorkspace<Gpu> space_;
  std::shared_ptr<u32> matrices_;
  std::shared_ptr<u32> cursors_;
  std::shared_ptr<u32> work_;
  std::vector<typename Gpu::Stream> branches_;
};

}  // namespace jdmix
