#pragma once

#include "gpu_workspace.hpp"
#include "stage_kernels.hpp"
#include "warp_chain.hpp"

namespace jdmix {

template <class Gpu>
class GpuChainExecutor final : public ChainExecutor {
 public:
  struct Tables : GpuTables<Gpu> {
    Tables(const Job& job, const Gpu& gpu) : GpuTables<Gpu>(job, gpu, *job.chain().layout, job.chain().start) {}
  };

  static GpuNeeds needs(const Job& job, const Gpu& gpu, const Tables& tables) {
    const ChainRun& run = job.chain();
    const bool has_thread_each = (run.steps_per_launch > 0 && run.steps_per_launch < kWarpLanes) ||
                                 tables.chain.constraint == Constraint::kComponents;
    return {
        sizeof(u32) * (tables.workspace_words() + run.stage_words()) + sizeof(Counters) + 1 + sizeof(StepRange),
        gpu.resident_warps() * (has_thread_each ? kWarpLanes : 1), kWarpLanes};
  }

  GpuChainExecutor(const Job& job, const Gpu& gpu, const Tables& tables, u32 slots)
      : ChainExecutor(job),
        tables_(tables),
        space_(job, gpu, tables, slots),
        outcomes_(space_.template allocate<u64>(u64{slots} * kOutcomes)),
        ranges_(space_.template allocate<StepRange>(slots)),
        finished_(space_.template allocate<u8>(slots)),
        scratch_words_(run_.stage_words()),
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

  [[nodiscard]] ChainLaunch launch_of(Slots slots, Purpose purpose) const {
    ChainLaunch launch = space_.chain_launch(slots, purpose);
    launch.seed = seed_;
    if (run_.rejects_disconnected) launch.is_finished = finished_.get();
    return launch;
  }

  void reset(Slots slots) override {
    space_.stream.zero(finished_.get(), slots.count);
    space_.replicate(tables_.chain_start, tables_.chain.state_words, space_.state_of(0), slots.count);
    space_.stream.zero(outcomes_.get(), slots.count * sizeof(Counters));
  }

  void propose(Slots slots, const std::vector<StepRange>& ranges, const std::stop_token& stop) override {
    ChainLaunch launch = launch_of(slots, Purpose::kChain);
    launch.outcomes = outcomes_.get();
    launch.common_range = ranges.front();
    if (run_.layout->schedule.paper_clock() != nullptr) {
      space_.stream.upload(ranges_.get(), ranges.data(), ranges.size() * sizeof(StepRange));
      launch.ranges = ranges_.get();
    }
    u64 longest = 0;
    for (const StepRange& range : ranges) longest = std::max(longest, range.size());
    const u64 wanted = run_.steps_per_launch > 0 ? run_.steps_per_launch : ~u64{0};
    launch.steps = static_cast<u32>(std::min<u64>(launch.steps, wanted));
    // A step that searches the graph takes one thread far longer than others take a warp.
    constexpr u32 kMostSearchingSteps = 256;
    if (tables_.chain.constraint == Constraint::kComponents)
      launch.steps = std::min(launch.steps, kMostSearchingSteps);
    run_.layout->opens_pools(std::min(wanted, longest)) ? sweep_open_pools(launch, slots.count, stop)
                                                        : step_in_place(launch, slots.count, longest, stop);
    space_.stream.wait();
  }

  /// Makes the steps of the common range.
  void sweep_open_pools(ChainLaunch launch, u32 count, const std::stop_token& stop) {
    u64 unchecked = 0;
    tables_.tiers.for_each_stretch(launch.common_range, [&](Tier tier, StepRange stretch) {
      launch.common_range = stretch;
      for (launch.done = 0; launch.done < stretch.size(); launch.done += launch.steps) {
        launch_sweeps(space_.stream, tier, space_.pool_launch(launch, count), count);
        unchecked += launch.part_of(stretch).size();
        if (unchecked < kLongestLaunch && unchecked * count < kMostProposalsAtOnce) continue;
        unchecked = 0;
        space_.stream.wait();
        throw_if_stopped(stop);
      }
    });
    space_.refill_edge_sets(launch, count);
  }

  /// Makes the `longest` proposals of the longest range, in as many launches as that takes.
  void step_in_place(ChainLaunch launch, u32 count, u64 longest, const std::stop_token& stop) {
    const u32 steps = launch.steps;
    // A warp pays off only if it has 32 steps to judge, and a graph in which they can miss each other.
    const bool by_warp = steps >= kWarpLanes && tables_.chain.stubs.stub_count >= 2 * kWarpLanes;
    with_chain_kind(tables_.chain, [&]<class Kind>(Kind) {
      for (u64 launches = 1; launch.done < longest; launch.done += steps, ++launches) {
        if (!Kind::kIsLocal || !by_warp) {
          space_.stream.for_each(count, ThreadChain<Kind>{launch});
        } else if constexpr (Kind::kIsLocal) {
          space_.stream.for_each_team(count, kWarpLanes, WarpChain<Kind>{launch}, WarpChain<Kind>::kSharedWords);
        }
        if (launches % ceil_div(kLongestLaunch / 64, steps) != 0) continue;
        space_.stream.wait();
        throw_if_stopped(stop);
      }
    });
  }

  void trade(Slots slots, const TradeRounds& rounds, const std::stop_token& stop) override {
    const ChainLaunch launch = launch_of(slots, Purpose::kPoolTrade);
    with_index_type(tables_.chain.wide, [&]<class Index>(Index) {
      using Kernel = TradePool<Index>;
      const auto run_stage = [&](Kernel::Stage stage, u32 round) {
        space_.stream.for_each_team(
            slots.count, Kernel::kMostThreads,
            Kernel{launch, rounds.shape, scratch_.get(), scratch_words_, rounds.step_of(round), stage});
        space_.stream.wait();
        throw_if_stopped(stop);
      };
      run_stage(Kernel::Stage::kOpen, 0);
      for (u32 round = 0; round < rounds.count; ++round) run_stage(Kernel::Stage::kRound, round);
      run_stage(Kernel::Stage::kClose, rounds.count - 1);
    });
    space_.refill_edge_sets(launch, slots.count);
  }

  void relabel(Slots slots) override {
    const ChainLaunch launch = launch_of(slots, Purpose::kRelabelling);
    with_index_type(tables_.chain.wide, [&]<class Index>(Index) {
      space_.stream.for_each_team(slots.count, Relabel<Index>::kMostThreads,
                                  Relabel<Index>{launch, scratch_.get(), scratch_words_});
    });
  }

  void keep_connected(Slots slots) override {
    with_index_type(tables_.chain.wide, [&]<class Index>(Index) {
      space_.stream.for_each_team(slots.count, KeepConnected<Index>::kMostThreads,
                                  KeepConnected<Index>{launch_of(slots, Purpose::kChain), tables_.chain_start,
                                                       scratch_.get(), scratch_words_});
    });
    space_.stream.download(is_finished_.data(), finished_.get(), slots.count);
  }

  const Tables& tables_;
  GpuWorkspace<Gpu> space_;
  std::shared_ptr<u64> outcomes_;
  std::shared_ptr<StepRange> ranges_;
  std::shared_ptr<u8> finished_;
  u64 scratch_words_;
  std::shared_ptr<u32> scratch_;
};

}  // namespace jdmix
