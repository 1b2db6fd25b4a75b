// What the executors of a GPU have in common.
#pragma once

#include <algorithm>
#include <map>

#include "copy_kernels.hpp"
#include "statistics_kernel.hpp"
#include "support/monitor.hpp"
#include "warp_chain.hpp"

namespace jdmix {

/// A job's tables in device memory, which all executors on that device share.
template <class Gpu>
class GpuTables {
 public:
  GpuTables(const Job& job, const Gpu& gpu) {
    typename Gpu::Stream stream(gpu);
    const auto upload = [&]<class T>(const std::vector<T>& table) -> const T* {
      T* copy = static_cast<T*>(memory_.emplace_back(stream.allocate(table.size() * sizeof(T))).get());
      stream.upload(copy, table.data(), table.size() * sizeof(T));
      return copy;
    };
    vertex_of = upload(job.vertex_of);
    chain = (job.chain ? *job.chain : job.factor->block_chain()).tables(upload);
    chain_start = upload(job.chain ? job.chain_start : job.factor->block_chain_start());
    stubs = job.chain ? chain.stubs : job.factor->stubs.tables(upload);
    if (job.statistics) statistics = job.statistics->tables(upload);
    if (!job.factor) return;
    factor = job.factor->tables(upload);
    work_start = upload(job.factor->work_start());
    const auto& matrices = job.factor->matrices();
    std::map<u32, std::vector<u32>, std::greater<>> by_strands;
    for (u32 index = 0; index < matrices.size(); ++index) by_strands[matrices[index].strands].push_back(index);
    for (const auto& [strands, indices] : by_strands)
      trade_teams.push_back({strands, indices.size(), upload(indices)});
  }

  struct TradeTeams {
    u32 strands;
    u64 count;
    const u32* matrix_indices;
  };

  StubTables stubs{};
  ChainTables chain{};  ///< For `factor`, that of its blocks.
  FactorTables factor{};
  StatisticsTables statistics{};
  const u32* vertex_of = nullptr;
  const u32* chain_start = nullptr;
  const u32* work_start = nullptr;
  std::vector<TradeTeams> trade_teams;

 private:
  std::vector<std::shared_ptr<void>> memory_;
};

/// A stream with the replicas of a chain, and the way out for finished samples. Both executors build on it.
template <class Gpu>
class GpuWorkspace {
 public:
  GpuWorkspace(const Job& job, const Gpu& gpu, const GpuTables<Gpu>& tables, u32 slots)
      : stream(gpu),
        job_(job),
        tables_(tables),
        states_(allocate<u32>(slots * tables.chain.state_words)),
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

  /// Makes the `longest` proposals of the longest range, in as many launches as that takes.
  void run_chain(ChainLaunch launch, u32 count, u64 longest, const std::stop_token& stop) {
    // Short enough to stop promptly and to stay clear of a display's watchdog.
    constexpr u64 kLongestLaunch = u64{1} << 20;
    const u64 steps = job_.steps_per_launch > 0 ? std::min(job_.steps_per_launch, kLongestLaunch) : kLongestLaunch;
    launch.tables = tables_.chain;
    launch.states = states_.get();
    launch.seed = job_.seed;
    launch.steps = static_cast<u32>(steps);
    // A warp pays off only if it has 32 steps to judge, and a graph in which they can miss each other.
    const bool by_warp = steps >= kWarpLanes && tables_.chain.stubs.stub_count >= 2 * kWarpLanes;
    with_chain_kind(tables_.chain, [&]<class Kind>(Kind) {
      for (u64 launches = 1; launch.done < longest; launch.done += steps, ++launches) {
        if (by_warp) {
          stream.for_each_team(count, kWarpLanes, WarpChain<Kind>{launch});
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
    const u64 bytes = u64{count} * tables_.stubs.stub_count * (destination.wide_edges ? 4 : 2);
    if (!destination.edges_on_device && bytes > output_bytes_) {
      output_.reset();
      output_ = stream.allocate(output_bytes_ = bytes);
    }
    void* output = destination.edges_on_device ? destination.edges : output_.get();
    with_index_type(job_.stubs().wide, [&]<class Index>(Index) {
      with_index_type(destination.wide_edges, [&]<class Output>(Output) {
        stream.for_each_cell(
            count, tables_.stubs.stub_count / 2,
            EmitEdges<Index, Output>{tables_.stubs, tables_.vertex_of, owners + first_slot * stride, stride,
                                     static_cast<Output*>(output)});
      });
    });
    destination.edges_on_device ? stream.wait() : stream.download(destination.edges, output, bytes);
  }

  Gpu::Stream stream;

 private:
  const Job& job_;
  const GpuTables<Gpu>& tables_;
  std::shared_ptr<u32> states_;
  std::shared_ptr<u32> scratch_;
  std::shared_ptr<u64> tallies_;
  std::shared_ptr<void> output_;
  u64 output_bytes_ = 0;
};

}  // namespace jdmix
