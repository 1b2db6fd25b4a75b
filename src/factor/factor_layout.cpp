// The blocks of a FactorLayout. factor_matrices.cpp plans its auxiliary matrices.
#include "factor/factor_layout.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mixing/factor_rates.hpp"
#include "mixing/tolerance.hpp"

namespace jdmix {
namespace {

constexpr u32 kStubsPerBundle = 256;

bool is_star(const SwapSystem& system, const PoolBlock& block) {
  return block.stubs() <= std::max(system.size_of(block.a), system.size_of(block.b));
}

/// The blocks that are no stars, each with pools of its own, and complemented if more than half full.
ChainLayout chain_of_blocks(const SwapSystem& whole, const Tuning& tuning) {
  SwapSystem apart;
  apart.groups = whole.groups;
  IdVector<BlockId, EdgeSetNeed> needs;
  for (const PoolBlock& block : whole.blocks) {
    if (is_star(whole, block)) continue;
    const PoolId a = apart.pools.add(whole.pools[block.a]);
    const PoolId b = block.diagonal() ? a : apart.pools.add(whole.pools[block.b]);
    const u64 missing = whole.edge_set(block).pairs() - block.edges;
    apart.blocks.add({a, b, static_cast<u32>(std::min<u64>(block.edges, missing))});
    needs.add(missing < block.edges ? EdgeSetNeed::kBitset : EdgeSetNeed::kNone);
  }
  ChainLayout chain(StubLayout(std::move(apart), tuning), tuning, Stepping::kOpenPoolsOnly, std::move(needs));
  chain.pools = PoolLayout(chain.stubs, tuning);
  return chain;
}

/// The canonical label of each member: the heavy ones from `side.heavy_at` on, and the light ones around them.
IdVector<Member, Member> canonical_labels(const CanonicalSide& side, std::span<const Member> heavy) {
  constexpr Member kHeavy{1};
  IdVector<Member, Member> labels(side.size);
  for (const Member member : heavy) labels[member] = kHeavy;
  u32 next_heavy = side.heavy_at;
  u32 next_light = side.heavy_at == 0 ? side.heavy_count : 0;
  for (Member& label : labels) label = Member{label == kHeavy ? next_heavy++ : next_light++};
  return labels;
}

/// Replaces the last `block.edges` edges by those that they leave out.
void complement_last(std::vector<LocalEdge>& edges, const CanonicalBlock& block) {
  std::vector<bool> present(u64{block.a.size} * block.b.size);
  for (const LocalEdge& edge : std::span(edges).last(block.edges)) {
    present[u64{edge.u} * block.b.size + edge.v] = true;
    if (block.diagonal) present[u64{edge.v} * block.b.size + edge.u] = true;
  }
  edges.resize(edges.size() - block.edges);
  for (const Member u : IdRange<Member>{0, block.a.size}) {
    for (const Member v : IdRange<Member>{block.diagonal ? u + 1 : 0, block.b.size}) {
      if (!present[u64{u} * block.b.size + v]) edges.push_back({u, v});
    }
  }
}

double sweeps_for(const SwapSystem& system, const PoolBlock& block, double relaxations) {
  if (is_star(system, block)) return 1;  // Nothing is refused, so one sweep is an exact shuffle.
  const u32 size_a = system.size_of(block.a);
  const u32 size_b = system.size_of(block.b);
  const double self = block.diagonal() ? 1 : 0;
  return block_sweeps(left_by_block_sweep(ceil_div(block.stubs(), size_a) / (size_b - self),
                                          ceil_div(block.stubs(), size_b) / (size_a - self), block.diagonal()),
                      relaxations);
}

}  // namespace

FactorLayout::FactorLayout(SwapSystem system, std::span<const LocalEdge> start, double tolerance,
                           const Tuning& tuning, double fraction)
    : stubs(std::move(system), tuning),
      block_chain_(chain_of_blocks(stubs.system, tuning)),
      work_size_(stubs.stub_count()) {
  const Effort effort{relaxations_for(tolerance, stubs.edge_count()), fraction};
  const std::vector<Member> owners = stubs.owners_of(start);
  Targets targets(stubs.sides.size());
  plan_blocks(owners, effort, targets);
  plan_stars(targets);
  bundle_stars();
  plan_matrices(owners, targets, effort, tuning);
}

void FactorLayout::plan_blocks(std::span<const Member> owners, Effort effort, Targets& targets) {
  const StubLayout& chain = block_chain_.stubs;
  IdVector<PoolId, u32> sweeps(chain.system.pools.size());
  std::vector<LocalEdge> start;
  HeavyFinder find_heavy(stubs, owners);
  for (const BlockId id : stubs.system.blocks.ids()) {
    const PoolBlock& block = stubs.system.blocks[id];
    if (is_star(stubs.system, block)) continue;
    const auto id_in_chain = static_cast<BlockId>(blocks_.size());
    const PoolBlock& sampled = chain.system.blocks[id_in_chain];
    CanonicalBlock& plan = blocks_.emplace_back();
    plan.complement = chain.sides[side_a(id_in_chain)].edges;
    plan.edges = block.edges;
    plan.diagonal = block.diagonal();
    plan.is_complement = sampled.edges != block.edges;

    const auto plan_side = [&](SideId side, CanonicalSide& own) {
      own.size = stubs.system.size_of(stubs.pool_of(side));
      own.heavy_count = block.stubs() % own.size;
      own.heavy_at = plan.is_complement && own.heavy_count > 0 ? own.size - own.heavy_count : 0;
      own.order = std::exchange(work_size_, work_size_ + own.size);
      targets[side] = own.order + own.heavy_at;
      return canonical_labels(own, find_heavy(side));
    };
    const auto labels_a = plan_side(side_a(id), plan.a);
    plan.b = plan.a;
    const auto labels_b = block.diagonal() ? labels_a : plan_side(side_b(id), plan.b);
    plan.a.first_stub = stubs.side_begin[side_a(id)];
    plan.b.first_stub = stubs.side_begin[side_b(id)];
    plan.a.first_canonical_stub = chain.side_begin[side_a(id_in_chain)];
    plan.b.first_canonical_stub = chain.side_begin[side_b(id_in_chain)];

    for (u32 edge = 0; edge < block.edges; ++edge) {
      start.push_back({labels_a[owners[plan.a.first_stub + edge]], labels_b[owners[plan.b.first_stub + edge]]});
    }
    if (plan.is_complement) complement_last(start, plan);
    // Shuffling the owners on one side of a block moves all its edges. The larger group has fewer stubs to a
    // member, so fewer proposals there exchange a member with itself.
    sweeps[plan.a.size >= plan.b.size ? sampled.a : sampled.b] =
        static_cast<u32>(std::floor(effort.fraction * sweeps_for(chain.system, sampled, effort.relaxations)));
  }
  block_chain_.schedule = Schedule::of_pools_in_turn(chain, sweeps);
  block_chain_start_ = block_chain_.state_of(start);
}

void FactorLayout::plan_stars(Targets& targets) {
  const SwapSystem& system = stubs.system;
  std::vector<Member> owners(stubs.stub_count());
  const auto list_members = [&](u32 stub, u32 size) {
    for (const Member member : IdRange<Member>{0, size}) owners[stub + member] = member;
  };
  for (const BlockId id : system.blocks.ids()) {
    const PoolBlock& block = system.blocks[id];
    if (!is_star(system, block)) continue;
    for (const SideId side : system.distinct_sides(id)) {
      const u32 size = system.size_of(stubs.pool_of(side));
      u32 next = stubs.side_begin[side];
      for (u32 copies = block.stubs() / size; copies > 0; --copies, next += size) list_members(next, size);
      targets[side] = next;
    }
    const auto needs_pairing = [&](PoolId pool) {
      return system.size_of(pool) > 1 && !stubs.has_one_stub_each(pool);
    };
    if (block.edges > 1 && needs_pairing(block.a) && needs_pairing(block.b))
      stars_.push_back({stubs.side_begin[side_a(id)], block.stubs()});
  }
  // With one stub for each member, one shuffle both deals the members to the blocks and pairs them there.
  for (const PoolId pool : system.pools.ids()) {
    if (!stubs.has_one_stub_each(pool)) continue;
    stars_.push_back({stubs.pool_begin[pool], stubs.pool_stubs(pool)});
    list_members(stubs.pool_begin[pool], stubs.pool_stubs(pool));
  }
  work_start_.resize(round_up<u64>(ceil_div<u64>(u64{work_size_} * stubs.index_bytes(), 4), kLineWords));
  stubs.pack(owners, work_start_.data());
}

void FactorLayout::bundle_stars() {
  std::ranges::sort(stars_, {}, &StubRange::begin);
  for (u32 star = 0; star < stars_.size(); ++star) {
    const auto [begin, count] = stars_[star];
    if (bundles_.empty() || begin + count - bundles_.back().stubs.begin > kStubsPerBundle)
      bundles_.push_back({{begin, 0}, star, 0});
    bundles_.back().stubs.count = begin + count - bundles_.back().stubs.begin;
    bundles_.back().end_star = star + 1;
  }
  // Loops of equal length in a row are easy to predict.
  for (const StarBundle& bundle : bundles_)
    std::ranges::stable_sort(stars_.begin() + bundle.first_star, stars_.begin() + bundle.end_star, {},
                             &StubRange::count);
}

RunLength FactorLayout::run_length() const {
  RunLength length;
  length.steps = block_chain_.schedule.proposal_count();
  for (const AuxiliaryMatrix& matrix : matrices_)
    length.trade_rounds = std::max(length.trade_rounds, matrix.rounds);
  return length;
}

double FactorLayout::work() const {
  constexpr double kWordsTradedPerProposal = 32;
  auto work = static_cast<double>(block_chain_.schedule.proposal_count() + stubs.stub_count());
  for (const AuxiliaryMatrix& matrix : matrices_) {
    work += static_cast<double>(matrix.row_words()) * matrix.rounds / kWordsTradedPerProposal;
  }
  return work;
}

}  // namespace jdmix
