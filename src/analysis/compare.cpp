#include "jdmix/compare.hpp"

#include <algorithm>
#include <cstring>

#include "analysis/measuring.hpp"
#include "sampling/hub.hpp"
#include "sampling/run_length.hpp"
#include "support/fail.hpp"
#include "support/machine.hpp"

namespace jdmix {
namespace {

using Columns = std::vector<std::vector<double>>;

std::vector<std::string> statistics_with(Statistic::Use use, GraphKind kind, Model model) {
  std::vector<std::string> names;
  for (const Statistic& statistic : statistic_catalog({{}, 0, kind, model})) {
    if (statistic.use == use) names.push_back(statistic.name);
  }
  return names;
}

Options completed(Options options, GraphKind kind, const Cluster& cluster) {
  if (options.statistics.empty())
    options.statistics = statistics_with(Statistic::Use::kByDefault, kind, options.model);
  options.seed = std::stoull(cluster.exchange(std::to_string(resolve(options).seed)).front());
  return options;
}

/// Replaces this rank's values by those of all ranks.
void gather(Columns& columns, const Cluster& cluster) {
  for (std::vector<double>& column : columns) {
    const auto parts = cluster.exchange(
        std::string(reinterpret_cast<const char*>(column.data()), column.size() * sizeof(double)));
    column.clear();
    for (const std::string& part : parts) {
      const usize count = part.size() / sizeof(double);
      column.resize(column.size() + count);
      if (count > 0) std::memcpy(&column[column.size() - count], part.data(), part.size());
    }
  }
}

}  // namespace

Comparison compare(const Input& input, const Options& options, const CompareOptions& settings,
                   const Observer& observer) {
  const auto& graph = input.graph();
  if (!graph || input.has_only_degrees())
    fail(
        "compare needs an observed graph, and a JDM or a list of degrees is none; sample with `--stats` gives "
        "their statistics");
  const auto null = null_model_of(input, options.space, options.model);
  check_request({0, settings.samples}, options);
  const Cluster& cluster = settings.cluster;
  const Options chosen = completed(options, input.kind(), cluster);
  Monitor monitor(observer);
  const std::vector<LocalEdge> observed_edges = null->local_edges(graph->edges());
  if (!settings.hub && !null->admits(observed_edges)) {
    monitor.warn(worded(
        "the observed graph is not balanced, so it lies outside this null ensemble; `--space all` contains it"));
  }
  const bool uses_hub = settings.hub && resolve(chosen).method != Method::kFactor;
  if (settings.hub && !uses_hub) monitor.warn("factor starts from no observed graph, so it needs no hub");
  const PreparedJob prepared =
      uses_hub ? prepare_from_hub(input, chosen, monitor) : prepare(input, chosen, monitor);
  monitor.note(describe(prepared));

  const auto& names = prepared.job.statistics->columns();
  require_memory(static_cast<u64>(std::min(
                     1e19, 8.0 * static_cast<double>(names.size() + 1) * static_cast<double>(settings.samples))),
                 fmt::format("keeping {} values of {} samples", names.size(), settings.samples));
  Columns columns(names.size());
  for (std::vector<double>& column : columns) column.reserve(settings.samples);
  const auto keep = [&](const Batch& batch) {
    for (usize column = 0; column < columns.size(); ++column) {
      for (usize at = column; at < batch.statistics.size(); at += columns.size())
        columns[column].push_back(batch.statistics[at]);
    }
    if (settings.receive) settings.receive(batch);
  };
  const auto boundary = [&](u32 rank) { return static_cast<u64>(Steps{settings.samples} * rank / cluster.size); };
  const SampleRange share{boundary(cluster.rank), boundary(cluster.rank + 1) - boundary(cluster.rank)};
  const RunSummary summary =
      SamplerFactory::of(prepared).run({share}, {static_cast<bool>(settings.receive), true}, keep, observer);
  if (cluster.size > 1) gather(columns, cluster);

  Comparison result{prepared.plan, summary.device, settings.samples, uses_hub, input.jdm(), {}};
  if (const auto shortfall = shortfall_of(prepared.job.stubs().system, result.plan)) {
    result.warning =
        fmt::format("the chain is too short, so {}: {}. Leave the length to jdmix, or make it that long",
                    uses_hub ? "p is valid but may be too large, and the mean and z may be wrong"
                             : "p, z and the mean may be wrong",
                    *shortfall);
  }
  const std::vector<double> observed = measure_graph(prepared.job, observed_edges);
  const auto untestable = statistics_with(Statistic::Use::kUntestable, input.kind(), options.model);
  for (usize index = 0; index < names.size(); ++index) {
    NullTest& test = result.statistics.emplace_back(
        test_against_null(names[index].column.name, observed[index], std::move(columns[index])));
    if (std::ranges::count(untestable, names[index].statistic) == 0) continue;
    test.z = test.p = std::nullopt;
    test.reason = "the observed graph has the most by definition";
  }
  return result;
}

}  // namespace jdmix
