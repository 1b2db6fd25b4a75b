#pragma once

#include <span>
#include <string>
#include <vector>

#include "jdmix/sampler.hpp"
#include "model/partition.hpp"
#include "statistics/measure_list.hpp"

namespace jdmix {

/// Every statistic there is for such graphs, the internal ones included.
std::vector<Statistic> statistic_catalog(const Census& census);

/// The measures that some named statistics need, and the columns that they give.
class StatisticsLayout {
 public:
  struct Column {
    std::string statistic;
    StatisticColumn column;
    u32 first_tally;
  };

  /// `reference` is the graph that overlaps are taken with. Throws `InputError` for an unknown name.
  StatisticsLayout(const Partition& partition, const Plan& plan, const std::vector<Edge>& reference,
                   const std::vector<std::string>& names);

  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] u32 tally_count() const { return tally_count_; }
  [[nodiscard]] u64 scratch_words() const {
    return 3 * class_of_.size() + input_neighbors_.size() +
           (is_directed_ ? ceil_div<u64>(input_neighbors_.size(), 4) : 0);
  }

  /// Turns the tallies of `count` samples into as many rows of values.
  void evaluate(const u64* tallies, u64 count, double* values) const;

  template <class Place>
  [[nodiscard]] StatisticsTables tables(Place&& place) const {
    return {{place(first_neighbor_), place(class_of_), place(input_neighbors_), static_cast<u32>(class_of_.size()),
             class_count_, is_directed_},
            place(first_tally_),
            tally_count_,
            scratch_words()};
  }

 private:
  void choose_columns(const Census& census, const std::vector<std::string>& names);

  std::vector<u32> first_neighbor_;
  std::vector<u32> class_of_;
  std::vector<u32> input_neighbors_;
  std::vector<u32> first_tally_;
  std::vector<Column> columns_;
  u32 class_count_;
  bool is_directed_;
  u32 tally_count_ = 0;
};

}  // namespace jdmix
