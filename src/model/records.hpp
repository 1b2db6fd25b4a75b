// From the edges that a file or an object lists to a graph of one kind.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "jdmix/jdm.hpp"
#include "support/types.hpp"

namespace jdmix {

/// What an input says of the order of an edge's ends.
enum class Directions : u8 {
  kUndeclared,  ///< A plain list.
  kNone,        ///< It is undirected.
  kBothWays,    ///< It is undirected, and the order is not even the author's.
  kArcs,
  kCells,  ///< They are the row and the column in a square matrix, of which one triangle may be empty.
};

/// The edges as they are listed, with their loops and repeats.
struct Records {
  u64 vertex_count = 0;
  std::vector<std::string> labels;  ///< Empty if the indices are the labels.
  std::vector<Edge> edges;
  Directions directions = Directions::kUndeclared;
  std::vector<Edge> two_way_edges;  ///< Undirected ones among arcs.
  std::vector<u8> is_right;         ///< By vertex, if two sides are declared.
  bool sides_are_a_guess = false;   ///< They are from an attribute that can also mean other things.
};

struct Interpretation {
  Input input;
  /// The records' number of each vertex, where a bipartite graph had to put its left side first. Else empty.
  std::vector<Vertex> origin;
};

/// The graph is of the `wanted` kind, or by default of the declared one. Its notes say what that leaves out.
Interpretation interpret(Records records, std::optional<GraphKind> wanted);

}  // namespace jdmix
