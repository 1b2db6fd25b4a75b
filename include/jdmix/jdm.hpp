#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "jdmix/graph.hpp"

namespace jdmix {

/// The vertices of one positive degree and one colour, and in a directed graph of one out-degree too.
struct VertexClass {
  std::uint32_t degree = 0;
  std::uint32_t color = 0;
  std::uint32_t size = 0;
  std::uint32_t out_degree = 0;  ///< The rest of `degree` is the in-degree. 0 unless the graph is directed.

  friend bool operator==(const VertexClass&, const VertexClass&) = default;
};

/// The edges between the classes a <= b, each counted once, also when a = b. In a directed JDM it is the arcs
/// from a to b, in any order of the two, and `Jdm::pairs` replaces the functions here.
struct Block {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t edges = 0;

  [[nodiscard]] bool diagonal() const { return a == b; }
  /// The edge ends that this block has in one of its classes.
  [[nodiscard]] std::uint32_t stubs() const { return diagonal() ? 2 * edges : edges; }
  /// The pairs of vertices that an edge of this block could join.
  [[nodiscard]] std::uint64_t pairs(const std::vector<VertexClass>& classes) const {
    const std::uint64_t size = classes[a].size;
    return diagonal() ? size * (size - 1) / 2 : size * classes[b].size;
  }
  friend bool operator==(const Block&, const Block&) = default;
};

/// `count` edges join degree k to degree l. In a directed JDM they lead from k to l.
struct JdmEntry {
  std::uint64_t k = 0;
  std::uint64_t l = 0;
  std::uint64_t count = 0;
  std::string color_k = {};
  std::string color_l = {};
  std::string where = {};   ///< Its place in a file, for messages.
  std::uint64_t out_k = 0;  ///< In a directed JDM, the part of k that is the out-degree.
  std::uint64_t out_l = 0;
};

/// A graphical joint degree matrix, stored sparsely.
class Jdm {
 public:
  Jdm() = default;
  explicit Jdm(const Graph& graph);

  /// An undirected entry may be given in both orders if the counts agree. Throws `InputError`, with the condition
  /// that fails, unless some simple graph has this matrix.
  explicit Jdm(const std::vector<JdmEntry>& entries, bool is_directed = false);

  [[nodiscard]] bool is_directed() const { return is_directed_; }
  /// Sorted by degree, then by out-degree, then by colour.
  [[nodiscard]] const std::vector<VertexClass>& classes() const { return classes_; }
  /// The blocks that have edges, sorted by their classes.
  [[nodiscard]] const std::vector<Block>& blocks() const { return blocks_; }
  [[nodiscard]] const std::vector<std::string>& color_names() const { return color_names_; }
  [[nodiscard]] std::vector<JdmEntry> entries() const;
  /// Such as "degree 3, colour red".
  [[nodiscard]] std::string describe_class(std::uint32_t index) const;

  /// A JDM knows nothing of isolated vertices, so they are not counted.
  [[nodiscard]] std::uint64_t vertex_count() const;
  [[nodiscard]] std::uint64_t edge_count() const;

  [[nodiscard]] std::uint64_t pairs(const Block& block) const {
    return block.pairs(classes_) * (is_directed_ && block.diagonal() ? 2 : 1);
  }
  /// True if every block is complete, which is the only way to have a single realization.
  [[nodiscard]] bool has_one_realization() const;
  /// The mean number of edges that a uniform realization, of either space, shares with a fixed one.
  [[nodiscard]] double mean_overlap() const;

  friend bool operator==(const Jdm&, const Jdm&) = default;

 private:
  friend struct Partition;

  std::vector<VertexClass> classes_;
  std::vector<Block> blocks_;
  std::vector<std::string> color_names_;
  bool is_directed_ = false;
};

/// True if any two vertices of a class differ by at most one in their number of neighbours in any class.
[[nodiscard]] bool is_balanced(const Graph& graph);

/// A balanced realization (Theorem 1), with the vertices numbered class by class. Takes O(n + m) time. A directed
/// JDM gets a realization that spreads each block as evenly.
[[nodiscard]] Graph balanced_realization(const Jdm& jdm);

/// The degree of each vertex. A directed graph has its in-degrees first and its out-degrees second, and a
/// bipartite one those of its left side and of its right side.
struct DegreeSequence {
  GraphKind kind = GraphKind::kUndirected;
  std::vector<std::uint64_t> first;
  std::vector<std::uint64_t> second = {};
};

[[nodiscard]] DegreeSequence degree_sequence_of(const Graph& graph);

/// What a job starts from: an observed graph; a bare JDM, whose vertices are numbered class by class; or bare
/// degrees.
class Input {
 public:
  explicit Input(Graph graph);
  explicit Input(Jdm jdm);
  /// Constructs a graph with these degrees. Throws `InputError`, with the condition that fails, if there is none.
  explicit Input(const DegreeSequence& degrees);

  [[nodiscard]] GraphKind kind() const;
  /// Then the graph and the JDM are those of a construction, and mean nothing.
  [[nodiscard]] bool has_only_degrees() const { return has_only_degrees_; }
  [[nodiscard]] const Jdm& jdm() const { return jdm_; }
  [[nodiscard]] const std::optional<Graph>& graph() const { return graph_; }
  /// Isolated vertices included.
  [[nodiscard]] std::uint32_t vertex_count() const;
  [[nodiscard]] std::vector<std::uint32_t> degrees() const;
  /// Empty unless it is directed.
  [[nodiscard]] std::vector<std::uint32_t> out_degrees() const;
  [[nodiscard]] VertexTable vertices() const;

  /// The same graph with the colour `colors[v]` for each vertex v. Two sides stay apart. Throws for a bare JDM.
  [[nodiscard]] Input with_colors(const std::vector<std::string>& colors) const;

  /// How a file was read, such as "an edge list: columns 1 and 2, ...". Empty for other inputs.
  std::string reading;
  /// What else a user should know of the reading, in sentences.
  std::vector<std::string> remarks;
  /// What a reader left out of the file, such as weights or directions, in words.
  std::vector<std::string> ignored;

 private:
  friend struct Partition;
  struct Cache;

  Jdm jdm_;
  std::optional<Graph> graph_;
  std::shared_ptr<Cache> cache_;
  bool has_only_degrees_ = false;
};

}  // namespace jdmix
