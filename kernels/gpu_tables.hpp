#pragma once

#include <map>
#include <memory>

#include "class_launches.hpp"
#include "factor_kernels.hpp"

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
    if (!job.factor) return;
    factor = job.factor->tables(upload);
    work_start = upload(job.factor->work_start());
    for (const auto& [tier, parts] : tiers.parts())
      block_sweeps.push_back({tier, parts.size(), parts.front().size(), upload(parts)});
    plan_matrices(job.factor->matrices(), upload);
  }

  struct BlockSweeps {
    Tier tier;
    u64 count;
    u64 longest;
    const StepRange* parts;
  };

  struct Matrices {
    u64 count;
    const u32* indices;
  };

  struct TradeTeams {
    u32 strands;
    u32 kernel;
    Matrices matrices;
  };

  ClassTiers tiers;
  StubTables stubs{};
  ChainTables chain{};  ///< For `factor`, that of its blocks.
  FactorTables factor{};
  StatisticsTables statistics{};
  const u32* vertex_of = nullptr;
  const u32* chain_start = nullptr;
  const u32* work_start = nullptr;
  const u32* column_matrices = nullptr;
  Matrices list_matrices{};
  std::vector<BlockSweeps> block_sweeps;
  std::vector<TradeTeams> trade_teams;

 private:
  template <class Upload>
  void plan_matrices(const std::vector<AuxiliaryMatrix>& matrices, const Upload& upload) {
    std::map<std::pair<u32, u32>, std::vector<u32>, std::greater<>> by_launch;
    std::vector<u32> lists;
    std::vector<u32> of_column;
    for (u32 index = 0; index < matrices.size(); ++index) {
      const AuxiliaryMatrix& matrix = matrices[index];
      by_launch[{matrix.strands, trade_kernel_for(matrix)}].push_back(index);
      if (matrix.is_list) lists.push_back(index);
      of_column.insert(of_column.end(), matrix.columns, index);
    }
    for (const auto& [kind, indices] : by_launch)
      trade_teams.push_back({kind.first, kind.second, {indices.size(), upload(indices)}});
    list_matrices = {lists.size(), upload(lists)};
    column_matrices = upload(of_column);
  }

  std::vector<std::shared_ptr<void>> memory_;
};

}  // namespace jdmix
