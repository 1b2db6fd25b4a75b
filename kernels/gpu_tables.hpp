#pragma once

#include <memory>

#include "pool_tiers.hpp"

namespace jdmix {

/// A job's tables in device memory, which all executors on that device share.
template <class Gpu>
class GpuTables {
 public:
  /// A function that copies a vector to the device, for as long as these tables live.
  auto uploader() {
    return [this]<class T>(const std::vector<T>& table) -> const T* {
      T* copy = static_cast<T*>(memory_.emplace_back(stream_.allocate(table.size() * sizeof(T))).get());
      stream_.upload(copy, table.data(), table.size() * sizeof(T));
      return copy;
    };
  }

  /// `layout` and `start` are those of the job's chain; for `factor`, of the chain of its blocks.
  GpuTables(const Job& job, const Gpu& gpu, const ChainLayout& layout, const std::vector<u32>& start)
      : tiers(layout, gpu.shared_words()), stream_(gpu) {
    const auto upload = uploader();
    vertex_of = upload(job.vertex_of);
    chain = layout.tables(upload);
    chain.pools.shapes = upload(tiers.shapes());
    chain_start = upload(start);
    stubs = &job.stubs() == &layout.stubs ? chain.stubs : job.stubs().tables(upload);
    if (job.statistics) statistics = job.statistics->tables(upload);
  }

  /// What a `GpuWorkspace` allocates for each slot.
  [[nodiscard]] u64 workspace_words() const {
    return chain.state_words + tiers.spill_words() + statistics.scratch_words + 2 * u64{statistics.tally_count};
  }

  PoolTiers tiers;
  StubTables stubs{};  ///< Those of the samples.
  ChainTables chain{};
  StatisticsTables statistics{};
  const u32* vertex_of = nullptr;
  const u32* chain_start = nullptr;

 private:
  Gpu::Stream stream_;
  std::vector<std::shared_ptr<void>> memory_;
};

/// What an executor asks of a GPU.
struct GpuNeeds {
  u64 slot_bytes;
  u64 slots_to_fill;  ///< With fewer, some of the GPU is idle.
  u32 slot_multiple;
};

}  // namespace jdmix
