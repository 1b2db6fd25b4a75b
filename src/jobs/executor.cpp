#include "jobs/executor.hpp"

#include <algorithm>
#include <utility>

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
  advance(run_.steps, stop);
  if (run_.layout->schedule.relabels()) relabel(slots_);
}

void ChainExecutor::start(u64 first, u32 count) {
  slots_ = {0, count, first};
  elapsed_ = 0;
  ranges_.assign(count, {});
  if (run_.layout->schedule.paper_clock() != nullptr) clocks_.assign(count, {});
  reset(slots_);
}

void ChainExecutor::advance(Steps steps, const std::stop_token& stop) {
  const Schedule& schedule = run_.layout->schedule;
  if (steps == 0 || schedule.is_empty()) return;
  const Steps begin = std::exchange(elapsed_, elapsed_ + steps);
  if (const PaperClock* clock = schedule.paper_clock()) {
    for (u32 slot = 0; slot < slots_.count; ++slot) {
      ranges_[slot] = {ranges_[slot].end,
                       clock->proposals_by(elapsed_, job_.seed, slots_.first_replica + slot, clocks_[slot])};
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
