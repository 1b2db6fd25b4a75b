#pragma once

#include <memory>
#include <vector>

#include "sampling/devices.hpp"

namespace jdmix {

/// The replicas 0 to `count` - 1 of a job's chain, spread over the executors of some devices, all at its start.
class Resident {
 public:
  Resident(Devices devices, u32 count);

  void load(u32 first, u32 count, const std::vector<u32>& state);
  void advance(Steps steps, Monitor& monitor);
  void measure(Monitor& monitor);
  /// Any edges in `destination` must be wide.
  void fetch(u32 first, u32 count, const Job& job, Destination destination) const;

  [[nodiscard]] u32 size() const { return size_; }
  [[nodiscard]] const Devices& devices() const { return devices_; }

 private:
  struct Part {
    u32 first;
    u32 count;
    std::shared_ptr<ChainExecutor> executor;
  };

  template <class Action>
  void for_each_overlap(u32 first, u32 count, const Action& action) const;

  Devices devices_;
  std::vector<Part> parts_;
  u32 size_;
};

}  // namespace jdmix
