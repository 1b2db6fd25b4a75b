#include "layout/job.hpp"

namespace jdmix {

void ChainExecutor::make(u64 first, u32 count, const std::stop_token& stop) {
  start(first, count);
  advance(job_.chain_steps, stop);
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
  elapsed_ += steps;
  const PaperClock* clock = job_.chain->paper_clock();
  for (usize slot = 0; slot < ranges_.size(); ++slot) {
    ranges_[slot] = {ranges_[slot].end,
                     clock != nullptr
                         ? clock->proposals_by(elapsed_, job_.seed, first_replica_ + slot, clocks_[slot])
                         : static_cast<u64>(elapsed_)};
  }
  run(first_replica_, ranges_, stop);
}

}  // namespace jdmix
