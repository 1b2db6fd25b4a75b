// A hunt for graphs on which the default run in the space `all` is too short. Each planted graph's samples are
// held against draws from runs 50 times as long. scripts/hunt sets the variables that widen it.
#include <cstdlib>
#include <iostream>
#include <unordered_map>

#include "analysis/measuring.hpp"
#include "jdmix/ensemble.hpp"
#include "sampling/planning.hpp"
#include "sampling/resident.hpp"
#include "support/counting_sort.hpp"
#include "support/planted.hpp"
#include "support/scratch.hpp"

namespace jdmix::test {
namespace {

std::string setting(const char* name, const std::string& usual) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  return value != nullptr ? value : usual;
}

u32 sample_count() { return static_cast<u32>(std::stoul(setting("JDMIX_HUNT_SAMPLES", "400"))); }

/// Sums of statistics that do not depend on the labels, over two sets of samples: triangles, four-cycles and
/// components, and for each class and each two classes j and k, the sum over its members of d_j(v) d_k(v).
class TwoSets {
 public:
  explicit TwoSets(const Input& input, const Job& job)
      : jdm_(input.jdm()), partition_(Partition::of(input)), job_(job) {}

  void add(usize set, const Edges& edges) {
    std::vector<Edge> ends;
    for (const auto [u, v] : edges)
      ends.insert(ends.end(), {{u, partition_.class_of[v]}, {v, partition_.class_of[u]}});
    counting_sort(ends, jdm_.classes().size(), [](Edge end) { return end.v; });
    counting_sort(ends, partition_.class_of.size(), [](Edge end) { return end.u; });
    std::unordered_map<u64, double> values;
    std::vector<std::pair<u64, double>> spectrum;
    for (usize at = 0; at < ends.size(); ++at) {
      if (spectrum.empty() || spectrum.back().first != ends[at].v) spectrum.emplace_back(ends[at].v, 0);
      ++spectrum.back().second;
      if (at + 1 < ends.size() && ends[at + 1].u == ends[at].u) continue;
      const u64 own = partition_.class_of[ends[at].u];
      for (usize j = 0; j < spectrum.size() && jdm_.classes()[own].size > 1; ++j) {
        for (usize k = 0; k <= j; ++k)
          values[(own + 1) << 32 | spectrum[j].first << 16 | spectrum[k].first] +=
              spectrum[j].second * spectrum[k].second;
      }
      spectrum.clear();
    }
    for (u64 key = 0; const double value : measure_graph(job_, partition_.local_edges(edges)))
      values[key++] = value;
    for (const auto& [key, value] : values) {
      // Sums around the first value seen stay exact. A statistic that earlier samples lacked was 0 in them.
      Sums& sums = sums_.try_emplace(key, Sums{added_ == 0 ? value : 0}).first->second;
      sums.of_set[set] += value - sums.origin;
      sums.squares += (value - sums.origin) * (value - sums.origin);
      ++sums.seen[set];
    }
    ++added_;
  }

  /// The largest difference of the two means, in standard errors of the pooled samples. Whatever a statistic's
  /// law, it passes z with a probability of at most about 2 exp(-z² / 2) if the sets have the same law.
  [[nodiscard]] double largest_z() const {
    double largest = 0;
    for (auto [key, sums] : sums_) {
      for (usize set = 0; set < 2; ++set) {
        sums.of_set[set] -= (sample_count() - sums.seen[set]) * sums.origin;
        sums.squares += (sample_count() - sums.seen[set]) * sums.origin * sums.origin;
      }
      const double spread = sums.squares - std::pow(sums.of_set[0] + sums.of_set[1], 2) / (2 * sample_count());
      if (spread > 0) largest = std::max(largest, std::abs(sums.of_set[0] - sums.of_set[1]) / std::sqrt(spread));
    }
    return largest;
  }

  [[nodiscard]] usize statistics() const { return sums_.size(); }

 private:
  struct Sums {
    double origin;
    double of_set[2] = {};
    double squares = 0;
    u32 seen[2] = {};
  };

