#include "jdmix/diagnose.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/diagnose/convergence.hpp"
#include "analysis/diagnose/verdict.hpp"
#include "support/fail.hpp"
#include "support/machine.hpp"

namespace jdmix {
namespace {

constexpr u32 kMostDraws = 10'000;
constexpr usize kDrawsForSplitRhat = 100;
constexpr usize kLags = 8;

std::optional<double> if_finite(double value) {
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

/// Before its relabelling a directed sample can have arcs that never move, so its overlaps say nothing.
std::vector<std::string> followed_statistics(GraphKind kind, Model model) {
  const bool is_directed = kind == GraphKind::kDirected;
  const char* local = is_directed ? "reciprocity" : kind == GraphKind::kBipartite ? "four_cycles" : "clustering";
  std::vector<std::string> names{"triangles", local, "components"};
  if (model == Model::kDegrees) names.emplace_back("assortativity");
  if (!is_directed) names.emplace_back("overlap");
  if (!is_directed && model == Model::kJdm) names.emplace_back("spectrum_overlap");
  names.emplace_back("spectrum_products");
  return names;
}

/// The exact mean of each class's sum of d_j(v) times d_j(v) in the input: the sum of S_ij² / n_i.
std::vector<double> mean_spectrum_overlaps(const Jdm& jdm) {
  std::vector<double> means(jdm.classes().size());
  for (const Block& block : jdm.blocks()) {
    const double squared = 1.0 * block.stubs() * block.stubs();
    means[block.a] += squared / jdm.classes()[block.a].size;
    if (!block.diagonal()) means[block.b] += squared / jdm.classes()[block.b].size;
  }
  return means;
}

/// Each statistic is one trace; one that has a column for each class is their sum. The single classes are kept
/// only at the two times that the verdict looks at.
class Collector {
 public:
  Collector(const Job& job, Diagnosis& diagnosis, usize label_checkpoint)
      : columns_(job.statistics->columns()), diagnosis_(diagnosis), label_checkpoint_(label_checkpoint) {
    const std::vector<double> spectrum_means = mean_spectrum_overlaps(diagnosis.jdm);
    for (usize column = 0, index = 0; column < columns_.size(); ++column, ++index) {
      const std::string& statistic = columns_[column].statistic;
      if (diagnosis.traces.empty() || diagnosis.traces.back().name != statistic) {
        Trace& trace = diagnosis.traces.emplace_back();
        trace.name = statistic;
        if (statistic == "overlap" && diagnosis.plan.model == Model::kJdm)
          trace.exact_mean = diagnosis.jdm.mean_overlap();
        if (statistic == "spectrum_overlap") trace.exact_mean = 0;
        index = 0;
      }
      trace_of_.push_back(diagnosis.traces.size() - 1);
      offsets_.push_back(statistic == "spectrum_overlap" ? spectrum_means[index] : 0);
      if (statistic.starts_with("spectrum")) {
        classes_[column].name =
            fmt::format("{} ({})", statistic, diagnosis.jdm.describe_class(static_cast<u32>(index)));
      }
    }
  }

  void keep(usize checkpoint, Snapshot snapshot) {
    const usize times = diagnosis_.times.size();
    if (checkpoint == 0)
      require_memory(2 * sizeof(double) * diagnosis_.traces.size() * diagnosis_.replicas * times, "the traces");
    for (usize column = 0; column < snapshot.size(); ++column) {
      std::vector<double>& values = diagnosis_.traces[trace_of_[column]].values;
      values.resize(diagnosis_.replicas * times);
      for (usize replica = 0; replica < diagnosis_.replicas; ++replica) {
        const double value = snapshot[column][replica];
        values[replica * times + checkpoint] += std::isnan(value) ? 0 : value - offsets_[column];
      }
    }
    for (auto& [column, watched] : classes_) {
      if (checkpoint == judged_at(columns_[column].statistic)) watched.at_run_length = snapshot[column];
      if (checkpoint + 1 == times) watched.at_end = snapshot[column];
    }
  }

  [[nodiscard]] std::vector<Watched> watched() const {
    std::vector<Watched> all;
    const usize times = diagnosis_.times.size();
    for (const Trace& trace : diagnosis_.traces) {
      Watched& own = all.emplace_back(Watched{trace.name, {}, {}, trace.exact_mean});
      for (usize replica = 0; replica < diagnosis_.replicas; ++replica) {
        own.at_run_length.push_back(trace.values[replica * times + judged_at(trace.name)]);
        own.at_end.push_back(trace.values[replica * times + times - 1]);
      }
    }
    for (const auto& [column, own] : classes_) all.push_back(own);
    return all;
  }

 private:
  /// The overlaps depend on the labels.
  [[nodiscard]] usize judged_at(const std::string& statistic) const {
    return statistic.ends_with("overlap") ? label_checkpoint_ : diagnosis_.first_draw;
  }

  const std::vector<StatisticsLayout::Column>& columns_;
  Diagnosis& diagnosis_;
  usize label_checkpoint_;
  std::vector<usize> trace_of_;
  std::vector<double> offsets_;
  std::map<usize, Watched> classes_;
};

/// A relabelling would pass the tests of the overlaps whatever came before it, so the replicas get none. Their
/// labels then fade half as fast as their structure, and are judged at time 2. Adds that checkpoint if need be.
usize checkpoint_for_labels(const Job& job, Diagnosis& diagnosis) {
  if (diagnosis.plan.method == Method::kFactor || diagnosis.plan.kind == GraphKind::kDirected ||
      !job.chain().layout->schedule.relabels())
    return diagnosis.first_draw;
  if (diagnosis.times.back() < 2) diagnosis.times.push_back(2);
  return static_cast<usize>(std::ranges::lower_bound(diagnosis.times, 2) - diagnosis.times.begin());
}

void keep_first_checkpoints(Diagnosis& diagnosis, usize count) {
  for (Trace& trace : diagnosis.traces) {
    usize at = 0;
    std::erase_if(trace.values, [&](double) { return at++ % diagnosis.times.size() >= count; });
  }
  diagnosis.times.resize(count);
}

void summarise(Trace& trace, const Diagnosis& diagnosis) {
  const usize times = diagnosis.times.size();
  const auto between = [&](usize first, usize end) {
    Chains chains;
    for (const double* row = trace.values.data(); chains.size() < diagnosis.replicas; row += times)
      chains.emplace_back(row + first, row + end);
    return chains;
  };
  for (usize checkpoint = 0; checkpoint < times; ++checkpoint) {
    trace.nested_rhat.push_back(nested_rhat(between(checkpoint, checkpoint + 1), diagnosis.starts.size()));
  }
  const Chains draws = between(diagnosis.first_draw, times);
  trace.effective_samples = if_finite(effective_samples(draws));
  if (!trace.effective_samples) return;
  trace.autocorrelation = autocorrelation(draws, kLags);
  if (draws.front().size() < kDrawsForSplitRhat) return;
  trace.split_rhat = if_finite(split_rhat(draws));
  trace.split_effective_samples = if_finite(split_effective_samples(draws));
}

}  // namespace

Diagnosis diagnose(const Input& input, const Options& options, const DiagnoseOptions& settings,
                   const Observer& observer) {
  if (settings.draws < 2 || settings.draws > kMostDraws) fail("`--draws` must lie between 2 and {}", kMostDraws);
  Options chosen = options;
  chosen.statistics = followed_statistics(input.kind(), options.model);
  Monitor monitor(observer);
  const PreparedJob prepared = prepare(input, chosen, monitor);
  monitor.note(describe(prepared));

  Diagnosis diagnosis;
  diagnosis.plan = prepared.plan;
  diagnosis.jdm = input.jdm();
  diagnosis.times = {0, 1.0 / 64, 1.0 / 32, 1.0 / 16, 1.0 / 8, 1.0 / 4, 1.0 / 2, 3.0 / 4};
  diagnosis.first_draw = diagnosis.times.size();
  for (u32 draw = 0; draw < settings.draws; ++draw) diagnosis.times.push_back(1 + draw / 8.0);
  const usize shown_checkpoints = diagnosis.times.size();
  std::vector<Start> starts = different_starts(input, prepared, monitor);
  if (prepared.plan.method != Method::kFactor) starts.push_back(start_from_long_runs(input, prepared));
  for (const Start& start : starts) diagnosis.starts.push_back(start.name);

  Collector collector(prepared.job, diagnosis, checkpoint_for_labels(prepared.job, diagnosis));
  record(
      input, prepared, starts, settings.replicas, diagnosis,
      [&](usize checkpoint, Snapshot snapshot) { collector.keep(checkpoint, std::move(snapshot)); }, monitor);
  test_statistics(collector.watched(), diagnosis);
  test_run_length(prepared.job.stubs().system, diagnosis);
  keep_first_checkpoints(diagnosis, shown_checkpoints);
  for (Trace& trace : diagnosis.traces) summarise(trace, diagnosis);
  conclude(diagnosis);
  return diagnosis;
}

}  // namespace jdmix
