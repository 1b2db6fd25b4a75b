#pragma once

#include <memory>
#include <vector>

#include "jobs/device.hpp"
#include "support/monitor.hpp"

namespace jdmix {

using Devices = std::vector<std::unique_ptr<Device>>;

/// Throws at once if the settings are malformed, or demand a GPU that has no usable driver.
void check_execution(const Execution& execution);

struct Workload {
  double replicas;
  double proposals_each;  ///< Or their equivalent in time.
};

/// CUDA is slow to start, and a GPU is slower than a core on any single replica.
bool gpu_ends_sooner(Workload work, u32 threads);

/// Opens the devices that `execution` names, and tells the user. "auto" takes a GPU only if that ends sooner.
Devices open_devices(const Job& job, const Execution& execution, Workload work, const Monitor& monitor);

std::string describe(const Devices& devices);

}  // namespace jdmix
