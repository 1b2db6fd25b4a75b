#include "jdmix/exact.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "analysis/exact/enumeration.hpp"
#include "sampling/planning.hpp"
#include "support/fail.hpp"

namespace jdmix {
namespace {

using Enumeration = ExactChain::Enumeration;

Options with_method(Options options, GraphKind kind) {
  const bool is_in_paper = kind != GraphKind::kDirected && options.model == Model::kJdm;
  options.method = options.method.value_or(is_in_paper ? Method::kPaper : Method::kSwap);
  if (options.method != Method::kPaper && options.method != Method::kSwap)
    fail("an exact analysis takes the method paper or swap");
  resolve(options, kind);
  return options;
}

Options options_of(Space space, Method method, std::optional<Steps> steps = std::nullopt) {
  Options options(space);
  options.method = method;
  options.steps = steps;
  return options;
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

ExactChain::ExactChain(const Input& input, Space space, Method method, const Observer& observer)
    : ExactChain(input, options_of(space, method), observer) {}

ExactChain::ExactChain(const Input& input, const Options& options, const Observer& observer) {
  Monitor monitor(observer);
  space_ = std::make_shared<Enumeration>(input, with_method(options, input.kind()), monitor);
}

u32 ExactChain::size() const { return space_->chain.size(); }

Graph ExactChain::realization(u32 state) const {
  const Input& input = space_->input;
  VertexTable sides;
  sides.left_vertices = input.vertices().left_vertices;
  return {input.vertex_count(), space_->null->global_edges(space_->local_edges(state)), sides, input.kind()};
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
  return space_->is_irreducible ? jdmix::relaxation_time(space_->chain, monitor) : std::nullopt;
}

ExactAnalysis analyse_exactly(const Input& input, Space space, Method method, std::optional<Steps> steps,
                              const Observer& observer) {
  return analyse_exactly(input, options_of(space, method, steps), observer);
}

ExactAnalysis analyse_exactly(const Input& input, const Options& options, const Observer& observer) {
  const Options chosen = with_method(options, input.kind());
  const bool is_product = options.space == Space::kBalanced && options.model == Model::kJdm &&
                          !options.connected && !input.has_only_degrees() && input.kind() != GraphKind::kDirected;
  Monitor monitor(observer);
  ExactAnalysis result;
  result.space = options.space;
  result.method = chosen.method.value_or(Method::kPaper);
  result.kind = input.kind();
  result.model = options.model;
  result.connected = options.connected;
  std::optional<Enumeration> all;
  try {
    all.emplace(input, chosen, monitor);
  } catch (const InputError& too_large) {
    if (!is_product) throw;
    result.reason = too_large.what();
    try {
      result.realizations = count_balanced(input.jdm());
    } catch (const InputError& uncountable) {
      fail("{}, and {}", result.reason, uncountable.what());
    }
    return result;
  }

  result.realizations = std::to_string(all->chain.size());
  if (!all->is_irreducible) {
    result.reason = "swaps alone do not reach every realization";
    return result;
  }
  const auto relaxation = result.relaxation_time = relaxation_time(all->chain, monitor);
  if (!relaxation) {
    result.reason = "there is only one realization";
    return result;
  }
  result.distances = distances(all->chain, *relaxation, options.steps, monitor);
  if (all->chain.size() <= kMaxConductanceStates) {
    const double phi = conductance(all->chain);
    result.cheeger = {phi, 1 - 2 * phi, 1 - phi * phi / 2};
  }
  if (is_product) result.components = component_chains(*all, monitor);
  return result;
}

}  // namespace jdmix
