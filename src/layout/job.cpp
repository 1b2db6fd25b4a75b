#include "layout/job.hpp"

#include <algorithm>
#include <utility>

namespace jdmix {

void ChainExecutor::make(u64 first, u32 count, const std::stop_token& stop) {
  start(first, count);
  advance(job_.chain_steps, stop);
  if (job_.chain->relabels()) relabel(first, count);
}

void ChainExecutor::start(u64 first, u32 count) {
  first_replica_ = first;
  elapsed_ = 0;
  ranges_.assign(count, {});
  if (job_.chain->paper_clock() != nullptr) clocks_.assign(count, {});
  reset(count);
}

void ChainExecutor::advance(Steps steps, const std::stop_token& stop) {
  if (steps == 0 || job_.chain->is_empty()) return;
  const Steps begin = std::exchange(elapsed_, elapsed_ + steps);
  if (const PaperClock* clock = job_.chain->paper_clock()) {
    for (usize slot = 0; slot < ranges_.size(); ++slot) {
      ranges_[slot] = {ranges_[slot].end,
                       clock->proposals_by(elapsed_, job_.seed, first_replica_ + slot, clocks_[slot])};
    }
    return run(first_replica_, ranges_, stop);
  }
  for (const Leg& leg : job_.chain->legs(static_cast<u64>(begin), static_cast<u64>(elapsed_))) {
    std::ranges::fill(ranges_, leg.proposals);
    if (leg.proposals.size() > 0) run(first_replica_, ranges_, stop);
    if (leg.trades.count > 0) trade(first_replica_, static_cast<u32>(ranges_.size()), leg.trades, stop);
  }
}

}  // namespace jdmix
