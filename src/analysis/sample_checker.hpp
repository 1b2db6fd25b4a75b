#pragma once

#include <string>
#include <vector>

#include "jdmix/sampler.hpp"
#include "moves/adjacency.hpp"

namespace jdmix {

/// What all samples share of their vertices.
struct VertexFacts {
  VertexTable table;
  std::vector<u32> degrees;
  std::vector<u32> out_degrees = {};  ///< Empty unless the graph is directed.

  static VertexFacts of(const Input& input) { return {input.vertices(), input.degrees(), input.out_degrees()}; }
};

/// Judges samples in O(m) time each. It uses none of the moves or their layouts, and assumes nothing of the edges'
/// order. It takes a directed graph as a bipartite one, between a tail and a head of each vertex.
class SampleChecker {
 public:
  /// Throws `InputError` unless the vertices fill the JDM's classes. The model `degrees` needs no JDM.
  SampleChecker(const Jdm& jdm, const VertexFacts& vertices, const Plan& plan);

  /// Memory that one thread reuses from sample to sample.
  struct Scratch {
    std::vector<u32> lists, seen_from, spectrum;
    std::vector<u64> totals;
  };

  /// What is wrong with sample `index` of a batch; empty if nothing is.
  [[nodiscard]] std::string fault_in(const Batch& batch, u64 index, Scratch& scratch) const;

 private:
  struct Column {
    u32 toward;
    u32 stubs;
  };

  void expect_jdm(const Jdm& jdm, const VertexFacts& vertices);
  template <class Index>
  [[nodiscard]] std::string list_neighbors(std::span<const Index> ends, const Adjacency& lists) const;
  [[nodiscard]] std::string check_class(u32 index, const Adjacency& lists, Scratch& scratch) const;

  std::vector<u32> first_neighbor_;
  std::vector<u32> class_of_;
  std::vector<std::vector<Vertex>> members_;
  std::vector<std::vector<Column>> columns_;
  Plan plan_;
  u32 vertex_count_;
  u32 left_vertices_;
  u32 first_head_;  ///< 0 unless the graph is directed.
};

}  // namespace jdmix
