#pragma once

#include <deque>
#include <string>

#include "analysis/exact/symmetric_chain.hpp"
#include "chain/chain_layout.hpp"
#include "jdmix/exact.hpp"
#include "nulls/compiled_null.hpp"
#include "support/monitor.hpp"

namespace jdmix {

/// Every realization and every swap between two of them. Restricted swaps connect both spaces, so a search from
/// one realization finds them all.
struct ExactChain::Enumeration {
  Enumeration(const Input& given, Space space, Method method, Monitor& monitor);

  [[nodiscard]] std::vector<LocalEdge> local_edges(u32 state) const;

  static constexpr u64 kComplete = ~u64{0};

  Input input;
  ChainLayout layout;
  std::vector<LocalEdge> start;
  IdVector<BlockId, u64> first_cell;  ///< kComplete for one that cannot change.
  std::deque<std::string> states;     ///< A bit for each cell of the other blocks.
  SymmetricChain chain;
  std::vector<bool> between_blocks;  ///< By entry of `chain`.

 private:
  Enumeration(Input given, CompiledNull null, Method method, Monitor& monitor);
};

}  // namespace jdmix
