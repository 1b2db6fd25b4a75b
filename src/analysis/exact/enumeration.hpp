#pragma once

#include <deque>
#include <string>

#include "analysis/exact/symmetric_chain.hpp"
#include "jdmix/exact.hpp"
#include "layout/chain_layout.hpp"
#include "model/partition.hpp"

namespace jdmix {

/// Every realization and every swap between two of them. Restricted swaps connect both spaces, so a search from
/// one realization finds them all.
struct ExactChain::Enumeration {
  Enumeration(const Input& input, Space space, Method method, Monitor& monitor);

  [[nodiscard]] std::vector<Edge> local_edges(u32 state) const;

  static constexpr u64 kComplete = ~u64{0};

  Partition partition;
  ChainLayout layout;
  std::vector<Edge> start;
  std::vector<u64> first_cell;     ///< By block; kComplete for one that cannot change.
  std::deque<std::string> states;  ///< A bit for each cell of the other blocks.
  SymmetricChain chain;
  std::vector<bool> between_blocks;  ///< By entry of `chain`.
};

}  // namespace jdmix
