// The choices that a chain in place makes at compile time: the width of an owner, the constraint, the proposals.
#pragma once

#include "moves/balance.hpp"
#include "moves/proposals.hpp"

namespace jdmix {

template <class Index, class ConstraintType, class ProposalsType>
struct ChainKind {
  using Proposals = ProposalsType;
  using Rule = SwapRule<InPlace<Index>, ConstraintType>;
  static constexpr bool kBalanced = std::is_same_v<ConstraintType, Balance<Index>>;
  static constexpr bool kIsLocal = ConstraintType::kIsLocal;

  static JDMIX_HD Rule rule_for(const ChainTables& tables, u32* state) {
    const InPlace<Index> store{tables.stubs, state, tables.owners<Index>(state)};
    if constexpr (kBalanced) {
      return {store, {{}, tables.stubs.side_pools, state}};
    } else if constexpr (std::is_same_v<ConstraintType, NoSmallComponent<Index>>) {
      return {store, {store, tables.components}};
    } else {
      return {store};
    }
  }
};

/// Makes one step on a whole replica.
template <bool kMayBeDiagonal = true, class Rule>
JDMIX_HD Outcome step_in_place(const Rule& rule, StubPair stubs) {
  const auto move = rule.store.template propose<kMayBeDiagonal>(stubs);
  return outcome_of<kMayBeDiagonal>(move, rule.template step<Alone, kMayBeDiagonal>(move), move.between_blocks());
}

/// Calls `action` with the `ChainKind` of these tables, but with the given proposals.
template <class Proposals, class Action>
void with_chain_kind(const ChainTables& tables, const Action& action) {
  with_index_type(tables.wide, [&]<class Index>(Index) {
    if (tables.constraint == Constraint::kNone) action(ChainKind<Index, Unconstrained, Proposals>{});
    if (tables.constraint == Constraint::kBalance) action(ChainKind<Index, Balance<Index>, Proposals>{});
    if (tables.constraint == Constraint::kComponents)
      action(ChainKind<Index, NoSmallComponent<Index>, Proposals>{});
  });
}

/// Calls `action` with the `ChainKind` of these tables.
template <class Action>
void with_chain_kind(const ChainTables& tables, const Action& action) {
  with_proposals(tables, [&]<class Proposals>(Proposals) { with_chain_kind<Proposals>(tables, action); });
}

}  // namespace jdmix
