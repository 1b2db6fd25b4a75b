#include "jobs/executor.hpp"

#include <algorithm>
#include <utility>

#include "support/monitor.hpp"

namespace jdmix {
namespace {

/// Cuts the slots where the replicas' numbers are multiples of `size`.
template <class Action>
void for_each_part(Slots slots, u32 size, const Action& action) {
  if (size == FactorExecutor::kWholeBatch) return action(slots);
  for (u32 done = 0; done < slots.count;) {
    const u64 replica = slots.first_replica + done;
    const u32 count = std::min(slots.count - done, size - static_cast<u32>(replica % size));
    action(Slots{slots.first + done, count, replica});
    done += count;
  }
}

}  // namespace

void ChainExecutor::make(u64 first, u32 count, const std::stop_token& stop) {
  start(first, count);
  for (u64 attempt = 1;; ++attempt) {
    advance(run_.steps, stop);
    if (run_.relabels()) relabel(slots_);
    if (!run_.rejects_disconnected) return;
    keep_connected(slots_);
    if (std::ranges::count(is_finished_, 0) == 0) return;
    throw_if_stopped(stop);
    rewind(attempt);
  }
}

void ChainExecutor::start(u64 first, u32 count) {
  slots_ = {0, count, first};
  is_finished_.assign(count, 0);
  rewind(0);
  reset(slots_);
}

void ChainExecutor::rewind(u64 attempt) {
  constexpr u64 kGoldenRatio = 0x9E37'79B9'7F4A'7C15;  // Its multiples lie far from the seeds that people choose.
  seed_ = job_.seed + attempt * kGoldenRatio;
  elapsed_ = 0;
  ranges_.assign(slots_.count, {});
  if (run_.layout->schedule.paper_clock() != nullptr) clocks_.assign(slots_.count, {});
}

void ChainExecutor::advance(Steps steps, const std::stop_token& stop) {
  const Schedule& schedule = run_.layout->schedule;
  if (steps == 0 || schedule.is_empty()) return;
  const Steps begin = std::exchange(elapsed_, elapsed_ + steps);
  if (const PaperClock* clock = schedule.paper_clock()) {
    for (u32 slot = 0; slot < slots_.count; ++slot) {
      ranges_[slot] = {ranges_[slot].end,
                       clock->proposals_by(elapsed_, seed_, slots_.first_replica + slot, clocks_[slot])};
    }
    return propose(slots_, ranges_, stop);
  }
  for (const Leg& leg : schedule.legs(static_cast<u64>(begin), static_cast<u64>(elapsed_))) {
    std::ranges::fill(ranges_, leg.proposals);
    if (leg.proposals.size() > 0) propose(slots_, ranges_, stop);
    if (leg.trades.count > 0) trade(slots_, leg.trades, stop);
  }
}

void FactorExecutor::make(u64 first, u32 count, const std::stop_token& stop) {
  for_each_part({0, count, first}, at_once_.matrices, [&](Slots together) {
    reset(together);
    sample_matrices(together, stop);
    for_each_part(together, at_once_.blocks, [&](Slots slots) {
      sweep_blocks(slots, stop);
      shuffle_star_blocks(slots);
      list_light_members(slots);
      place_blocks(slots);
    });
  });
}

}  // namespace jdmix
