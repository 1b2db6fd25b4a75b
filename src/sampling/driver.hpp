#pragma once

#include <functional>

#include "jdmix/sampler.hpp"
#include "sampling/devices.hpp"

namespace jdmix {

struct Order {
  std::vector<SampleRange> ranges;
  u32 index_bytes = 0;   ///< 0 leaves the edges out.
  u32 batch = 0;         ///< As in `Execution`.
  bool in_order = true;  ///< As in `Request`.
};

/// The one driver of all devices. Each executor has a thread and two buffers on the host, so that sampling,
/// copying and `receive` overlap. In order, `receive` runs on the calling thread.
void drive(const Job& job, const Devices& devices, const Order& order,
           const std::function<void(const Batch&)>& receive, Monitor& monitor);

/// Makes samples that stay in the device's own memory, in 32 bits.
std::shared_ptr<void> drive_in_place(const Job& job, const Device& device, SampleRange range, Monitor& monitor);

}  // namespace jdmix
