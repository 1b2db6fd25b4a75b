#include "sampling/resident.hpp"

#include <algorithm>
#include <utility>

namespace jdmix {

Resident::Resident(Devices devices, u32 count) : devices_(std::move(devices)), size_(count) {
  const auto per_device = static_cast<u32>(ceil_div<u64>(count, devices_.size()));
  u32 first = 0;
  for (const auto& device : devices_) {
    const u32 end = first + std::min(per_device, count - first);
    const auto per_executor = static_cast<u32>(ceil_div<u64>(per_device, device->resident_executors(per_device)));
    for (; first < end; first += parts_.back().count) {
      const u32 slots = std::min(per_executor, end - first);
      parts_.push_back({first, slots, std::dynamic_pointer_cast<ChainExecutor>(device->executor(slots))});
      parts_.back().executor->start(first, slots);
    }
  }
}

/// Calls `action(executor, its first slot, slots, replicas before them)` for each part that holds some of a range.
template <class Action>
void Resident::for_each_overlap(u32 first, u32 count, const Action& action) const {
  for (const Part& part : parts_) {
    const u32 begin = std::max(first, part.first);
    const u32 end = std::min(first + count, part.first + part.count);
    if (begin < end) action(*part.executor, begin - part.first, end - begin, usize{begin} - first);
  }
}

void Resident::load(u32 first, u32 count, const std::vector<u32>& state) {
  for_each_overlap(first, count, [&](ChainExecutor& executor, u32 slot, u32 slots, usize) {
    executor.load(slot, slots, state);
  });
}

void Resident::advance(Steps steps, Monitor& monitor) {
  parallel_for(parts_.size(), static_cast<u32>(parts_.size()), monitor, "advancing",
               [&](u64 part, const std::stop_token& stop) { parts_[part].executor->advance(steps, stop); });
}

void Resident::measure(Monitor& monitor) {
  parallel_for(
      parts_.size(), static_cast<u32>(parts_.size()), monitor, "measuring",
      [&](u64 part, const std::stop_token& /*stop*/) { parts_[part].executor->measure(parts_[part].count); });
}

void Resident::fetch(u32 first, u32 count, const Job& job, Destination destination) const {
  for_each_overlap(first, count, [&](ChainExecutor& executor, u32 slot, u32 slots, usize before) {
    Destination own = destination;
    if (own.edges != nullptr) own.edges = static_cast<Edge*>(own.edges) + before * job.stubs().edge_count();
    if (own.tallies != nullptr) own.tallies += before * job.statistics->tally_count();
    if (own.counters != nullptr) own.counters += before;
    executor.fetch(slot, slots, own);
  });
}

}  // namespace jdmix
