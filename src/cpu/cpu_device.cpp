#include "cpu/cpu_device.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cpu/cpu_chain.hpp"
#include "cpu/cpu_factor.hpp"
#include "support/machine.hpp"

namespace jdmix {
namespace {

template <class OwnExecutor>
class CpuDevice final : public Device {
 public:
  CpuDevice(const Job& job, u32 threads, const Routines& routines)
      : job_(job),
        routines_(routines),
        needs_(OwnExecutor::needs(std::get<typename OwnExecutor::Run>(job.run), routines)),
        threads_(threads > 0 ? threads : usable_cores()) {}

  [[nodiscard]] std::string description() const override {
    return fmt::format("CPU, {} thread{}, {}", threads_, threads_ == 1 ? "" : "s", routines_.name);
  }

  [[nodiscard]] std::optional<int> gpu() const override { return std::nullopt; }

  [[nodiscard]] Sizes sizes(u64 samples, u64 output_bytes) const override {
    constexpr u64 kCacheBytes = u64{512} << 10;
    constexpr u64 kVectorBytes = u64{256} << 20;  // The most that a thread spends to fill the lanes of a vector.
    const u64 slot_bytes = replica_bytes() + 2 * output_bytes;
    u64 slots = std::clamp<u64>(kCacheBytes / slot_bytes, 1, needs_.most_slots);
    slots = std::min(round_up<u64>(slots, needs_.lanes), ceil_div<u64>(samples, threads_));
    while (slots > 1 && worker_bytes(slots, slot_bytes) > kVectorBytes) slots /= 2;
    u64 workers = std::min<u64>(threads_, ceil_div(samples, slots));
    if (workers * worker_bytes(slots, slot_bytes) > 64 * kCacheBytes) {
      const u64 budget = free_memory() / 4 * 3;
      while (slots > 1 && workers * worker_bytes(slots, slot_bytes) > budget) slots /= 2;
      workers = std::clamp<u64>(budget / worker_bytes(slots, slot_bytes), 1, workers);
      require_memory(worker_bytes(slots, slot_bytes), "making one sample");
    }
    return {static_cast<u32>(workers), static_cast<u32>(slots), static_cast<u32>(slots)};
  }

  [[nodiscard]] u32 resident_executors(u64 replicas) const override {
    require_memory(replicas * replica_bytes(), fmt::format("keeping {} replicas", replicas));
    return threads_;
  }

  [[nodiscard]] std::shared_ptr<Executor> executor(u32 slots) const override {
    return std::make_shared<OwnExecutor>(job_, routines_, slots);
  }

  [[nodiscard]] std::shared_ptr<void> own_memory(usize bytes) const override { return allocate_aligned(bytes); }
  [[nodiscard]] std::shared_ptr<void> host_memory(usize bytes) const override { return allocate_aligned(bytes); }

 private:
  [[nodiscard]] u64 replica_bytes() const { return sizeof(ChainTally) + sizeof(u32) * needs_.slot_words; }

  [[nodiscard]] u64 worker_bytes(u64 slots, u64 slot_bytes) const {
    const u64 of_moves = needs_.scratch_words + (slots > 1 ? needs_.more_words_in_lanes : 0);
    return slots * slot_bytes +
           sizeof(u32) * (of_moves + (job_.statistics ? job_.statistics->scratch_words() : 0));
  }

  const Job& job_;
  Routines routines_;
  CpuNeeds needs_;
  u32 threads_;
};

std::unique_ptr<Device> device_for(const ChainRun& /*run*/, const Job& job, u32 threads,
                                   const Routines& routines) {
  return std::make_unique<CpuDevice<CpuChainExecutor>>(job, threads, routines);
}

std::unique_ptr<Device> device_for(const FactorRun& /*run*/, const Job& job, u32 threads,
                                   const Routines& routines) {
  return std::make_unique<CpuDevice<CpuFactorExecutor>>(job, threads, routines);
}

}  // namespace

std::unique_ptr<Device> make_cpu_device(const Job& job, u32 threads, const Routines& routines) {
  return std::visit([&](const auto& run) { return device_for(run, job, threads, routines); }, job.run);
}

}  // namespace jdmix
