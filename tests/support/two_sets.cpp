#include "support/two_sets.hpp"

#include <cmath>

#include "analysis/measuring.hpp"
#include "support/counting_sort.hpp"

namespace jdmix::test {

TwoSets::TwoSets(const Graph& graph, Model model)
    : input_(graph),
      partition_(Partition::of(input_)),
      model_(model),
      null_(null_model_of(input_, Space::kAll, model)) {
  Options options = options_for(Space::kAll, Method::kSweep, 0);
  options.model = model;
  options.statistics = {"triangles", graph.is_directed() ? "triads" : "four_cycles", "components"};
  if (model == Model::kDegrees) options.statistics.emplace_back("assortativity");
  job_ = prepare(input_, options).job;
  for (const auto& [key, value] : statistics_of(graph.edges())) sums_[key].start = value;
}

std::unordered_map<u64, double> TwoSets::statistics_of(const Edges& edges) const {
  struct End {
    Vertex vertex;
    u32 far_class;
  };
  std::vector<End> ends;
  for (const auto [u, v] : edges)
    ends.insert(ends.end(),
                {{u, 2 * partition_.class_of[v] + bit(partition_.is_directed)}, {v, 2 * partition_.class_of[u]}});
  counting_sort(ends, 2 * partition_.classes.size(), [](End end) { return end.far_class; });
  counting_sort(ends, partition_.class_of.size(), [](End end) { return end.vertex; });

  std::unordered_map<u64, double> values;
  std::vector<std::pair<u64, double>> spectrum;
  for (usize at = 0; at < ends.size(); ++at) {
    if (spectrum.empty() || spectrum.back().first != ends[at].far_class)
      spectrum.emplace_back(ends[at].far_class, 0);
    ++spectrum.back().second;
    if (at + 1 < ends.size() && ends[at + 1].vertex == ends[at].vertex) continue;
    const u64 own = partition_.class_of[ends[at].vertex];
    const bool keeps_jdm = model_ == Model::kJdm;
    for (usize j = 0; j < spectrum.size(); ++j) {
      const u64 key = (own + 1) << 32 | spectrum[j].first << 16;
      if (!keeps_jdm) values[key | 0xFFFF] += spectrum[j].second;
      for (usize k = keeps_jdm ? 0 : j; k <= j && partition_.classes[own].size > 1; ++k)
        values[key | spectrum[k].first] += spectrum[j].second * spectrum[k].second;
    }
    spectrum.clear();
  }
  for (u64 key = 0; const double value : measure_graph(job_, null_->local_edges(edges)))
    values[key++] = std::isnan(value) ? 0 : value;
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
    if (spread > 1e-9 * sums.squares)
      differences.push_back(
          {(sums.of_set[0] - sums.of_set[1]) / size_, std::sqrt(spread) / size_, -sums.of_set[1] / size_});
  }
  return differences;
}

}  // namespace jdmix::test
