#pragma once

#include "factor_kernels.hpp"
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
    ChainLaunch launch{};
    launch.outcomes = outcomes_.get();
    launch.first_replica = first_replica;
    launch.purpose = Purpose::kChain;
    launch.common_range = ranges.front();
    if (job_.chain->paper_clock() != nullptr) {
      space_.stream.upload(ranges_.get(), ranges.data(), ranges.size() * sizeof(StepRange));
      launch.ranges = ranges_.get();
    }
    u64 longest = 0;
    for (const StepRange& range : ranges) longest = std::max(longest, range.end - range.begin);
    space_.run_chain(launch, static_cast<u32>(ranges.size()), longest, stop);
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
        cursors_(space_.template allocate<u32>(lanes_for(slots) * job.factor->column_count())),
        work_(space_.template allocate<u32>(slots * work_words())) {}

  /// The most lanes that a batch can touch, wherever it starts.
  static u64 lanes_for(u64 slots) { return round_up<u64>(slots + kPairingGroup - 1, kPairingGroup); }

  void make(u64 first, u32 count, const std::stop_token& stop) override {
    const FactorLayout& layout = *job_.factor;
    const FactorLaunch launch{
        tables_.factor, matrices_.get(), cursors_.get(), work_.get(),           layout.matrix_words(),
        work_words(),   job_.seed,       first,          layout.column_count(), count};
    auto& stream = space_.stream;
    space_.replicate(tables_.work_start, work_words(), work_.get(), count);
    for (const auto& teams : tables_.trade_teams) {
      stream.for_each_team(teams.count * launch.groups(), teams.strands * kPairingGroup,
                           TradeRounds{launch, teams.matrix_indices});
    }

    ChainLaunch sweeps{};
    sweeps.common_range = {0, layout.block_chain().period()};
    sweeps.first_replica = first;
    sweeps.purpose = Purpose::kBlockSweep;
    space_.replicate(tables_.chain_start, tables_.chain.state_words, space_.state_of(0), count);
    space_.run_chain(sweeps, count, sweeps.common_range.end, stop);

    with_index_type(layout.stubs.wide, [&]<class Index>(Index) {
      stream.for_each(u64{count} * tables_.factor.matrix_count, ListHeavyVertices<Index>{launch});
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
};

}  // namespace jdmix
