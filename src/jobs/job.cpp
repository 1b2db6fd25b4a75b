#include "jobs/job.hpp"

#include <algorithm>

#include "support/fail.hpp"

namespace jdmix {

u64 ChainRun::stage_words() const {
  const u64 of_rejection =
      rejects_disconnected ? round_up<u64>(layout->stubs.system.vertex_count() + 1, kLineWords) : 0;
  return std::max(layout->schedule.scratch_words(), of_rejection);
}

double ChainRun::proposals_in(Steps count) const {
  if (layout->schedule.is_empty()) return 0;
  const PaperClock* clock = layout->schedule.paper_clock();
  const double proposals = static_cast<double>(count) * (clock != nullptr ? clock->proposals_per_step() : 1);
  if (proposals > kMostProposals)
    fail("{} steps make {:.2g} proposals, past the limit of 1e18", to_string(count), proposals);
  return proposals;
}

std::string ChainRun::length_in_words() const {
  const u64 trades = layout->schedule.trade_count();
  const double per_edge = proposals_in(steps - trades) / std::max(layout->stubs.edge_count(), 1U);
  return fmt::format("{} steps, {:.4g} proposals per edge{}", to_string(steps), per_edge,
                     trades > 0 ? fmt::format(" and {} trades", trades) : "");
}

u64 FactorRun::replica_words() const {
  const ChainLayout& blocks = layout->block_chain();
  return blocks.state_words() + blocks.open_pool_words() + layout->work_start().size() + layout->matrix_words() +
         layout->column_count();
}

std::string FactorRun::length_in_words() const {
  const RunLength length = layout->run_length();
  return fmt::format("up to {} rounds of trades, and {} swaps within blocks", length.trade_rounds,
                     to_string(length.steps));
}

const StubLayout& Job::stubs() const {
  return std::visit([](const auto& own) -> const StubLayout& { return own.layout->stubs; }, run);
}

bool Job::counts_proposals() const {
  return std::visit([](const auto& own) { return own.kCountsProposals; }, run);
}

u64 Job::replica_bytes() const {
  return sizeof(u32) * std::visit([](const auto& own) { return own.replica_words(); }, run);
}

double Job::work() const {
  constexpr double kWorkPerEdgeMeasured = 8;
  return std::visit([](const auto& own) { return own.work(); }, run) +
         (statistics ? kWorkPerEdgeMeasured * stubs().edge_count() : 0);
}

std::string Job::length_in_words() const {
  return std::visit([](const auto& own) { return own.length_in_words(); }, run);
}

}  // namespace jdmix
