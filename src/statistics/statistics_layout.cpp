#include "statistics/statistics_layout.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "all_measures.hpp"
#include "jdmix/options.hpp"
#include "support/fail.hpp"
#include "support/machine.hpp"

namespace jdmix {
namespace {

[[noreturn]] void reject(std::string name, const Census& census) {
  const bool is_known = std::ranges::count(all_statistic_names(), name) > 0;
  std::ranges::replace(name, '-', '_');
  if (census.model == Model::kJdm &&
      (name.find("assortativity") != std::string::npos || name.starts_with("rich"))) {
    fail(
        "assortativity and the rich-club curve are fixed by the JDM, so every sample has the input's own value. "
        "Assortativity varies under `--model degrees`");
  }
  if (is_known) fail("the statistic {} is not defined for a graph that is {}", name, jdmix::name(census.kind));
  fail("there is no statistic '{}'; choose from {}", name,
       fmt::join(statistic_names(census.kind, census.model), ", "));
}

}  // namespace

std::vector<Statistic> statistic_catalog(const Census& census) {
  std::vector<Statistic> catalog;
  AllMeasures::for_each([&]<class Measure>(Measure) {
    for (Statistic& statistic : Measure::statistics(census)) catalog.push_back(std::move(statistic));
  });
  return catalog;
}

std::vector<std::string> statistic_names(GraphKind kind, Model model) {
  std::vector<std::string> names;
  for (const Statistic& statistic : statistic_catalog({{}, 0, kind, model})) {
    if (statistic.use != Statistic::Use::kInternal) names.push_back(statistic.name);
  }
  return names;
}

std::vector<std::string> all_statistic_names() {
  std::vector<std::string> names = statistic_names(GraphKind::kUndirected, Model::kDegrees);
  for (const std::string& name : statistic_names(GraphKind::kDirected, Model::kDegrees)) {
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

StatisticsLayout::StatisticsLayout(const Partition& partition, const Plan& plan,
                                   const std::vector<Edge>& reference, const std::vector<std::string>& names)
    : first_neighbor_{0},
      class_count_(static_cast<u32>(partition.classes.size())),
      is_directed_(partition.is_directed) {
  choose_columns(
      {partition.classes, partition.class_of.size() - partition.vertex_of.size(), plan.kind, plan.model}, names);
  require_memory(16 * reference.size() + 12 * partition.vertex_of.size(), "preparing the statistics");
  for (const Vertex vertex : partition.vertex_of) {
    class_of_.push_back(partition.class_of[vertex]);
    first_neighbor_.push_back(first_neighbor_.back() + partition.classes[class_of_.back()].degree);
  }

  const Adjacency lists = empty_adjacency(first_neighbor_, input_neighbors_);
  for (const Edge& edge : reference) {
    const Adjacency::Places places = lists.add(partition.rank_of(edge.u), partition.rank_of(edge.v));
    if (is_directed_) lists.neighbors[places.at_u] += SampleGraph::kOutward;
  }
  for (u32 rank = 0; rank < lists.vertex_count; ++rank) std::ranges::sort(lists.of(rank));
  input_neighbors_.resize(first_neighbor_.back());
}

void StatisticsLayout::choose_columns(const Census& census, const std::vector<std::string>& names) {
  std::map<std::string, std::vector<Column>> available;
  AllMeasures::for_each([&]<class Measure>(Measure) {
    bool is_needed = false;
    for (Statistic& statistic : Measure::statistics(census)) {
      is_needed = is_needed || std::ranges::count(names, statistic.name) > 0;
      auto& columns = available[statistic.name];
      for (StatisticColumn& column : statistic.columns)
        columns.push_back({statistic.name, std::move(column), tally_count_});
    }
    first_tally_.push_back(is_needed ? tally_count_ : StatisticsTables::kUnused);
    if (is_needed) tally_count_ += Measure::tally_count(census);
  });
  for (const std::string& name : names) {
    if (!available.contains(name)) reject(name, census);
    for (Column& column : std::exchange(available[name], {})) columns_.push_back(std::move(column));
  }
}

void StatisticsLayout::evaluate(const u64* tallies, u64 count, double* values) const {
  for (u64 sample = 0; sample < count; ++sample, tallies += tally_count_) {
    for (const Column& column : columns_) *values++ = column.column.value(tallies + column.first_tally);
  }
}

}  // namespace jdmix
