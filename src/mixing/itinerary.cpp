// The itinerary is rehearsed on the margins alone. Each side has a memory of the start, which falls with each turn
// that it gets: a pass, or a round of trades. A side whose memory ends above the tolerance gets more turns.
#include "mixing/itinerary.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mixing/margins.hpp"
#include "mixing/own_degrees.hpp"
#include "mixing/tolerance.hpp"

namespace jdmix {
namespace {

/// The share of a bias that a round of trades removes, beside the sweeps of the sparse sides.
constexpr double kTradeGap = 0.25;
/// Trades and sweeps each hold fixed what the other moves, so a pool that needs both alternates this often.
constexpr u32 kVisitsToMixMoves = 9;
constexpr double kSpareVisits = 1.25;

struct SidePlan : SideMargin {
  bool is_traded = false;
  double stiffness = 0;  ///< The share of its room to move that the start lacks.
  u32 turns = 1;
};

struct PoolPlan {
  std::vector<SidePlan> sides;
  bool trades = false;
  bool avoids_loops = false;
  double relaxations = 0;
  u32 most_visits = 1;
  u32 turns = 0;  ///< The most that a side has.
};

using Plans = IdVector<PoolId, PoolPlan>;
using BySide = IdVector<SideId, double>;

/// The first visit has turn 0 alone, unless it is the only one. The other turns are dealt over the other visits.
Itinerary::Visit visit_of(const PoolPlan& plan, PoolId pool, u32 number) {
  if (plan.most_visits == 1) return {pool, 0, 0, 1};
  return {pool, 0, number, number == 0 ? plan.turns : plan.most_visits - 1};
}

/// Visit k of every pool comes at the fraction k (5 + sqrt 5) / 10, modulo 1, of the run. However many visits a
/// pool has, they are then spread evenly, and the second comes late.
std::vector<Itinerary::Visit> visits_of(const Plans& pools) {
  constexpr u32 kStride = 0xB93E'4B8B;
  std::vector<Itinerary::Visit> visits;
  for (const PoolId pool : pools.ids()) {
    for (u32 number = 0; number < std::min(pools[pool].turns, pools[pool].most_visits); ++number)
      visits.push_back(visit_of(pools[pool], pool, number));
  }
  std::ranges::sort(visits, {},
                    [](const auto& visit) { return std::pair(visit.first_pass * kStride, visit.pool); });
  return visits;
}

/// What one turn leaves of a side's memory while the other pools stand still. `thawed` is the share of its room
/// to move that it has, and `distinct` the distinct share of its pool's swept stubs.
double left_by_turn(const PoolPlan& plan, const SidePlan& side, double thawed, double distinct) {
  const double stays = 1 - thawed * (side.is_traded ? kTradeGap : distinct * side.chance_of_room());
  // Without labels, a bias is that two stubs stay with one owner, so both must stay. But in a pool that trades,
  // one of the two may be a missing edge, which no sweep moves, and an arc within a tiny class may be stuck.
  return plan.trades || plan.avoids_loops ? stays : stays * stays;
}

template <class Thawed>
double distinct_share_of_swept(const PoolPlan& plan, const Thawed& thawed) {
  double distinct = 0;
  double stubs = 0;
  for (const SidePlan& side : plan.sides) {
    if (side.is_traded) continue;
    distinct += side.stubs * (1 - side.shared) * thawed(side);
    stubs += side.stubs;
  }
  return distinct / larger(stubs, 1.0);
}

/// Returns the memory that is left.
BySide rehearse(const Plans& pools, std::span<const Itinerary::Visit> visits, usize side_count) {
  BySide memory(side_count, 1);
  // The start's crowded columns thin out as the pool at their far ends moves.
  const auto thawed = [&](const SidePlan& side) { return 1 - side.stiffness * memory[side.twin]; };
  for (const Itinerary::Visit& visit : visits) {
    const PoolPlan& plan = pools[visit.pool];
    const double distinct = distinct_share_of_swept(plan, thawed);
    for (const SidePlan& side : plan.sides) {
      if (side.turns <= visit.first_pass) continue;
      const double each = left_by_turn(plan, side, thawed(side), distinct);
      double left = 1;
      for (u32 turn = visit.first_pass; turn < side.turns; turn += visit.pass_stride) left *= each;
      // On its first visit a pool meets the other's start, so only half an alternation lies between them.
      const double coupling = visit.first_pass == 0 ? std::sqrt(side.coupling) : side.coupling;
      memory[side.id] *= left + (1 - left) * coupling;
    }
  }
  return memory;
}

PoolPlan plan_of(const PoolMargins& margins, const BySide& shared_at_start, u64 edges,
                 const ItineraryOptions& options) {
  PoolPlan plan;
  if (margins.sides.empty()) return plan;
  plan.turns = 1;
  plan.avoids_loops = margins.avoids_loops;
  // Each stub makes a pair with every other stub of its owner.
  plan.relaxations = relaxations_for(options.tolerance, edges * (margins.stubs / margins.size));
  const bool is_slow = !margins.is_never_refused() && distinct_share(margins.sides) < options.trade_below;
  double coupling = 0;
  bool sweeps = false;
  plan.sides.reserve(margins.sides.size());
  for (const SideMargin& margin : margins.sides) {
    SidePlan& side = plan.sides.emplace_back(SidePlan{margin, is_slow && margin.shared >= 0.5});
    if (margins.is_never_refused()) {
      side.shared = 0;
    } else if (!shared_at_start.empty() && side.shared < 1) {
      side.stiffness = larger(1 - (1 - shared_at_start[side.id]) / (1 - side.shared), 0.0);
    }
    (side.is_traded ? plan.trades : sweeps) = true;
    coupling = larger(coupling, side.coupling);
  }
  // Only trades change how many sparse stubs a member has, so they must follow every coupling of the pool.
  for (SidePlan& side : plan.sides) side.coupling = side.is_traded ? coupling : side.coupling;
  // A visit costs a copy of the pool, so there are only a few more than the alternation needs.
  if (coupling > 0)
    plan.most_visits = 1 + static_cast<u32>(std::ceil(kSpareVisits * plan.relaxations / -std::log(coupling)));
  if (plan.trades && sweeps) plan.most_visits = larger(plan.most_visits, kVisitsToMixMoves);
  return plan;
}

/// Adds the turns that would remove the rest of the memory in equilibrium. Returns false if none were needed.
bool add_missing_turns(Plans& pools, const BySide& memory) {
  bool has_added = false;
  for (PoolPlan& plan : pools) {
    const double allowed = std::exp(-plan.relaxations);
    const double distinct = distinct_share_of_swept(plan, [](const SidePlan&) { return 1; });
    for (SidePlan& side : plan.sides) {
      if (memory[side.id] <= allowed) continue;
      const double left = larger(left_by_turn(plan, side, 1, distinct), side.coupling);
      side.turns += larger(static_cast<u32>(std::ceil(std::log(allowed / memory[side.id]) / std::log(left))), 1U);
      plan.turns = larger(plan.turns, side.turns);
      has_added = true;
    }
  }
  return has_added;
}

}  // namespace

Itinerary plan_itinerary(const SwapSystem& system, std::span<const LocalEdge> start,
                         const ItineraryOptions& options) {
  if (system.has_own_degrees()) return plan_own_degrees(system, options);
  const usize side_count = 2 * system.blocks.size();
  const BySide shared_at_start = start.empty() ? BySide() : shared_in(system, start);
  const u64 edges = system.edge_count();
  Plans pools;
  for (const PoolMargins& margins : margins_of(system))
    pools.push_back(plan_of(margins, shared_at_start, edges, options));

  Itinerary itinerary{{},
                      IdVector<SideId, u32>(side_count),
                      IdVector<PoolId, u32>(pools.size()),
                      IdVector<PoolId, u32>(pools.size())};
  for (bool is_short = true; is_short;) {
    itinerary.visits = visits_of(pools);
    is_short = add_missing_turns(pools, rehearse(pools, itinerary.visits, side_count));
  }

  for (const PoolId pool : pools.ids()) {
    for (const SidePlan& side : pools[pool].sides) {
      u32& most = (side.is_traded ? itinerary.pool_trade_rounds : itinerary.pool_passes)[pool];
      most = larger(most, side.turns);
      if (side.is_traded) continue;
      itinerary.side_passes[side.id] = side.turns;
      if (side.twin == side.id) itinerary.side_passes[twin_of(side.id)] = side.turns;
    }
  }
  for (Itinerary::Visit& visit : itinerary.visits) {
    const u32 rounds = itinerary.pool_trade_rounds[visit.pool];
    visit.trade_rounds = ceil_div(rounds - smaller(rounds, visit.first_pass), visit.pass_stride);
  }
  return itinerary;
}

}  // namespace jdmix
