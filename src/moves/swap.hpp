// The restricted swap, and the one rule that judges and applies it.
#pragma once

#include <type_traits>

#include "moves/bits.hpp"
#include "system/indices.hpp"

namespace jdmix {

/// Two stubs of one pool, whose owners a swap would exchange.
struct StubPair {
  Offset first;
  Offset second;
};

/// The edges (a, w) and (b, r) would become (b, w) and (a, r).
///
/// Flags are 0 or 1, so that they can be combined without a branch. A caller that knows that neither edge lies in
/// a diagonal block can spare a third of the work, by setting `kMayBeDiagonal` to false.
struct Swap {
  StubPair stubs;
  Member a, b;
  Name w, r;

  /// The two edges would become each other.
  template <bool kMayBeDiagonal>
  [[nodiscard]] JDMIX_HD u32 keeps_edges() const {
    return bit(w == r) | (kMayBeDiagonal ? bit(name_of(b) == w) & bit(name_of(a) == r) : 0);
  }
  /// The graph would stay as it is.
  template <bool kMayBeDiagonal>
  [[nodiscard]] JDMIX_HD u32 is_neutral() const {
    return bit(a == b) | keeps_edges<kMayBeDiagonal>();
  }
  template <bool kMayBeDiagonal>
  [[nodiscard]] JDMIX_HD u32 makes_loop() const {
    return kMayBeDiagonal ? bit(name_of(b) == w) | bit(name_of(a) == r) : 0;
  }
};

struct Verdict {
  u32 accepted;
  u32 meets_constraint = 1;
};

/// In the order of the fields of `Counters`.
enum class Outcome : u8 { kWithinBlock, kBetweenBlocks, kSameVertex, kLoop, kEdgeExists, kConstraint };
inline constexpr u32 kOutcomes = 6;

/// A refusal is named by the first cause that fits. Choices, not branches, so that a loop over it vectorises.
template <bool kMayBeDiagonal = true>
JDMIX_HD Outcome outcome_of(const Swap& swap, Verdict verdict, bool between_blocks) {
  const Outcome of_sets = verdict.meets_constraint != 0 ? Outcome::kEdgeExists : Outcome::kConstraint;
  const Outcome of_change = swap.makes_loop<kMayBeDiagonal>() != 0 ? Outcome::kLoop : of_sets;
  const Outcome refusal = swap.is_neutral<kMayBeDiagonal>() != 0 ? Outcome::kSameVertex : of_change;
  const Outcome acceptance = between_blocks ? Outcome::kBetweenBlocks : Outcome::kWithinBlock;
  return verdict.accepted != 0 ? acceptance : refusal;
}

/// What every constraint defines. Others derive from it, and replace what they need.
struct Unconstrained {
  /// False if it reads more than a warp can mark for each step, so that steps must be made one at a time.
  static constexpr bool kIsLocal = true;

  /// A check that is cheap enough to come before the look-ups of the new edges.
  static JDMIX_HD bool allows(const Swap& /*move*/) { return true; }
  /// A check that may look at the whole graph. It is asked only about a swap that has passed all others.
  static JDMIX_HD bool confirms(const Swap& /*move*/) { return true; }
  /// Brings the constraint's own state up to date with a swap whose owners are about to be exchanged.
  template <class Access>
  static JDMIX_HD void record(const Swap& /*move*/) {}
};

/// A `Store` holds the owners and the edges: a whole replica, or one open pool in any of its forms. It defines
///
/// - `Move`, a `Swap` with the addresses that the store has worked out for it, and `propose`, which reads one;
/// - `repeats_an_edge(move)` and `write(move, accepted, exchanges_owners)`;
/// - `kHoldsEveryEdge`, which lets the rule judge without a branch, and `kSkipsRefusals`, if a branch around
///   `write` pays.
template <class Store, class Constraint = Unconstrained>
struct SwapRule {
  using Move = Store::Move;

  Store store;
  [[no_unique_address]] Constraint constraint{};

  template <bool kMayBeDiagonal = true>
  [[nodiscard]] JDMIX_HD Verdict judge(const Move& move) const {
    const u32 makes_loop = move.template makes_loop<kMayBeDiagonal>();
    if constexpr (Store::kHoldsEveryEdge && std::is_same_v<Constraint, Unconstrained>) {
      if (Store::kSkipsRefusals && makes_loop != 0) return {0};
      // A neutral swap needs no test of its own here: it meets its old edges, or makes loops of them.
      return {1 ^ (makes_loop | store.template repeats_an_edge<kMayBeDiagonal>(move))};
    } else {
      if ((makes_loop | move.template is_neutral<kMayBeDiagonal>()) != 0) return {0};
      if (!constraint.allows(move)) return {0, 0};
      if (store.template repeats_an_edge<kMayBeDiagonal>(move) != 0) return {0};
      return constraint.confirms(move) ? Verdict{1} : Verdict{0, 0};
    }
  }

  /// Two edges that would become each other do exchange their owners. Else the order of the stubs would be a slow
  /// hidden variable of a sweep.
  template <bool kMayBeDiagonal = true>
  [[nodiscard]] static JDMIX_HD u32 exchanges_owners(const Move& move, Verdict verdict) {
    return verdict.accepted | move.template keeps_edges<kMayBeDiagonal>();
  }

  /// False if `apply` would change nothing.
  template <bool kMayBeDiagonal = true>
  [[nodiscard]] static JDMIX_HD bool changes_state(const Move& move, Verdict verdict) {
    return (exchanges_owners<kMayBeDiagonal>(move, verdict) & bit(move.a != move.b)) != 0;
  }

  template <class Access, bool kMayBeDiagonal = true>
  JDMIX_HD void apply(const Move& move, Verdict verdict) const {
    const u32 exchanges = exchanges_owners<kMayBeDiagonal>(move, verdict);
    if (Store::kSkipsRefusals && exchanges == 0) return;
    if (exchanges != 0) constraint.template record<Access>(move);
    store.template write<Access, kMayBeDiagonal>(move, verdict.accepted, exchanges);
  }

  /// One step of a chain. A refused proposal is a step too: skipping it would bias the law.
  template <class Access, bool kMayBeDiagonal = true>
  [[nodiscard]] JDMIX_HD Verdict step(const Move& move) const {
    const Verdict verdict = judge<kMayBeDiagonal>(move);
    apply<Access, kMayBeDiagonal>(move, verdict);
    return verdict;
  }
};

}  // namespace jdmix
