#include "chain/trade_layout.hpp"

#include <algorithm>
#include <limits>

#include "support/fail.hpp"

namespace jdmix {

TradedPool TradeLayout::lay_out(const StubLayout& stubs, const PoolLayout& pools, PoolId pool) {
  const SwapSystem& system = stubs.system;
  TradedPool shape{};
  shape.size = system.size_of(pool);
  shape.sparse_stubs = stubs.swept_stubs(pool);
  shape.first_sparse_stub = stubs.swept_begin[pool];
  shape.most_in_trade = shape.sparse_stubs;
  if (system.pools[pool].is_even)
    shape.most_in_trade = std::min(shape.sparse_stubs, 2 * ceil_div(stubs.pool_stubs(pool), shape.size));
  shape.names = pools.name_counts[pool];

  std::vector<SideId> dense_sides;
  for (u32 stub = stubs.pool_begin[pool]; stub < shape.first_sparse_stub;) {
    const SideId side = stubs.side_of[stub];
    const PoolBlock& block = system.block_at(side);
    if (!system.is_complete(block))
      dense_sides.insert(block.diagonal() ? dense_sides.begin() : dense_sides.end(), side);
    stub += block.stubs();
  }
  shape.first_block = static_cast<u32>(blocks_.size());
  u32 columns = 0;
  for (const SideId side : dense_sides) {
    const PoolBlock& block = system.block_at(side);
    const u32 far_size = system.size_of(stubs.pool_of(twin_of(side)));
    blocks_.push_back({stubs.side_begin[side], stubs.side_begin[twin_of(side)], block.edges, columns, far_size,
                       block.diagonal(), stubs.is_swept(twin_of(side))});
    shape.has_dense_diagonal = shape.has_dense_diagonal || block.diagonal();
    columns += far_size;
  }
  shape.end_block = static_cast<u32>(blocks_.size());
  shape.width = ceil_div(columns, 32U);
  if (shape.scratch_words() > std::numeric_limits<u32>::max())
    fail("the edges of one class pass the limit of 16 GiB");
  return shape;
}

void TradeLayout::append(const StubLayout& stubs, const PoolLayout& pools, PoolId pool, u32 rounds,
                         u64 proposals) {
  shapes_.resize(stubs.system.pools.size());
  TradedPool& shape = shapes_[pool];
  if (shape.size == 0) shape = lay_out(stubs, pools, pool);
  visits_.push_back({{shape, proposals + trade_count_, rounds}, proposals});
  trade_count_ += u64{rounds} * (shape.size / 2);
  scratch_words_ = std::max(scratch_words_, shape.scratch_words());
}

std::vector<Leg> TradeLayout::legs(u64 begin, u64 end, u64 proposals) const {
  if (visits_.empty()) return {{{begin, end}, {}}};
  const u64 period = proposals + trade_count_;
  const auto proposals_by = [&](u64 step) {
    u64 within = step % period;
    for (const Visit& visit : visits_) {
      const TradeRounds& rounds = visit.rounds;
      within -= std::clamp(step % period, rounds.first_step, rounds.step_of(rounds.count)) - rounds.first_step;
    }
    return step / period * proposals + within;
  };
  std::vector<Leg> legs;
  u64 made = proposals_by(begin);
  for (u64 cycle = begin / period; cycle * period < end; ++cycle) {
    for (const Visit& visit : visits_) {
      TradeRounds rounds = visit.rounds;
      rounds.first_step += cycle * period;
      const auto rounds_by = [&](u64 step) {
        return static_cast<u32>(
            (std::clamp(step, rounds.first_step, rounds.step_of(rounds.count)) - rounds.first_step) /
            (rounds.shape.size / 2));
      };
      const u32 first = rounds_by(begin);
      const u32 count = rounds_by(end) - first;
      if (count == 0) continue;
      const u64 before = cycle * proposals + visit.proposals_before;
      legs.push_back({{std::exchange(made, before), before}, {rounds.shape, rounds.step_of(first), count}});
    }
  }
  legs.push_back({{made, proposals_by(end)}, {}});
  return legs;
}

}  // namespace jdmix
