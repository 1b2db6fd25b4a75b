// With everything else held fixed, a class is a 0/1 matrix: a row for each member, and a column for each vertex
// that they could be joined to. A restricted swap keeps its row and column sums, the margins. They tell how often
// a swap is refused, with no sampling noise. docs/run-length.md has the formulas and the evidence for them.
#pragma once

#include <span>
#include <vector>

#include "jdmix/jdm.hpp"
#include "support/types.hpp"

namespace jdmix {

/// The stubs that one block has in one class.
struct SideMargin {
  u32 number;  ///< 2k for the side of block k in its class a, and 2k + 1 in its class b, if that is another.
  u32 twin;    ///< The number of the block's other side. A diagonal block is its own twin.
  u32 stubs;
  /// The chance that another member cannot take a stub, since it has that neighbour already, or is it.
  double shared;
  /// What is left of a bias after the block's two classes have each been sampled exactly, given the other.
  double coupling;

  /// In a block that is over half full it is the missing edges that must move, and they are the faster for it.
  [[nodiscard]] double chance_of_room() const { return 1 - smaller(shared, 0.5); }
};

struct ClassMargins {
  std::vector<SideMargin> sides;  ///< All but those of complete blocks. None for a class of one vertex.
  u32 size = 0;
  u32 stubs = 0;  ///< Of those sides.

  /// Then no swap is refused, and one sweep is an exact shuffle.
  [[nodiscard]] bool has_one_stub_each() const { return stubs == size; }
};

/// By class, in equilibrium. They follow from the JDM alone.
std::vector<ClassMargins> margins_of(const Jdm& jdm);

/// The mean of 1 - `shared` over the stubs: how much of one member's neighbourhood another member lacks.
double distinct_share(std::span<const SideMargin> sides);

/// By the number of a side: its `shared` in one realization, given in the form of `Partition::local_edges`.
std::vector<double> shared_in(const Jdm& jdm, std::span<const Edge> local_edges);

}  // namespace jdmix
