#pragma once

#include <memory>

#include "cpu/routines.hpp"
#include "jobs/device.hpp"
#include "jobs/job.hpp"

namespace jdmix {

/// Each of its executors runs on one thread. `threads` is 0 for every usable core.
std::unique_ptr<Device> make_cpu_device(const Job& job, u32 threads,
                                        const Routines& routines = available_routines().front());

}  // namespace jdmix
