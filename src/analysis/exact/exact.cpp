#include "jdmix/exact.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "analysis/exact/enumeration.hpp"
#include "model/partition.hpp"
#include "support/fail.hpp"

namespace jdmix {
namespace {

using Enumeration = ExactChain::Enumeration;

void check_method(Method method) {
  if (method != Method::kPaper && method != Method::kSwap)
    fail("an exact analysis takes the method paper or swap");
}

template <class Visit>
void for_each_move(const Enumeration& space, u32 state, const Visit& visit) {
  const SymmetricChain& chain = space.chain;
  for (int entry = chain.row_begin.at(state); entry < chain.row_begin.at(state + 1); ++entry) {
    visit(ExactChain::Transition{static_cast<u32>(chain.targets[entry]), chain.probabilities[entry],
                                 space.between_blocks[entry]});
  }
}

/// Swaps within blocks connect exactly the realizations with the same auxiliary graphs x, and all those chains M_x
/// are copies of each other. M′ gives each swap of an auxiliary graph the probability of one swap that makes it.
ExactAnalysis::Components component_chains(const Enumeration& space, Monitor& monitor) {
  constexpr u32 kUnseen = ~u32{0};
  std::vector<u32> part_of(space.chain.size(), kUnseen);
  std::vector<u32> place_in_part(space.chain.size());
  std::vector<std::vector<u32>> parts;
  for (u32 root = 0; root < space.chain.size(); ++root) {
    if (part_of[root] != kUnseen) continue;
    part_of[root] = static_cast<u32>(parts.size());
    std::vector<u32>& members = parts.emplace_back(1, root);
    for (u32 place = 0; place < members.size(); ++place) {
      place_in_part[members[place]] = place;
      for_each_move(space, members[place], [&](const auto& move) {
        if (!move.between_blocks && std::exchange(part_of[move.to], part_of[root]) == kUnseen)
          members.push_back(move.to);
      });
    }
  }

  SymmetricChain blocks;
  for (const u32 state : parts.front()) {
    for_each_move(space, state, [&](const auto& move) {
      if (!move.between_blocks) blocks.add(place_in_part[move.to], move.probability);
    });
    blocks.end_row();
  }
  SymmetricChain auxiliary;
  for (const std::vector<u32>& members : parts) {
    std::map<u32, double> row;  // By Theorem 7, any one member can make every swap of its x.
    for_each_move(space, members.front(), [&](const auto& move) {
      if (move.between_blocks) row[part_of[move.to]] = move.probability;
    });
    for (const auto& [target, probability] : row) auxiliary.add(target, probability);
    auxiliary.end_row();
  }

  ExactAnalysis::Components result{auxiliary.size(), blocks.size(), relaxation_time(auxiliary, monitor),
                                   relaxation_time(blocks, monitor)};
  const double product = std::max(result.auxiliary_relaxation_time.value_or(1), 1.0) *
                         std::max(result.block_relaxation_time.value_or(1), 1.0);
  result.bound = 1024 * product * product / std::pow(1 - 1 / std::numbers::sqrt2, 4);
  return result;
}

/// At 0, 1, 2, 5, 10, 20, ... steps.
std::vector<ExactAnalysis::Distance> distances(const SymmetricChain& chain, double relaxation,
                                               std::optional<Steps> horizon, Monitor& monitor) {
  constexpr double kSmallDistance = 1e-6;
  const auto surely_mixed =
      static_cast<Steps>(2 * std::max(relaxation, 1.0) * std::log(std::sqrt(chain.size()) / kSmallDistance));
  const Steps last = horizon.value_or(surely_mixed);
  std::vector<Steps> steps{0};
  for (Steps decade = 1; decade < std::min(last, 10 * surely_mixed); decade *= 10) {
    for (const Steps count : {decade, 2 * decade, 5 * decade}) {
      if (count < last) steps.push_back(count);
    }
  }
  if (last > 0) steps.push_back(last);
  std::vector<ExactAnalysis::Distance> curve;
  for (const std::vector<double>& deviation : deviations_after(chain, steps, monitor)) {
    double sum = 0;
    for (const double entry : deviation) sum += std::abs(entry);
    curve.push_back({steps[curve.size()], sum / 2});
    if (!horizon && sum / 2 < kSmallDistance) break;
  }
  return curve;
}

}  // namespace

ExactChain::ExactChain(const Input& input, Space space, Method method, const Observer& observer) {
  check_method(method);
  Monitor monitor(observer);
  space_ = std::make_shared<Enumeration>(input, space, method, monitor);
}

u32 ExactChain::size() const { return space_->chain.size(); }

Graph ExactChain::realization(u32 state) const {
  const Input& input = space_->input;
  return {input.vertex_count(),
          Partition::of(input).global_edges(input.jdm().blocks(), space_->local_edges(state))};
}

std::vector<ExactChain::Transition> ExactChain::transitions(u32 state) const {
  std::vector<Transition> moves;
  for_each_move(*space_, state, [&](const Transition& move) { moves.push_back(move); });
  return moves;
}

std::vector<double> ExactChain::law_after(Steps steps) const {
  Monitor monitor;
  std::vector<double> law = deviations_after(space_->chain, {&steps, 1}, monitor).front();
  for (double& entry : law) entry = std::max(entry + 1.0 / size(), 0.0);
  return law;
}

std::optional<double> ExactChain::relaxation_time() const {
  Monitor monitor;
  return jdmix::relaxation_time(space_->chain, monitor);
}

ExactAnalysis analyse_exactly(const Input& input, Space space, Method method, std::optional<Steps> steps,
                              const Observer& observer) {
  check_method(method);
  Monitor monitor(observer);
  ExactAnalysis result;
  result.space = space;
  result.method = method;
  std::optional<Enumeration> all;
  try {
    all.emplace(input, space, method, monitor);
  } catch (const InputError& too_large) {
    if (space == Space::kAll) throw;
    result.reason = too_large.what();
    try {
      result.realizations = count_balanced(input.jdm());
    } catch (const InputError& uncountable) {
      fail("{}, and {}", result.reason, uncountable.what());
    }
    return result;
  }

  result.realizations = std::to_string(all->chain.size());
  const auto relaxation = result.relaxation_time = relaxation_time(all->chain, monitor);
  if (!relaxation) {
    result.reason = "there is only one realization";
    return result;
  }
  result.distances = distances(all->chain, *relaxation, steps, monitor);
  if (all->chain.size() <= kMaxConductanceStates) {
    const double phi = conductance(all->chain);
    result.cheeger = {phi, 1 - 2 * phi, 1 - phi * phi / 2};
  }
  if (space == Space::kBalanced) result.components = component_chains(*all, monitor);
  return result;
}

}  // namespace jdmix
