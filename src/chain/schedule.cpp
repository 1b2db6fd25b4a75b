#include "chain/schedule.hpp"

#include <algorithm>
#include <utility>

namespace jdmix {

Schedule Schedule::of_method(const StubLayout& stubs, Method method) {
  Schedule schedule;
  if (method == Method::kPaper) {
    schedule.weigh_pools_as_in_paper(stubs);
  } else if (method == Method::kSwap && stubs.stub_count() > 0) {
    schedule.proposing_ = Proposing::kSwap;
  } else {
    for (const PoolId pool : stubs.system.pools.ids()) {
      if (stubs.can_move(pool)) schedule.append_pass(stubs, pool, stubs.swept_stubs(pool));
    }
  }
  schedule.plan_relabelling(stubs);
  return schedule;
}

Schedule Schedule::of_spread_sweeps(const StubLayout& stubs, const IdVector<PoolId, u32>& sweeps) {
  const u64 rounds = sweeps.empty() ? 0 : std::ranges::max(sweeps);
  std::vector<std::pair<u32, PoolId>> visits;  // Each with its round. Every pool has one in the last.
  for (const PoolId pool : sweeps.ids()) {
    for (u64 sweep = 1; sweep <= sweeps[pool]; ++sweep)
      visits.emplace_back(ceil_div<u64>(sweep * rounds, sweeps[pool]), pool);
  }
  std::ranges::sort(visits);
  Schedule schedule;
  for (const auto& [round, pool] : visits) schedule.append_pass(stubs, pool, stubs.swept_stubs(pool));
  schedule.plan_relabelling(stubs);
  return schedule;
}

Schedule Schedule::of_pools_in_turn(const StubLayout& stubs, const IdVector<PoolId, u32>& sweeps) {
  Schedule schedule;
  for (const PoolId pool : sweeps.ids()) {
    for (u32 sweep = 0; sweep < sweeps[pool]; ++sweep) schedule.append_pass(stubs, pool, stubs.swept_stubs(pool));
  }
  return schedule;
}

Schedule Schedule::of_itinerary(const StubLayout& stubs, const PoolLayout& pools, const Itinerary& itinerary) {
  Schedule schedule;
  for (const auto [pool, trade_rounds, first_pass, pass_stride] : itinerary.visits) {
    if (trade_rounds > 0) schedule.trades_.append(stubs, pools, pool, trade_rounds, schedule.proposal_count());
    const auto swept = std::span(stubs.side_of).subspan(stubs.swept_begin[pool], stubs.swept_stubs(pool));
    for (u32 pass = first_pass; pass < itinerary.pool_passes[pool]; pass += pass_stride) {
      const auto is_visited = [&](SideId side) { return itinerary.side_passes[side] > pass; };
      schedule.append_pass(stubs, pool,
                           static_cast<u32>(std::ranges::partition_point(swept, is_visited) - swept.begin()));
    }
  }
  // With one swept stub for each member, a pass was a uniform permutation already.
  schedule.plan_relabelling(stubs, [&](PoolId pool) {
    return itinerary.pool_trade_rounds[pool] > 0 || stubs.swept_stubs(pool) > stubs.system.size_of(pool);
  });
  return schedule;
}

bool Schedule::is_empty() const {
  if (proposing_ == Proposing::kPaper) return paper_pools_.empty();
  return proposing_ == Proposing::kSweep && step_count() == 0;
}

void Schedule::append_pass(const StubLayout& stubs, PoolId pool, u32 count) {
  if (count == 0) return;
  const SweepRun run{proposal_count() + count, stubs.swept_begin[pool] + count};
  if (!runs_.empty() && runs_.back().end_stub == stubs.swept_begin[pool]) runs_.pop_back();
  runs_.push_back(run);
}

// Definition 2 picks each ordered pair of stubs of a pool with one probability. Pairs that can never change the
// graph may as well count as idle, and leaving some of them out keeps the sum below 1 even on four vertices.
void Schedule::weigh_pools_as_in_paper(const StubLayout& stubs) {
  proposing_ = Proposing::kPaper;
  u64 pairs = 0;
  for (const PoolId pool : stubs.system.pools.ids()) {
    if (!stubs.can_move(pool)) continue;
    const u32 count = stubs.pool_stubs(pool);
    const PoolBlock& first_block = stubs.system.block_at(stubs.side_of[stubs.pool_begin[pool]]);
    const u32 partners = count - (first_block.diagonal() && first_block.stubs() == count ? 2 : 1);
    pairs += u64{count} * partners;
    paper_pools_.push_back({pairs, stubs.pool_begin[pool], count, partners});
  }
  if (pairs == 0) return;
  for (PaperPool& pool : paper_pools_)
    pool.last_fraction = static_cast<u64>((Steps{pool.last_fraction} << 64) / pairs - 1);
  paper_clock_.emplace(pairs, stubs.system.vertex_count());
}

void Schedule::plan_relabelling(const StubLayout& stubs, const std::function<bool(PoolId)>& is_wanted) {
  const SwapSystem& system = stubs.system;
  IdVector<GroupId, u8> is_relabelled(system.groups.size(), system.needs_relabelling ? 1 : 0);
  for (const PoolId pool : system.pools.ids()) {
    if (is_wanted && is_wanted(pool)) is_relabelled[system.pools[pool].group] = 1;
  }
  IdVector<GroupId, u32> first_label;
  u32 labels = 0;
  for (const GroupId id : system.groups.ids()) {
    const Group& group = system.groups[id];
    first_label.add(labels);
    if (is_relabelled[id] == 0) continue;
    for (u32 first = 0; const u32 size : group.alike_runs())
      alike_.push_back({labels, std::exchange(first, first + size), size});
    labels += group.size;
  }
  for (const PoolId pool : system.pools.ids()) {
    if (const GroupId group = system.pools[pool].group; is_relabelled[group] != 0)
      relabelled_.push_back({first_label[group], stubs.pool_begin[pool], stubs.pool_end[pool]});
  }
  label_words_ = ceil_div<u64>(u64{labels} * stubs.index_bytes(), sizeof(u32));
}

}  // namespace jdmix
