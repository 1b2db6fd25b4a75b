#pragma once

#include <deque>
#include <string>

#include "analysis/exact/symmetric_chain.hpp"
#include "chain/chain_layout.hpp"
#include "jdmix/exact.hpp"
#include "nulls/null_model.hpp"
#include "support/monitor.hpp"

namespace jdmix {

/// Every realization and every swap between two of them. A search from one realization finds them all: by swaps,
/// and where the model needs that also by exchanges of alike vertices. Connected ones are picked from those
/// afterwards.
struct ExactChain::Enumeration {
  Enumeration(Input given, const Options& options, Monitor& monitor);

  [[nodiscard]] std::vector<LocalEdge> local_edges(u32 state) const;
  [[nodiscard]] std::string bits_of(std::span<const LocalEdge> edges) const;

  static constexpr u64 kComplete = ~u64{0};

  Input input;
  std::unique_ptr<NullModel> null;
  std::vector<LocalEdge> start;
  ChainLayout layout;
  IdVector<BlockId, u64> first_cell;  ///< kComplete for one that cannot change. One more entry ends the last.
  std::deque<std::string> states;     ///< A bit for each cell of the other blocks.
  SymmetricChain chain;
  std::vector<bool> between_blocks;  ///< By entry of `chain`.
  bool is_irreducible = true;

 private:
  void keep_connected_states();
};

}  // namespace jdmix
