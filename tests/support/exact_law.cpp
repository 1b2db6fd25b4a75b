#include "support/exact_law.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <set>

#include "moves/chain_kind.hpp"
#include "support/aligned_buffer.hpp"

namespace jdmix::test {

bool HiddenChain::explore(const State& start, u32 phases, usize most_states,
                          const std::function<Moves(const State&, u32)>& moves_of) {
  std::map<State, u32> index_of{{start, 0}};
  states_ = {start};
  kernels_.resize(phases);
  for (u32 from = 0; from < states_.size(); ++from) {
    for (u32 phase = 0; phase < phases; ++phase) {
      for (const auto& [target, probability] : moves_of(State(states_[from]), phase)) {
        const auto [known, is_new] = index_of.emplace(target, states_.size());
        if (is_new) states_.push_back(target);
        kernels_[phase].push_back({from, known->second, probability});
      }
    }
    if (states_.size() > most_states) return false;
  }
  law_.resize(states_.size());
  law_[0] = 1;
  return true;
}

void HiddenChain::step(u32 phase) {
  std::vector<double> next(law_.size());
  for (const Entry& entry : kernels_[phase]) next[entry.to] += law_[entry.from] * entry.probability;
  law_ = next;
}

void HiddenChain::step_through_any(const std::vector<std::vector<u32>>& sequences) {
  const std::vector<double> before = law_;
  std::vector<double> mean(law_.size());
  for (const std::vector<u32>& sequence : sequences) {
    law_ = before;
    for (const u32 phase : sequence) step(phase);
    for (usize state = 0; state < mean.size(); ++state)
      mean[state] += law_[state] / static_cast<double>(sequences.size());
  }
  law_ = mean;
}

double HiddenChain::distance(const std::function<State(const State&)>& visible) const {
  std::map<State, double> law;
  for (usize state = 0; state < states_.size(); ++state) law[visible(states_[state])] += law_[state];
  double sum = 0;
  for (const auto& [state, probability] : law) sum += std::abs(probability - 1 / static_cast<double>(law.size()));
  return sum / 2;
}

namespace {

std::vector<Member> members_of(const State& owners) {
  std::vector<Member> members;
  for (const u32 owner : owners) members.push_back(Member{owner});
  return members;
}

/// The kernels of a schedule, on the owners of the stubs.
class Kernels {
 public:
  explicit Kernels(const ChainLayout& layout)
      : with_sets_(layout.stubs, {}, Stepping::kInPlace,
                   IdVector<BlockId, EdgeSetNeed>(layout.stubs.system.blocks.size(), EdgeSetNeed::kAny)),
        stubs_(with_sets_.stubs) {}

  u32 sweep_step(u32 stub) {
    return phase({0, stub, 0, 0}, [=, this](const State& owners) {
      Moves moves;
      const ChainTables tables = with_sets_.tables(OnHost());
      const AlignedBuffer words(with_sets_.state_of(stubs_.local_edges_of(members_of(owners))));
      const u32 end = stubs_.sides[stubs_.side_of[stub]].pool_end;
      with_chain_kind<SweepProposals>(tables, [&]<class Kind>(Kind) {
        const auto rule = Kind::rule_for(tables, words.data());
        for (u32 other = stub; other < end; ++other) {
          State& target = moves.emplace_back(owners, 1.0 / (end - stub)).first;
          const auto move = rule.store.propose({stub, other});
          if (rule.changes_state(move, rule.judge(move))) std::swap(target[stub], target[other]);
        }
      });
      return moves;
    });
  }

  /// Every stub keeps its place. The product also shuffles the places of dense blocks, which can only help.
  u32 trade(PoolId pool, u32 a, u32 b) {
    return phase({1, pool, a, b}, [=, this](const State& owners) {
      std::map<std::pair<PoolId, u32>, std::vector<u32>> by_far_end;
      for (u32 stub = stubs_.pool_begin[pool]; stub < stubs_.pool_end[pool]; ++stub) {
        const SideId side = stubs_.side_of[stub];
        const std::pair far_end(stubs_.pool_of(twin_of(side)), owners[stub + stubs_.sides[side].twin_shift]);
        if ((owners[stub] == a || owners[stub] == b) && far_end != std::pair(pool, a) &&
            far_end != std::pair(pool, b))
          by_far_end[far_end].push_back(stub);
      }
      State places;
      State dealt;
      for (const auto& [far_end, own] : by_far_end) {
        if (own.size() > 1) continue;
        places.push_back(own[0]);
        dealt.push_back(owners[own[0]]);
      }
      Moves moves;
      std::ranges::sort(dealt);
      do {
        State& target = moves.emplace_back(owners, 1).first;
        for (usize at = 0; at < places.size(); ++at) target[places[at]] = dealt[at];
      } while (std::ranges::next_permutation(dealt).found);
      for (auto& [target, probability] : moves) probability /= static_cast<double>(moves.size());
      return moves;
    });
  }

