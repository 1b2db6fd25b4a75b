#include "support/two_sets.hpp"

#include <cmath>

#include "analysis/measuring.hpp"
#include "support/counting_sort.hpp"

namespace jdmix::test {

TwoSets::TwoSets(const Graph& graph) : partition_(graph) {
  Options options = options_for(Space::kAll, Method::kSweep, 0);
  options.statistics = {"triangles", "four_cycles", "components"};
  job_ = prepare(Input(graph), options).job;
  for (const auto& [key, value] : statistics_of(graph.edges())) sums_[key].start = value;
}

std::unordered_map<u64, double> TwoSets::statistics_of(const Edges& edges) const {
  struct End {
    Vertex vertex;
    u32 far_class;
  };
  std::vector<End> ends;
  for (const auto [u, v] : edges)
    ends.insert(ends.end(), {{u, partition_.class_of[v]}, {v, partition_.class_of[u]}});
  counting_sort(ends, partition_.classes.size(), [](End end) { return end.far_class; });
  counting_sort(ends, partition_.class_of.size(), [](End end) { return end.vertex; });

  std::unordered_map<u64, double> values;
  std::vector<std::pair<u64, double>> spectrum;
  for (usize at = 0; at < ends.size(); ++at) {
    if (spectrum.empty() || spectrum.back().first != ends[at].far_class)
      spectrum.emplace_back(ends[at].far_class, 0);
    ++spectrum.back().second;
    if (at + 1 < ends.size() && ends[at + 1].vertex == ends[at].vertex) continue;
    const u64 own = partition_.class_of[ends[at].vertex];
    for (usize j = 0; j < spectrum.size() && partition_.classes[own].size > 1; ++j) {
      for (usize k = 0; k <= j; ++k)
        values[(own + 1) << 32 | spectrum[j].first << 16 | spectrum[k].first] +=
            spectrum[j].second * spectrum[k].second;
    }
    spectrum.clear();
  }
  for (u64 key = 0; const double value : measure_graph(job_, partition_.local_edges(edges))) values[key++] = value;
  return values;
}

void TwoSets::add(usize set, const Edges& edges) {
  size_ += 0.5;
  for (const auto& [key, value] : statistics_of(edges)) {
    Sums& sums = sums_[key];
    sums.of_set[set] += value - sums.start;
    sums.squares += (value - sums.start) * (value - sums.start);
    ++sums.seen[set];
  }
}

std::vector<TwoSets::Difference> TwoSets::differences() const {
  std::vector<Difference> differences;
  for (auto [key, sums] : sums_) {
    for (usize set = 0; set < 2; ++set) {
      sums.of_set[set] -= (size_ - sums.seen[set]) * sums.start;
      sums.squares += (size_ - sums.seen[set]) * sums.start * sums.start;
    }
    const double spread = sums.squares - std::pow(sums.of_set[0] + sums.of_set[1], 2) / (2 * size_);
    if (spread > 0)
      differences.push_back(
          {(sums.of_set[0] - sums.of_set[1]) / size_, std::sqrt(spread) / size_, -sums.of_set[1] / size_});
  }
  return differences;
}

}  // namespace jdmix::test
