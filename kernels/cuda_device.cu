#include <dlfcn.h>

#include "cuda_device.hpp"
#include "cuda_gpu.cuh"
#include "gpu_device.hpp"

namespace jdmix {
namespace {

std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

/// The newest CUDA that the driver supports, or 0 without a driver. The runtime's own query would start the
/// driver.
int driver_version() {
  void* driver = dlopen("libcuda.so.1", RTLD_LAZY);
  if (driver == nullptr) return 0;
  const auto query = reinterpret_cast<int (*)(int*)>(dlsym(driver, "cuDriverGetVersion"));
  int version = 0;
  return query != nullptr && query(&version) == 0 ? version : 0;
}

}  // namespace

std::optional<CudaObstacle> driver_obstacle() {
  static const int kVersion = driver_version();
  if (kVersion == 0) return CudaObstacle{"no NVIDIA driver was found", false};
  // A driver runs the programs of every toolkit with its own major version.
  if (kVersion / 1000 >= CUDART_VERSION / 1000) return std::nullopt;
  return CudaObstacle{"the NVIDIA driver is too old: it supports CUDA " + version_text(kVersion) +
                          ", and this build of jdmix needs CUDA " + version_text(CUDART_VERSION),
                      true};
}

int cuda_device_count() {
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaErrorNoDevice) check(status, "start");
  return count;
}

std::unique_ptr<Device> make_cuda_device(const Job& job, int ordinal) {
  return make_gpu_device(job, CudaGpu(ordinal));
}

}  // namespace jdmix
