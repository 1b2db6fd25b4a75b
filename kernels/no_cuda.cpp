#include "cuda_device.hpp"
#include "jdmix/error.hpp"

namespace jdmix {
namespace {

constexpr const char* kReason = "this build of jdmix has no CUDA";

}  // namespace

std::optional<CudaObstacle> driver_obstacle() { return CudaObstacle{kReason, false}; }

int cuda_device_count() { return 0; }

std::unique_ptr<Device> make_cuda_device(const Job& /*job*/, int /*ordinal*/) { throw MachineError(kReason); }

}  // namespace jdmix
