// With everything else held fixed, a pool is a 0/1 matrix: a row for each member, and a column for each vertex
// that they could be joined to. A restricted swap keeps its row and column sums, the margins. They tell how often
// a swap is refused, with no sampling noise. docs/run-length.md has the formulas and the evidence for them.
#pragma once

#include <span>
#include <vector>

#include "system/swap_system.hpp"

namespace jdmix {

/// The stubs that one block has in one pool.
struct SideMargin {
  SideId id;
  SideId twin;  ///< A diagonal block counts as one side, which is its own twin.
  u32 stubs;
  /// The chance that another member cannot take a stub, since it has that neighbour already, or is it.
  double shared;
  /// What is left of a bias after the block's two pools have each been sampled exactly, given the other.
  double coupling;

  /// In a block that is over half full it is the missing edges that must move, and they are the faster for it.
  [[nodiscard]] double chance_of_room() const { return 1 - smaller(shared, 0.5); }
};

struct PoolMargins {
  std::vector<SideMargin> sides;  ///< All but those of complete blocks. None for a pool of one member.
  u32 size = 0;
  u32 stubs = 0;              ///< Of those sides.
  bool avoids_loops = false;  ///< One of them is of a block that holds its loops.

  [[nodiscard]] bool has_one_stub_each() const { return stubs == size; }
  /// Then one sweep is an exact shuffle.
  [[nodiscard]] bool is_never_refused() const { return has_one_stub_each() && !avoids_loops; }
};

using Margins = IdVector<PoolId, PoolMargins>;

/// In equilibrium, for a system in which the members of a pool own equally many stubs.
Margins margins_of(const SwapSystem& system);

/// The mean of 1 - `shared` over the stubs: how much of one member's neighbourhood another member lacks.
double distinct_share(std::span<const SideMargin> sides);

/// Each side's `shared` in one realization.
IdVector<SideId, double> shared_in(const SwapSystem& system, std::span<const LocalEdge> realization);

}  // namespace jdmix
