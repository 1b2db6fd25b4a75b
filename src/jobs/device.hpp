#pragma once

#include <memory>
#include <optional>
#include <string>

#include "jobs/executor.hpp"

namespace jdmix {

/// The CPU or one GPU, made ready for one job, which must outlive it and its executors.
class Device {
 public:
  /// How the driver should cut a job up for this device.
  struct Sizes {
    u32 workers;  ///< Executors to run side by side.
    u32 slots;    ///< Replicas in each.
    u32 piece;    ///< Samples to fetch at once.
  };

  virtual ~Device() = default;

  [[nodiscard]] virtual std::string description() const = 0;
  /// CUDA's ordinal; none for the CPU.
  [[nodiscard]] virtual std::optional<int> gpu() const = 0;
  /// For `samples` samples, each of which takes `output_bytes` on the host. Throws if not even one fits.
  [[nodiscard]] virtual Sizes sizes(u64 samples, u64 output_bytes) const = 0;
  /// Throws unless this many replicas fit at once. Returns the number of executors to spread them over.
  [[nodiscard]] virtual u32 resident_executors(u64 replicas) const = 0;
  /// That of the job's method.
  [[nodiscard]] virtual std::shared_ptr<Executor> executor(u32 slots) const = 0;
  [[nodiscard]] virtual std::shared_ptr<void> own_memory(usize bytes) const = 0;
  /// Host memory that this device fills quickly.
  [[nodiscard]] virtual std::shared_ptr<void> host_memory(usize bytes) const = 0;
};

}  // namespace jdmix
