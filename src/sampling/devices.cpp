#include "sampling/devices.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "cpu/cpu_device.hpp"
#include "cuda_device.hpp"
#include "support/fail.hpp"
#include "support/machine.hpp"

namespace jdmix {
namespace {

constexpr u32 kMostThreads = 4096;

/// The GPUs that a device's name lists; none for "auto" and "cpu".
std::vector<int> named_gpus(std::string_view device) {
  if (device == "auto" || device == "cpu") return {};
  if (device == "cuda") return {0};
  std::vector<int> ordinals;
  const char* end = device.data() + device.size();
  for (const char* at = device.data() + 5; device.starts_with("cuda:"); ++at) {
    int ordinal = 0;
    const auto [after, error] = std::from_chars(at, end, ordinal);
    if (error != std::errc() || ordinal < 0 || std::ranges::count(ordinals, ordinal) > 0) break;
    ordinals.push_back(ordinal);
    if (after == end) return ordinals;
    if (*(at = after) != ',') break;
  }
  fail("there is no device '{}'; choose auto, cpu, cuda, or different GPUs as in cuda:0,1", device);
}

Devices open_named(const Job& job, const std::vector<int>& ordinals) {
  Devices devices;
  const int count = cuda_device_count();
  for (const int ordinal : ordinals) {
    if (ordinal >= count) {
      fail<MachineError>("cannot use cuda:{}: this process sees {} GPUs; check CUDA_VISIBLE_DEVICES", ordinal,
                         count);
    }
    devices.push_back(make_cuda_device(job, ordinal));
  }
  return devices;
}

int own_gpu(const Execution& execution) {
  return static_cast<int>(execution.rank_on_node) % std::max(cuda_device_count(), 1);
}

std::unique_ptr<Device> open_best(const Job& job, const Execution& execution, Workload work,
                                  const Monitor& monitor) {
  const u32 threads = execution.threads;
  if (const auto obstacle = driver_obstacle()) {
    if (obstacle->is_fault) monitor.warn(obstacle->reason);
  } else if (gpu_ends_sooner(work, threads > 0 ? threads : usable_cores())) {
    try {
      if (cuda_device_count() > 0) return make_cuda_device(job, own_gpu(execution));
    } catch (const MachineError& error) {
      monitor.warn(error.what());
    }
  }
  return make_cpu_device(job, threads);
}

}  // namespace

bool gpu_ends_sooner(Workload work, u32 threads) {
  constexpr double kStartSeconds = 0.5;
  // Proposals a second.
  constexpr double kCoreRate = 1.2e8;
  constexpr double kWarpRate = 1.5e7;
  constexpr double kGpuRate = 1e10;
  const double on_gpu = kStartSeconds + work.proposals_each * std::max(1 / kWarpRate, work.replicas / kGpuRate);
  return on_gpu < std::ceil(work.replicas / threads) * work.proposals_each / kCoreRate;
}

void check_execution(const Execution& execution) {
  if (execution.threads > kMostThreads)
    fail("{} threads are past the limit of {}", execution.threads, kMostThreads);
  if (named_gpus(execution.device).empty()) return;
  if (const auto obstacle = driver_obstacle())
    fail<MachineError>("cannot use `--device {}`: {}", execution.device, obstacle->reason);
}

Devices open_devices(const Job& job, const Execution& execution, Workload work, const Monitor& monitor) {
  Devices devices;
  if (execution.device == "cpu") {
    devices.push_back(make_cpu_device(job, execution.threads));
  } else if (execution.device == "auto") {
    devices.push_back(open_best(job, execution, work, monitor));
  } else {
    devices = open_named(
        job, execution.device == "cuda" ? std::vector{own_gpu(execution)} : named_gpus(execution.device));
  }
  monitor.note("device: " + describe(devices));
  return devices;
}

std::string describe(const Devices& devices) {
  std::string text;
  for (const auto& device : devices) text += (text.empty() ? "" : "; ") + device->description();
  return text;
}

}  // namespace jdmix
