// The door to CUDA, free of CUDA types. no_cuda.cpp stands in for cuda_device.cu in a build without it.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "jobs/device.hpp"

namespace jdmix {

/// Why no GPU can be used.
struct CudaObstacle {
  std::string reason;
  bool is_fault;  ///< There seems to be a GPU, so the user should hear of this even without asking for one.
};

/// Looks at the driver's version only, which takes no time, unlike starting CUDA.
std::optional<CudaObstacle> driver_obstacle();

/// Starts CUDA. Returns 0 if there is no GPU that this process may see.
int cuda_device_count();

std::unique_ptr<Device> make_cuda_device(const Job& job, int ordinal);

}  // namespace jdmix
