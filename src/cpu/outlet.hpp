#pragma once

#include <algorithm>

#include "all_measures.hpp"
#include "jobs/executor.hpp"
#include "moves/edge_writer.hpp"
#include "support/aligned_buffer.hpp"

namespace jdmix {

/// Turns replicas whose owners lie `stride` words apart into edges and tallies.
class Outlet {
 public:
  Outlet(const Job& job, const u32* owners, u64 stride)
      : job_(job),
        tables_(job.stubs().tables(OnHost())),
        owners_(owners),
        stride_(stride),
        scratch_(job.statistics ? job.statistics->scratch_words() : 0) {}

  void measure(u32 count) {
    const StatisticsTables statistics = job_.statistics->tables(OnHost());
    tallies_.resize(usize{count} * statistics.tally_count);
    with_index_type(job_.stubs().wide, [&]<class Index>(Index) {
      for (usize slot = 0; slot < count; ++slot) {
        AllMeasures::run(SoloTeam(), tables_, statistics, owners_of<Index>(slot), scratch_.data(),
                         tallies_.data() + slot * statistics.tally_count);
      }
    });
  }

  void write(u32 first_slot, u32 count, const Destination& destination) const {
    if (destination.tallies != nullptr) {
      const usize each = job_.statistics->tally_count();
      std::copy_n(tallies_.data() + first_slot * each, count * each, destination.tallies);
    }
    if (destination.edges == nullptr) return;
    const u32 edges = job_.stubs().edge_count();
    with_index_type(job_.stubs().wide, [&]<class Index>(Index) {
      with_index_type(destination.wide_edges, [&]<class Output>(Output) {
        const EdgeWriter<Index, Output> write{tables_,
                                              job_.vertex_of.data(),
                                              owners_ + first_slot * stride_,
                                              stride_,
                                              static_cast<Output*>(destination.edges),
                                              count,
                                              job_.puts_lower_end_first};
        for (u32 bundle = 0; bundle < write.bundles(); ++bundle) {
          for (u32 edge = 0; edge < edges; ++edge) write(bundle, edge);
        }
      });
    });
  }

 private:
  template <class Index>
  [[nodiscard]] const Index* owners_of(usize slot) const {
    return reinterpret_cast<const Index*>(owners_ + slot * stride_);
  }

  const Job& job_;
  StubTables tables_;
  const u32* owners_;
  u64 stride_;
  AlignedBuffer<u32> scratch_;
  std::vector<u64> tallies_;
};

}  // namespace jdmix
