#pragma once

#include <memory>

#include "factor_plan.hpp"

namespace jdmix {

/// A job's tables in device memory, which all executors on that device share.
template <class Gpu>
class GpuTables {
 public:
  GpuTables(const Job& job, const Gpu& gpu) : tiers(job.chain_layout(), gpu.shared_words()) {
    typename Gpu::Stream stream(gpu);
    const auto upload = [&]<class T>(const std::vector<T>& table) -> const T* {
      T* copy = static_cast<T*>(memory_.emplace_back(stream.allocate(table.size() * sizeof(T))).get());
      stream.upload(copy, table.data(), table.size() * sizeof(T));
      return copy;
    };
    vertex_of = upload(job.vertex_of);
    chain = job.chain_layout().tables(upload);
    chain.classes.shapes = upload(tiers.shapes());
    chain_start = upload(job.chain ? job.chain_start : job.factor->block_chain_start());
    stubs = job.chain ? chain.stubs : job.factor->stubs.tables(upload);
    if (job.statistics) statistics = job.statistics->tables(upload);
    if (job.factor) factor = FactorPlan(*job.factor, tiers, gpu.shared_words(), upload);
  }

  ClassTiers tiers;
  StubTables stubs{};
  ChainTables chain{};  ///< For `factor`, that of its blocks.
  FactorPlan factor;
  StatisticsTables statistics{};
  const u32* vertex_of = nullptr;
  const u32* chain_start = nullptr;

 private:
  std::vector<std::shared_ptr<void>> memory_;
};

}  // namespace jdmix
