// The objects of section 3 of the paper. Classes are numbered as in `Jdm::classes()`.
#pragma once

#include <cstdint>
#include <vector>

#include "jdmix/jdm.hpp"

namespace jdmix {

/// d_j(v): the neighbours that a vertex has in the class j.
struct SpectrumEntry {
  std::uint32_t toward = 0;
  std::uint32_t neighbors = 0;

  friend bool operator==(const SpectrumEntry&, const SpectrumEntry&) = default;
};

/// The nonzero entries of each vertex's degree spectrum, by ascending class.
[[nodiscard]] std::vector<std::vector<SpectrumEntry>> degree_spectra(const Graph& graph);

/// The mean of d_j over the class i: J_ij / n_i, and 2 J_ii / n_i on the diagonal.
[[nodiscard]] double theta(const Jdm& jdm, std::uint32_t i, std::uint32_t j);

/// A half-regular bipartite graph that joins a vertex to the class j if d_j is above the floor of its mean.
struct AuxiliaryGraph {
  std::vector<Vertex> vertices;        ///< The class; they are the first vertices of `graph`.
  std::vector<std::uint32_t> columns;  ///< The classes that the remaining vertices of `graph` stand for.
  Graph graph;
};

/// One block by itself: an almost regular graph, or an almost semi-regular bipartite one.
struct FactorGraph {
  Block block;
  std::vector<Vertex> vertices;  ///< What the vertices of `graph` are called in the whole; only those with edges.
  std::uint32_t first_side = 0;  ///< How many of them, from the front, are in the class a; 0 on the diagonal.
  Graph graph;
};

struct Decomposition {
  std::vector<AuxiliaryGraph> auxiliary;  ///< One for each class: the paper's x.
  std::vector<FactorGraph> factors;       ///< One for each block: the paper's y.
};

/// Throws `InputError` unless the graph is balanced. Takes O(n + m log m) time.
[[nodiscard]] Decomposition decompose(const Graph& graph);

/// Definition 6: vertices with the same name become one, and the edges are united.
[[nodiscard]] Graph labelled_union(std::uint32_t vertex_count, const std::vector<FactorGraph>& factors);

}  // namespace jdmix
