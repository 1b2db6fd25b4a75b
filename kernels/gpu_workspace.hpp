// What the executors of a GPU have in common.
#pragma once

#include <algorithm>

#include "gpu_tables.hpp"
#include "jobs/executor.hpp"
#include "moves/edge_writer.hpp"
#include "replicate.hpp"
#include "statistics_kernel.hpp"
#include "support/monitor.hpp"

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

  [[nodiscard]] ChainLaunch chain_launch(Slots slots, Purpose purpose) const {
    ChainLaunch launch{};
    launch.tables = tables_.chain;
    launch.states = states_.get();
    launch.seed = job_.seed;
    launch.first_replica = slots.first_replica;
    launch.steps =
        static_cast<u32>(std::min<u64>(kLongestLaunch, ceil_div<u64>(kMostProposalsAtOnce, slots.count)));
    launch.purpose = purpose;
    return launch;
  }

  [[nodiscard]] PoolLaunch pool_launch(const ChainLaunch& chain, u32 count,
                                       const StepRange* parts = nullptr) const {
    return {chain, parts, spill_.get(), tables_.tiers.spill_words(), count, 0};
  }

  void refill_edge_sets(const ChainLaunch& launch, u32 count) {
    if (tables_.chain.set_words == 0) return;
    with_index_type(tables_.chain.wide, [&]<class Index>(Index) {
      stream.for_each_team(count, RefillEdgeSets<Index>::kMostThreads, RefillEdgeSets<Index>{launch});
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
  [[nodiscard]] u64 sample_bytes(bool wide_edges) const {
    return u64{tables_.stubs.stub_count} * (wide_edges ? 4 : 2);
  }

  void emit(const u32* owners, u64 stride, u32 count, bool wide_edges, void* output) {
    with_index_type(job_.stubs().wide, [&]<class Index>(Index) {
      with_index_type(wide_edges, [&]<class Output>(Output) {
        const EdgeWriter<Index, Output> writer{
            tables_.stubs, tables_.vertex_of,        owners, stride, static_cast<Output*>(output),
            count,         job_.puts_lower_end_first};
        stream.for_each_cell(writer.bundles(), tables_.stubs.stub_count / 2, writer);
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
