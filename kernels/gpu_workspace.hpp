// What the executors of a GPU have in common.
#pragma once

#include <algorithm>

#include "gpu_tables.hpp"
#include "replicate.hpp"
#include "statistics_kernel.hpp"
#include "support/monitor.hpp"
#include "warp_chain.hpp"

namespace jdmix {

/// A stream with the replicas of a chain, and the way out for finished samples. Both executors build on it.
template <class Gpu>
class GpuWorkspace {
 public:
  GpuWorkspace(const Job& job, const Gpu& gpu, const GpuTables<Gpu>& tables, u32 slots)
      : stream(gpu),
        job_(job),
        tables_(tables),
        states_(allocate<u32>(slots * tables.chain.state_words)),
        spill_(allocate<u32>(slots * tables.tiers.spill_words())),
        scratch_(allocate<u32>(slots * tables.statistics.scratch_words)),
        tallies_(allocate<u64>(u64{slots} * tables.statistics.tally_count)) {}

  template <class T>
  std::shared_ptr<T> allocate(u64 count) {
    return std::static_pointer_cast<T>(stream.allocate(count * sizeof(T)));
  }

  [[nodiscard]] u32* state_of(u32 slot) const { return states_.get() + slot * tables_.chain.state_words; }

  void replicate(const u32* source, u64 words, u32* slots, u32 count) {
    stream.for_each_cell(count, static_cast<u32>(words / 4), Replicate{source, slots, words});
  }

  [[nodiscard]] ChainLaunch chain_launch(u64 first_replica, u32 count, Purpose purpose) const {
    const u64 most_steps = std::min<u64>(kLongestLaunch, ceil_div<u64>(kMostProposalsAtOnce, count));
    ChainLaunch launch{};
    launch.tables = tables_.chain;
    launch.states = states_.get();
    launch.seed = job_.seed;
    launch.first_replica = first_replica;
    launch.steps =
        static_cast<u32>(job_.steps_per_launch > 0 ? std::min(job_.steps_per_launch, most_steps) : most_steps);
    launch.purpose = purpose;
    return launch;
  }

  [[nodiscard]] ClassLaunch class_launch(const ChainLaunch& chain, u32 count,
                                         const StepRange* parts = nullptr) const {
    return {chain, parts, spill_.get(), tables_.tiers.spill_words(), count, 0};
  }

  /// Makes the steps of the common range on open classes.
  void sweep_classes(ChainLaunch launch, u32 count, const std::stop_token& stop) {
    u64 unchecked = 0;
    tables_.tiers.for_each_stretch(launch.common_range, [&](Tier tier, StepRange stretch) {
      launch.common_range = stretch;
      for (launch.done = 0; launch.done < stretch.size(); launch.done += launch.steps) {
        launch_sweeps(stream, tier, class_launch(launch, count), count);
        unchecked += launch.part_of(stretch).size();
        if (unchecked < kLongestLaunch && unchecked * count < kMostProposalsAtOnce) continue;
        unchecked = 0;
        stream.wait();
        throw_if_stopped(stop);
      }
    });
    refill_edge_sets(launch, count);
  }

  void refill_edge_sets(const ChainLaunch& launch, u32 count) {
    if (tables_.chain.set_words == 0) return;
    with_index_type(tables_.chain.wide, [&]<class Index>(Index) {
      stream.for_each_team(count, RefillEdgeSets<Index>::kMostThreads, RefillEdgeSets<Index>{launch});
    });
  }

  /// Makes the `longest` proposals of the longest range in place, in as many launches as that takes.
  void run_chain(ChainLaunch launch, u32 count, u64 longest, const std::stop_token& stop) {
    const u32 steps = launch.steps;
    // A warp pays off only if it has 32 steps to judge, and a graph in which they can miss each other.
    const bool by_warp = steps >= kWarpLanes && tables_.chain.stubs.stub_count >= 2 * kWarpLanes;
    with_chain_kind(tables_.chain, [&]<class Kind>(Kind) {
      for (u64 launches = 1; launch.done < longest; launch.done += steps, ++launches) {
        if (by_warp) {
          stream.for_each_team(count, kWarpLanes, WarpChain<Kind>{launch}, WarpChain<Kind>::kSharedWords);
        } else {
          stream.for_each(count, ThreadChain<Kind>{launch});
        }
        if (launches % ceil_div(kLongestLaunch / 64, steps) != 0) continue;
        stream.wait();
        throw_if_stopped(stop);
      }
    });
  }

  /// `owners` are those of slot 0, and those of the others follow `stride` words apart.
  void measure(const u32* owners, u64 stride, u32 count) {
    with_index_type(job_.stubs().wide, [&]<class Index>(Index) {
      stream.for_each_team(count, kWarpLanes,
                           MeasureReplicas<Index>{tables_.stubs, tables_.statistics, owners, stride,
                                                  scratch_.get(), tallies_.get()});
    });
  }

  void write(const u32* owners, u64 stride, u32 first_slot, u32 count, const Destination& destination) {
    if (destination.tallies != nullptr) {
      const u64 each = tables_.statistics.tally_count;
      stream.download(destination.tallies, tallies_.get() + first_slot * each, count * each * sizeof(u64));
    }
    if (destination.edges == nullptr) return;
    if (destination.edges_on_device) {
      emit(owners + first_slot * stride, stride, count, destination.wide_edges, destination.edges);
      return stream.wait();
    }
    if (!destination.is_staged) stage_edges(owners + first_slot * stride, stride, count, destination.wide_edges);
    const u64 bytes = sample_bytes(destination.wide_edges);
    stream.download(destination.edges, output_.get() + (destination.is_staged ? first_slot * bytes : 0),
                    count * bytes);
  }

  void stage_edges(const u32* owners, u64 stride, u32 count, bool wide_edges) {
    if (const u64 bytes = count * sample_bytes(wide_edges); bytes > output_bytes_) {
      output_.reset();
      output_ = allocate<std::byte>(output_bytes_ = bytes);
    }
    emit(owners, stride, count, wide_edges, output_.get());
  }

  Gpu::Stream stream;

 private:
  // A launch is short enough to stop promptly and to stay clear of a display's watchdog.
  static constexpr u32 kLongestLaunch = 1 << 20;
  static constexpr u64 kMostProposalsAtOnce = u64{1} << 32;

  [[nodiscard]] u64 sample_bytes(bool wide_edges) const {
    return u64{tables_.stubs.stub_count} * (wide_edges ? 4 : 2);
  }

  void emit(const u32* owners, u64 stride, u32 count, bool wide_edges, void* output) {
    with_index_type(job_.stubs().wide, [&]<class Index>(Index) {
      with_index_type(wide_edges, [&]<class Output>(Output) {
        const EdgeWriter<Index, Output> writer{
            tables_.stubs, tables_.vertex_of, owners, stride, static_cast<Output*>(output), count};
        stream.for_each_cell(writer.groups(), tables_.stubs.stub_count / 2, writer);
      });
    });
  }

  const Job& job_;
  const GpuTables<Gpu>& tables_;
  std::shared_ptr<u32> states_;
  std::shared_ptr<u32> spill_;
  std::shared_ptr<u32> scratch_;
  std::shared_ptr<u64> tallies_;
  std::shared_ptr<std::byte> output_;
  u64 output_bytes_ = 0;
};

}  // namespace jdmix