  const Jdm& jdm_;
  Partition partition_;
  const Job& job_;
  std::unordered_map<u64, Sums> sums_;
  u64 added_ = 0;
};

void add_long_runs(const Job& job, TwoSets& sets) {
  constexpr u32 kReplicas = 4;
  Monitor monitor;
  Resident resident(open_devices(job, {.device = "cpu", .threads = 1}, {}, monitor), kReplicas);
  resident.advance(49 * job.chain_steps, monitor);
  Edges edges(job.stubs().edge_count());
  for (u32 draw = 0; draw < sample_count(); ++draw) {
    if (draw % kReplicas == 0) resident.advance(job.chain_steps, monitor);
    resident.fetch(draw % kReplicas, 1, job, {.edges = edges.data(), .wide_edges = true});
    sets.add(1, edges);
  }
}

class Hunt : public WithScratch {
 protected:
  /// Another build of the command makes the samples. Returns false if it refuses, or takes too long.
  bool add_samples_of(const std::string& command, const Graph& graph, TwoSets& sets) const {
    std::string edges;
    std::string colors;
    for (const auto [u, v] : graph.edges()) edges += fmt::format("{} {}\n", u, v);
    const VertexTable& table = graph.vertices();
    const std::vector<u32> degrees = graph.degrees();
    for (Vertex vertex = 0; vertex < graph.vertex_count(); ++vertex) {
      if (degrees[vertex] > 0)
        colors += fmt::format("{} c{}\n", vertex, table.colors.empty() ? 0 : table.colors[vertex]);
    }
    write("graph.edges", edges);
    write("graph.colors", colors);
    fs::remove_all(folder_ / "out");
    const Finished run = shell(
        fmt::format("timeout 10 {} sample graph.edges --colors graph.colors --space all -n {} --seed 1 -o out",
                    command, sample_count()));
    if (run.status != 0) return false;
    const Ensemble ensemble(folder_ / "out");
    const auto number_of = [&](Vertex index) {
      return static_cast<Vertex>(std::stoul(ensemble.vertices().label(index)));
    };
    ensemble.read({0, sample_count()}, [&](const Batch& batch) {
      for (u64 index = 0; index < batch.samples.count; ++index) {
        Edges sample = batch.edges_of(index);
        for (Edge& edge : sample) edge = {number_of(edge.u), number_of(edge.v)};
        sets.add(0, sample);
      }
    });
    return true;
  }
};

TEST_F(Hunt, FindsNoBiasAtDefaultSettings) {
  const u64 first = std::stoull(setting("JDMIX_HUNT_FIRST", "0"));
  const u64 cases = std::stoull(setting("JDMIX_HUNT_CASES", kSlowdown > 1 ? "4" : "16"));
  const std::string command = setting("JDMIX_HUNT_COMMAND", "");
  double largest = 0;
  u64 statistics = 0;
  for (u64 number = first; number < first + cases; ++number) {
    const auto [kind, graph] = planted_graph(number);
    const Input input(graph);
    Options options = options_for(Space::kAll, Method::kSweep, 2 * number);
    options.statistics = {"triangles", "four_cycles", "components"};
    const Job job = prepare(input, options).job;
    TwoSets sets(input, job);
    if (command.empty()) {
      options = options_for(Space::kAll, parse_method(setting("JDMIX_HUNT_METHOD", "sweep")), 2 * number + 1);
      options.tolerance = std::stod(setting("JDMIX_HUNT_TOLERANCE", "0.001"));
      options.execution.threads = 1;
      for (const Edges& edges : Sampler(input, options).sample({0, sample_count()})) sets.add(0, edges);
    } else if (!add_samples_of(command, graph, sets)) {
      ADD_FAILURE() << "case " << number << " (" << kind << ") was refused, or took over 10 s";
      continue;
    }
    add_long_runs(job, sets);
    const double limit = std::sqrt(2 * std::log(2 * static_cast<double>(sets.statistics()) / kLeastP));
    EXPECT_LT(sets.largest_z(), limit) << "case " << number << " (" << kind << ", " << graph.edges().size()
                                       << " edges)";
    largest = std::max(largest, sets.largest_z());
    statistics += sets.statistics();
  }
  std::cout << cases << " cases, " << statistics << " statistics, largest deviation " << largest
            << " standard errors\n";
}

}  // namespace
}  // namespace jdmix::test
