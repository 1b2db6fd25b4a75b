// The exact law of a chain on a small case, with all the order that its states hide.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "chain/chain_layout.hpp"

namespace jdmix::test {

using State = std::vector<u32>;
using Moves = std::vector<std::pair<State, double>>;

/// A chain on states that carry a hidden order, with one kernel for each phase of its schedule.
class HiddenChain {
 public:
  /// Returns false if there are more than `most_states`.
  bool explore(const State& start, u32 phases, usize most_states,
               const std::function<Moves(const State&, u32)>& moves_of);

  void step(u32 phase);
  /// Goes through one of these sequences of phases, each as likely as the others.
  void step_through_any(const std::vector<std::vector<u32>>& sequences);

  /// From the uniform law on what `visible` leaves of the states.
  [[nodiscard]] double distance(const std::function<State(const State&)>& visible) const;

 private:
  struct Entry {
    u32 from, to;
    double probability;
  };
  std::vector<State> states_;
  std::vector<std::vector<Entry>> kernels_;
  std::vector<double> law_;
};

/// The total-variation distance from uniform after so many steps of the layout's own schedule, and its
/// relabelling. Swaps are the product's own; trades and the relabelling are written anew. None if there are too
/// many states.
std::optional<double> distance_after(const ChainLayout& layout, const std::vector<u32>& start, u64 steps,
                                     usize most_states);

}  // namespace jdmix::test
