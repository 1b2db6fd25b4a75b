#pragma once

#include <string>
#include <vector>

#include "jdmix/sampler.hpp"
#include "statistics/adjacency.hpp"

namespace jdmix {

/// Judges samples in O(m) time each. It uses none of the moves or their layouts, and assumes nothing of the edges'
/// order.
class SampleChecker {
 public:
  /// Throws `InputError` unless the vertices fill the JDM's classes.
  SampleChecker(const Jdm& jdm, const std::vector<u32>& degrees, const VertexTable& vertices, Space space);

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

  [[nodiscard]] std::string check_class(u32 index, const Adjacency& lists, Scratch& scratch) const;

  std::vector<u32> first_neighbor_;
  std::vector<u32> class_of_;
  std::vector<std::vector<Vertex>> members_;
  std::vector<std::vector<Column>> columns_;
  bool must_be_balanced_;
};

}  // namespace jdmix