  /// One step of a Fisher-Yates shuffle of a pool's labels.
  u32 relabelling_step(RelabelledPool pool, u32 member) {
    return phase({2, pool.first_stub, member, 0}, [=](const State& owners) {
      Moves moves;
      for (u32 other = 0; other <= member; ++other) {
        State& target = moves.emplace_back(owners, 1.0 / (member + 1)).first;
        for (u32 stub = pool.first_stub; stub < pool.end_stub; ++stub) {
          if (target[stub] == member || target[stub] == other) target[stub] ^= member ^ other;
        }
      }
      return moves;
    });
  }

  std::vector<std::function<Moves(const State&)>> phases;

 private:
  u32 phase(std::array<u32, 4> key, std::function<Moves(const State&)> moves) {
    const auto [known, is_new] = phase_of_.emplace(key, phases.size());
    if (is_new) phases.push_back(std::move(moves));
    return known->second;
  }

  ChainLayout with_sets_;
  const StubLayout& stubs_;
  std::map<std::array<u32, 4>, u32> phase_of_;
};

using Sequences = std::vector<std::vector<u32>>;

Sequences round_of_trades(Kernels& kernels, PoolId pool, u32 size) {
  Sequences sequences;
  for (u32 centre = 0; centre < Pairing::circle(size); ++centre) {
    std::vector<u32> trades;
    for (u32 distance = size % 2; distance < size / 2 + size % 2; ++distance) {
      const auto [a, b] = Pairing::rows_at(size, centre, distance);
      trades.push_back(kernels.trade(pool, std::min(a, b), std::max(a, b)));
    }
    sequences.push_back(trades);
    sequences.emplace_back(trades.rbegin(), trades.rend());
  }
  return sequences;
}

}  // namespace

std::optional<double> distance_after(const ChainLayout& layout, const std::vector<u32>& start, u64 steps,
                                     usize most_states) {
  const StubLayout& stubs = layout.stubs;
  const ChainTables tables = layout.tables(OnHost());
  Kernels kernels(layout);
  std::vector<Sequences> schedule;
  for (const Leg& leg : layout.schedule.legs(0, steps)) {
    for (u64 step = leg.proposals.begin; step < leg.proposals.end; ++step)
      schedule.push_back({{kernels.sweep_step(SweepProposals(tables, step).stub_of(tables, step))}});
    if (leg.trades.count == 0) continue;
    const PoolId pool =
        stubs.pool_of(stubs.side_of[tables.schedule.trades.blocks[leg.trades.shape.first_block].own_stubs]);
    schedule.insert(schedule.end(), leg.trades.count, round_of_trades(kernels, pool, leg.trades.shape.size));
  }
  for (const RelabelledPool& pool :
       std::span(tables.schedule.relabelling.pools, tables.schedule.relabelling.pool_count)) {
    for (u32 member = 1; member < stubs.system.size_of(stubs.pool_of(stubs.side_of[pool.first_stub])); ++member)
      schedule.push_back({{kernels.relabelling_step(pool, member)}});
  }

  HiddenChain chain;
  const std::vector<Member> first = stubs.owners_of(layout.local_edges_in(start.data()));
  if (!chain.explore({first.begin(), first.end()}, static_cast<u32>(kernels.phases.size()), most_states,
                     [&](const State& owners, u32 phase) { return kernels.phases[phase](owners); }))
    return std::nullopt;
  for (const Sequences& sequences : schedule) chain.step_through_any(sequences);
  return chain.distance([&](const State& owners) {
    State cells;
    for (const u32 stub : stubs.edge_stubs) {
      const Side& side = stubs.sides[stubs.side_of[stub]];
      cells.push_back(block_of(stubs.side_of[stub]) << 16 |
                      side.cell<u32>(Member{owners[stub]}, Member{owners[side.twin_of(stub)]}));
    }
    std::ranges::sort(cells);
    return cells;
  });
}

}  // namespace jdmix::test
