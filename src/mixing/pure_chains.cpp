#include "mixing/pure_chains.hpp"

#include <algorithm>
#include <cmath>

#include "mixing/own_degrees.hpp"
#include "mixing/tolerance.hpp"

namespace jdmix {
namespace {

/// The sweeps in which a stub makes `relaxations` moves, if each of its proposals has this chance. A sweep gives
/// it one for certain. The other methods give it two on average, at random times, of which 1.5 are counted.
double sweeps_for(double relaxations, double chance, Method method) {
  return relaxations / (method == Method::kSweep ? -std::log1p(-chance) : 1.5 * chance);
}

/// The share of the stubs that lead into a finite tree, in the configuration model with these degrees.
double pendant_share(const std::vector<u32>& degrees) {
  constexpr u32 kSteps = 200;
  constexpr u32 kDegreesThatCount = 32;
  std::vector<double> stubs_of_degree(kDegreesThatCount + 1);
  double stubs = 0;
  for (const u32 degree : degrees) {
    stubs_of_degree[smaller(degree, kDegreesThatCount)] += degree;
    stubs += degree;
  }
  // From above, since a graph of cycles has the share 1 as well as 0.
  double share = 0.5;
  for (u32 step = 0; step < kSteps; ++step) {
    double sum = 0;
    for (u32 degree = kDegreesThatCount; degree > 0; --degree) sum = sum * share + stubs_of_degree[degree];
    share = sum / stubs;
  }
  return share;
}

/// The share of the other swaps that leave no component too small. Of the two ways to swap two edges of a
/// connected graph, at least one keeps it connected. Where only one of the ways is a restricted swap, one end of
/// the edge may be unable to move, and the other has to.
double share_allowed(const SwapSystem& system) {
  if (system.constraint != Constraint::kComponents) return 1;
  if (system.pools.size() > 1) return 0.25;
  // A small component is two pendant trees, so the partner must be the root of one. Twice their share is allowed
  // for.
  const bool forbids_only_small = system.has_own_degrees() && system.least_component < system.vertex_count();
  return forbids_only_small ? larger(1 - 2 * pendant_share(system.pools.front().degrees), 0.5) : 0.5;
}

double sweeps_in_all(const PoolMargins& margins, double allowed, double relaxations, Method method) {
  const double distinct = distinct_share(margins.sides);
  double least_chance = 1;
  for (const SideMargin& side : margins.sides) {
    // At random times a column's stubs and its gaps relax together, however crowded it is.
    const double room = method == Method::kSweep ? side.chance_of_room() : 1;
    least_chance = smaller(least_chance, distinct * room * (1 - side.coupling));
  }
  // The first sweep meets the start's margins, which may be far from those of the equilibrium.
  return 1 + sweeps_for(relaxations, allowed * least_chance, method);
}

/// The chance that a proposal in the balanced space moves one of a side's heavy marks, and one of its stubs.
struct BalancedChances {
  double mark = 1;
  double stub = 0;
};

std::vector<BalancedChances> chances_in_balanced(const PoolMargins& margins) {
  const double size = margins.size;
  const auto heavy_share = [&](const SideMargin& side) { return side.stubs % margins.size / size; };
  // A heavy member always has one stub that a light one can take.
  const auto spare_stubs = [&](const SideMargin& side) {
    return larger((std::floor(side.stubs / size) + 1) * (1 - side.shared), 1.0);
  };
  const auto on_offer = [&](const SideMargin& side) {
    return spare_stubs(side) * heavy_share(side) * (1 - heavy_share(side)) * size / (size - 1);
  };
  double all_on_offer = 0;
  u64 marks = 0;
  u64 columns = 0;
  for (const SideMargin& side : margins.sides) {
    all_on_offer += on_offer(side);
    marks += side.stubs % margins.size;
    columns += side.stubs % margins.size > 0 ? 1 : 0;
  }
  // With one mark in each row, or one gap, any two rows that differ can trade, and there are no rare rows.
  const double least_on_offer = marks == margins.size || marks + margins.size == columns * margins.size ? 1 : 0;

  std::vector<BalancedChances> chances;
  for (const SideMargin& side : margins.sides) {
    BalancedChances& own = chances.emplace_back();
    own.stub = (1 - side.shared) * side.stubs / margins.stubs;
    if (heavy_share(side) == 0) continue;
    const double in_return = larger(all_on_offer - on_offer(side), least_on_offer) * size / margins.stubs;
    own.mark = smaller(spare_stubs(side) * in_return, 1.0);
    own.stub = smaller(own.stub + own.mark * heavy_share(side) * size / side.stubs, 1.0);
  }
  return chances;
}

/// Chances count as rates here, since a sweep may offer a block's few partners only to its first stubs.
IdVector<PoolId, double> sweeps_in_balanced(const SwapSystem& system, const Margins& pools, double relaxations,
                                            Method method) {
  const double proposals = relaxations / (method == Method::kSweep ? 1 : 1.5);
  IdVector<PoolId, double> sweeps(pools.size());
  IdVector<SideId, double> stub_chance(2 * system.blocks.size());
  for (const PoolId pool : pools.ids()) {
    const PoolMargins& margins = pools[pool];
    for (auto side = margins.sides.begin(); const BalancedChances& chances : chances_in_balanced(margins)) {
      const bool is_never_refused = margins.is_never_refused();
      sweeps[pool] = larger(sweeps[pool], proposals / (is_never_refused ? 1 : chances.mark));
      stub_chance[side++->id] = is_never_refused ? 1 : chances.stub;
    }
  }
  // Either pool can move the edges of a block. What they lack goes to the one that does it for fewer proposals.
  for (const BlockId id : system.blocks.ids()) {
    const PoolBlock& block = system.blocks[id];
    const double by_a = stub_chance[side_a(id)];
    const double by_b = stub_chance[side_b(id)];
    const double missing = proposals - by_a * sweeps[block.a] - by_b * sweeps[block.b];
    if (by_a + by_b == 0 || missing <= 0) continue;
    const bool a_is_cheaper = by_b == 0 || by_a * pools[block.b].stubs > by_b * pools[block.a].stubs;
    sweeps[a_is_cheaper ? block.a : block.b] += missing / (a_is_cheaper ? by_a : by_b);
  }
  return sweeps;
}

}  // namespace

IdVector<PoolId, double> sweeps_needed(const SwapSystem& system, const Margins& pools, Method method,
                                       double tolerance) {
  const double relaxations = relaxations_for(tolerance, system.edge_count());
  if (system.has_own_degrees()) {
    IdVector<PoolId, double> sweeps(pools.size());
    if (is_frozen(system)) return sweeps;
    // A sweep of every pool gives each edge a proposal at both its ends.
    const double chance = share_allowed(system) * least_chance_of_move(system);
    std::ranges::fill(sweeps, 1 + std::ceil(sweeps_for(relaxations, chance, method) / 2));
    return sweeps;
  }
  IdVector<PoolId, double> sweeps = system.constraint == Constraint::kBalance
                                        ? sweeps_in_balanced(system, pools, relaxations, method)
                                        : IdVector<PoolId, double>(pools.size());
  for (const PoolId pool : pools.ids()) {
    const PoolMargins& margins = pools[pool];
    if (margins.sides.empty()) continue;
    if (margins.is_never_refused()) {
      sweeps[pool] = method == Method::kSweep ? 1 : sweeps_for(relaxations, 1, method);
    } else if (system.constraint != Constraint::kBalance) {
      sweeps[pool] = sweeps_in_all(margins, share_allowed(system), relaxations, method);
    }
    sweeps[pool] = std::ceil(sweeps[pool]);
  }
  return sweeps;
}

}  // namespace jdmix
