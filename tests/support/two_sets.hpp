// Compares two equally large sets of samples by statistics that do not depend on the labels: all that the product
// has, and for each class and each two classes j and k, the sum over its members of d_j(v) d_k(v). Tails and heads
// count as two classes. Where the JDM varies, its entries take the place of the products with j other than k.
#pragma once

#include <unordered_map>

#include "sampling/planning.hpp"
#include "support/reference.hpp"

namespace jdmix::test {

class TwoSets {
 public:
  struct Difference {
    double of_means;  ///< The first set's less the second's.
    double error;     ///< Its standard error, from the pooled samples.
    double of_start;  ///< The graph's own value, less the second set's mean.
  };

  explicit TwoSets(const Graph& graph, Model model = Model::kJdm);

  void add(usize set, const Edges& edges);
  /// Of the statistics that vary. If the sets have one law, then whatever that is, a difference passes z standard
  /// errors with a probability of at most about 2 exp(-z² / 2).
  [[nodiscard]] std::vector<Difference> differences() const;

 private:
  /// Those that are 0 may be missing.
  [[nodiscard]] std::unordered_map<u64, double> statistics_of(const Edges& edges) const;

  /// They are taken around the graph's own value, which keeps them exact.
  struct Sums {
    double start = 0;
    double of_set[2] = {};
    double squares = 0;
    double seen[2] = {};
  };

  Input input_;
  const Partition& partition_;
  Model model_;
  std::unique_ptr<NullModel> null_;
  Job job_;
  std::unordered_map<u64, Sums> sums_;
  double size_ = 0;
};

}  // namespace jdmix::test
