// A GPU as the driver sees it, generic in the `Gpu` that holds the memory and launches the kernels. The product
// uses CudaGpu (cuda_gpu.cuh). The tests also use an emulation on the host, which runs all the rest unchanged.
#pragma once

#include <string>

#include "gpu_chain.hpp"
#include "gpu_factor.hpp"
#include "jobs/device.hpp"
#include "support/machine.hpp"

namespace jdmix {

template <class Gpu, class OwnExecutor>
class GpuDevice final : public Device {
 public:
  GpuDevice(const Job& job, Gpu gpu)
      : job_(job), gpu_(std::move(gpu)), tables_(job, gpu_), needs_(OwnExecutor::needs(job, gpu_, tables_)) {}

  [[nodiscard]] std::string description() const override { return gpu_.description(); }
  [[nodiscard]] std::optional<int> gpu() const override { return gpu_.ordinal(); }

  // Executors take turns, so that some sample while the samples of another cross the bus.
  [[nodiscard]] Sizes sizes(u64 samples, u64 output_bytes) const override {
    constexpr u64 kPieceBytes = u64{8} << 20;
    constexpr u64 kBatchEdges = u64{1} << 27;
    constexpr u64 kMostWorkers = 3;
    constexpr u64 kMostSlots = u64{1} << 20;
    const u64 piece = std::max<u64>(kPieceBytes / output_bytes, 1);
    u64 slots =
        std::max(std::min(kBatchEdges / (job_.stubs().edge_count() + 1), kMostSlots), needs_.slots_to_fill);
    slots = std::min(round_up<u64>(slots, needs_.slot_multiple), samples);
    u64 workers = std::min(ceil_div(samples, slots), kMostWorkers);
    const u64 budget = gpu_.free_bytes() / 8 * 7;
    const auto bytes = [&] { return slots * (needs_.slot_bytes + output_bytes); };
    if (workers * bytes() > budget) workers = 2;
    while (slots > 1 && workers * bytes() > budget) slots -= ceil_div<u64>(slots, 8);
    if (workers * bytes() > budget) workers = 1;
    require(bytes(), "making one sample");
    return {static_cast<u32>(workers), static_cast<u32>(slots), static_cast<u32>(std::min(piece, slots))};
  }

  [[nodiscard]] u32 resident_executors(u64 replicas) const override {
    require(replicas * needs_.slot_bytes, "keeping " + std::to_string(replicas) + " replicas");
    return 1;
  }

  [[nodiscard]] std::shared_ptr<Executor> executor(u32 slots) const override {
    return std::make_shared<OwnExecutor>(job_, gpu_, tables_, slots);
  }

  [[nodiscard]] std::shared_ptr<void> own_memory(usize bytes) const override {
    return typename Gpu::Stream(gpu_).allocate(bytes);
  }
  [[nodiscard]] std::shared_ptr<void> host_memory(usize bytes) const override { return gpu_.pinned_memory(bytes); }

 private:
  void require(u64 bytes, const std::string& purpose) const {
    if (const u64 free = gpu_.free_bytes(); bytes > free) {
      throw MachineError(purpose + " needs " + format_bytes(static_cast<double>(bytes)) + " on " + description() +
                         ", and " + format_bytes(static_cast<double>(free)) + " is free");
    }
  }

  const Job& job_;
  Gpu gpu_;
  OwnExecutor::Tables tables_;
  GpuNeeds needs_;
};

template <class Gpu>
std::unique_ptr<Device> make_gpu_device(const Job& job, Gpu gpu, const ChainRun& /*run*/) {
  return std::make_unique<GpuDevice<Gpu, GpuChainExecutor<Gpu>>>(job, std::move(gpu));
}

template <class Gpu>
std::unique_ptr<Device> make_gpu_device(const Job& job, Gpu gpu, const FactorRun& /*run*/) {
  return std::make_unique<GpuDevice<Gpu, GpuFactorExecutor<Gpu>>>(job, std::move(gpu));
}

template <class Gpu>
std::unique_ptr<Device> make_gpu_device(const Job& job, const Gpu& gpu) {
  return std::visit([&](const auto& run) { return make_gpu_device(job, gpu, run); }, job.run);
}

}  // namespace jdmix
