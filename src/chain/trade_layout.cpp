#include "chain/trade_layout.hpp"

#include <algorithm>
#include <limits>

#include "mixing/own_degrees.hpp"
#include "support/fail.hpp"

namespace jdmix {

void TradeLayout::list_by_degree(const Pool& pool, TradedPool& shape) {
  shape.first_by_degree = static_cast<u32>(by_degree_.size());
  for (u32 member = 0; member < shape.size; ++member) {
    if (pool.degrees[member] > 0) by_degree_.push_back(Member{member});
  }
  const auto own = std::span(by_degree_).subspan(shape.first_by_degree);
  std::ranges::stable_sort(own, {}, [&](Member member) { return pool.degrees[member]; });
  shape.traders = static_cast<u32>(own.size());
  shape.scales = trade_scales(shape.traders);
  shape.most_in_trade = 2 * pool.degrees[own.back()];
  // Rows of bits then take no more memory than chains of stubs.
  constexpr u64 kMostCellsPerStub = 64;
  if (u64{shape.size} * shape.size > kMostCellsPerStub * shape.sparse_stubs) return;
  shape.first_sparse_stub += shape.sparse_stubs;
  shape.sparse_stubs = shape.most_in_trade = 0;
}

TradedPool TradeLayout::lay_out(const StubLayout& stubs, const PoolLayout& pools, PoolId pool) {
  const SwapSystem& system = stubs.system;
  TradedPool shape{};
  shape.size = shape.traders = system.size_of(pool);
  shape.sparse_stubs = stubs.swept_stubs(pool);
  shape.first_sparse_stub = stubs.swept_begin[pool];
  shape.most_in_trade = std::min(shape.sparse_stubs, 2 * ceil_div(stubs.pool_stubs(pool), shape.size));
  shape.names = pools.name_counts[pool];
  shape.first_own_name = pools.shapes[pool].first_loop_name;
  if (system.has_own_degrees()) list_by_degree(system.pools[pool], shape);

  std::vector<SideId> dense_sides;
  for (u32 stub = stubs.pool_begin[pool]; stub < shape.first_sparse_stub;) {
    const SideId side = stubs.side_of[stub];
    const PoolBlock& block = system.block_at(side);
    stub += block.stubs();
    if (system.is_complete(block)) continue;
    const bool is_inner = system.edge_set(block).excludes_loops;
    dense_sides.insert(is_inner ? dense_sides.begin() : dense_sides.end(), side);
    shape.has_own_columns = shape.has_own_columns || is_inner;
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
  trade_count_ += u64{rounds} * shape.pairs();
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
            rounds.shape.pairs());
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
