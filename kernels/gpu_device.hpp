// A GPU as the driver sees it, generic in the `Gpu` that holds the memory and launches the kernels. The product
// uses CudaGpu (cuda_gpu.cuh). The tests also use an emulation on the host, which runs all the rest unchanged.
#pragma once

#include <string>

#include "gpu_executors.hpp"
#include "support/machine.hpp"

namespace jdmix {

template <class Gpu>
class GpuDevice final : public Device {
 public:
  GpuDevice(const Job& job, Gpu gpu) : job_(job), gpu_(std::move(gpu)), tables_(job, gpu_) {}

  [[nodiscard]] std::string description() const override { return gpu_.description(); }
  [[nodiscard]] std::optional<int> gpu() const override { return gpu_.ordinal(); }

  // Executors take turns, so that some sample while the samples of another cross the bus.
  [[nodiscard]] Sizes sizes(u64 samples, u64 output_bytes) const override {
    constexpr u64 kPieceBytes = u64{8} << 20;
    constexpr u64 kBatchEdges = u64{1} << 27;
    constexpr u64 kMostWorkers = 3;
    constexpr u64 kMostSlots = u64{1} << 20;
    const u64 piece = std::max<u64>(kPieceBytes / output_bytes, 1);
    const u64 filling = job_.chain || job_.statistics ? gpu_.resident_warps() : gpu_.resident_warps() / 8;
    u64 slots = std::clamp(kBatchEdges / (job_.stubs().edge_count() + 1), filling, kMostSlots);
    if (job_.steps_per_launch > 0 && job_.steps_per_launch < kWarpLanes)
      slots = std::max(slots, filling * kWarpLanes);
    slots = std::min(round_up<u64>(slots, job_.chain ? kWarpLanes : TeamTask::kSlots), samples);
    u64 workers = std::min(ceil_div(samples, slots), kMostWorkers);
    const u64 budget = gpu_.free_bytes() / 8 * 7;
    const auto bytes = [&] { return executor_bytes(slots) + slots * output_bytes; };
    if (workers * bytes() > budget) workers = 2;
    while (slots > 1 && workers * bytes() > budget) slots -= ceil_div<u64>(slots, 8);
    if (workers * bytes() > budget) workers = 1;
    require(bytes(), "making one sample");
    return {static_cast<u32>(workers), static_cast<u32>(slots), static_cast<u32>(std::min(piece, slots))};
  }

  [[nodiscard]] u32 resident_executors(u64 replicas) const override {
    require(executor_bytes(replicas), "keeping " + std::to_string(replicas) + " replicas");
    return 1;
  }

  [[nodiscard]] std::unique_ptr<ChainExecutor> chain_executor(u32 slots) const override {
    return std::make_unique<GpuChainExecutor<Gpu>>(job_, gpu_, tables_, slots);
  }

  [[nodiscard]] std::unique_ptr<Executor> factor_executor(u32 slots) const override {
    return std::make_unique<GpuFactorExecutor<Gpu>>(job_, gpu_, tables_, slots);
  }

  [[nodiscard]] std::shared_ptr<void> own_memory(usize bytes) const override {
    return typename Gpu::Stream(gpu_).allocate(bytes);
  }
  [[nodiscard]] std::shared_ptr<void> host_memory(usize bytes) const override { return gpu_.pinned_memory(bytes); }

 private:
  [[nodiscard]] u64 executor_bytes(u64 slots) const {
    const u64 words = tables_.chain.state_words + tables_.tiers.spill_words() + tables_.statistics.scratch_words +
                      2 * u64{tables_.statistics.tally_count} + job_.chain_layout().other_scratch_words();
    const u64 chain = slots * (sizeof(u32) * words + sizeof(Counters) + sizeof(StepRange));
    return job_.chain
               ? chain
               : chain + slots * sizeof(u32) * (job_.factor->work_start().size() + tables_.factor.spill_words);
  }

  void require(u64 bytes, const std::string& purpose) const {
    if (const u64 free = gpu_.free_bytes(); bytes > free) {
      throw MachineError(purpose + " needs " + format_bytes(static_cast<double>(bytes)) + " on " + description() +
                         ", and " + format_bytes(static_cast<double>(free)) + " is free");
    }
  }

  const Job& job_;
  Gpu gpu_;
  GpuTables<Gpu> tables_;
};

}  // namespace jdmix
