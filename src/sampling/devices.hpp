#pragma once

#include <memory>
#include <vector>

#include "layout/job.hpp"
#include "support/monitor.hpp"

namespace jdmix {

using Devices = std::vector<std::unique_ptr<Device>>;

/// Throws at once if the settings are malformed, or demand a GPU that has no usable driver.
void check_execution(const Execution& execution);

/// Opens the devices that `execution` names, and tells the user. `work` is the job's size in proposals or their
/// equivalent: "auto" does not start CUDA for a job that the CPU would finish first.
Devices open_devices(const Job& job, const Execution& execution, double work, const Monitor& monitor);

std::string describe(const Devices& devices);

}  // namespace jdmix
