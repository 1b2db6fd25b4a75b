// Rates through the C++ API on one device, without reading, planning or files.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <exception>
#include <functional>
#include <regex>

#include "jdmix/files.hpp"
#include "jdmix/replicas.hpp"
#include "jdmix/sampler.hpp"

namespace {

using namespace jdmix;
using Count = std::uint64_t;

struct Settings {
  Execution execution;
  std::string only;
  double work = 2e7;
  unsigned repeats = 3;
};

class Bench {
 public:
  Bench(const std::filesystem::path& path, Settings settings)
      : name_(path.stem().stem()),
        input_(read_input(path)),
        edges_(input_.jdm().edge_count()),
        settings_(std::move(settings)),
        on_gpu_(settings_.execution.device != "cpu") {}

  void run() const {
    for (const Space space : {Space::kBalanced, Space::kAll}) {
      if (on_gpu_) samples_on_gpu(space);
      samples_on_host("to the host", space, {}, true);
      samples_on_host("triangles only", space, {"triangles"}, false);
    }
    const Count many = on_gpu_ ? std::clamp<Count>((Count{1} << 28) / edges_, 2112, 1 << 20)
                               : std::max(settings_.execution.threads, 1U);
    proposals("", Space::kAll, Method::kSweep, many);
    if (on_gpu_) proposals(", 256 replicas", Space::kAll, Method::kSweep, 256);
    proposals("", Space::kBalanced, Method::kSwap, many);
    if (on_gpu_) single_steps();
    if (!is_wanted("balanced, paper")) return;
    Replicas paper(input_, options(Space::kBalanced, Method::kPaper), 1);
    const auto steps = static_cast<Count>(std::min(1e6 * std::pow(input_.vertex_count(), 2), 1e18));
    measure("balanced, paper", "steps", steps, [&] { paper.advance(steps); });
  }

 private:
  [[nodiscard]] Options options(Space space, std::optional<Method> method = {}) const {
    Options chosen(space);
    chosen.method = method;
    chosen.seed = 1;
    chosen.execution = settings_.execution;
    return chosen;
  }

  [[nodiscard]] bool is_wanted(const std::string& what) const {
    return std::regex_search(what, std::regex(settings_.only));
  }

  /// A sample in `all` takes some twenty proposals for each edge.
  [[nodiscard]] Count sample_count(Space space) const {
    return static_cast<Count>(settings_.work / (space == Space::kAll ? 4 : 1)) / edges_ + 1;
  }

  void samples_on_gpu(Space space) const {
    const std::string what = fmt::format("{}, left on the GPU", name(space));
    if (!is_wanted(what)) return;
    const Sampler sampler(input_, options(space));
    const Count count = sample_count(space);
    measure(what, "edges", count * edges_, [&] { std::ignore = sampler.sample_on_gpu({0, count}); });
  }

  void samples_on_host(const char* result, Space space, std::vector<std::string> statistics, bool edges) const {
    const std::string what = fmt::format("{}, {}", name(space), result);
    if (!is_wanted(what)) return;
    Options chosen = options(space);
    chosen.statistics = std::move(statistics);
    const Sampler sampler(input_, chosen);
    const Count count = sample_count(space);
    measure(what, "edges", count * edges_,
            [&] { sampler.run({{0, count}}, {.edges = edges}, [](const Batch&) {}); });
  }

  void proposals(const char* detail, Space space, Method method, Count count) const {
    const std::string what = fmt::format("{}, {}{}", name(space), name(method), detail);
    if (!is_wanted(what)) return;
    Options chosen = options(space, method);
    // Whole sweeps, because the classes differ in cost. A few replicas do not share the work of many.
    const Count steps =
        2 * edges_ *
        (static_cast<Count>(settings_.work) / std::max<Count>(count, on_gpu_ ? 1024 : 1) / (2 * edges_) + 1);
    chosen.steps = steps;
    const Sampler sampler(input_, chosen);
    measure(what, "proposals", steps * count,
            [&] { sampler.run({{0, count}}, {.edges = false}, [](const Batch&) {}); });
  }

  void single_steps() const {
    constexpr Count kSteps = 2000;
    const std::string what = "all, swap, one step per launch";
    if (!is_wanted(what)) return;
    Options chosen = options(Space::kAll, Method::kSwap);
    chosen.execution.steps_per_launch = 1;
    chosen.steps = 0;
    const Count count = std::min<Count>(60'000'000'000 / Sampler(input_, chosen).replica_bytes(), 1 << 17);
    Replicas replicas(input_, chosen, static_cast<std::uint32_t>(count));
    measure(what, "proposals", kSteps * count, [&] { replicas.advance(kSteps); });
  }

  /// Prints the median rate.
  void measure(std::string_view what, std::string_view unit, Count units, const std::function<void()>& job) const {
    std::vector<std::chrono::duration<double>> times;
    while (times.size() < settings_.repeats) {
      const auto start = std::chrono::steady_clock::now();
      job();
      times.emplace_back(std::chrono::steady_clock::now() - start);
    }
    std::ranges::sort(times);
    const double seconds = times[(times.size() - 1) / 2].count();
    fmt::print("{}\t{}\t{:.3g} {}/s\t{:.3f} s\n", name_, what, static_cast<double>(units) / seconds, unit,
               seconds);
    std::fflush(stdout);
  }

  std::string name_;
  Input input_;
  Count edges_;
  Settings settings_;
  bool on_gpu_;
};

}  // namespace

int main(int count, char** words) try {
  CLI::App app("Rates through the C++ API on one device");
  Settings settings;
  settings.execution.device = "cpu";
  std::vector<std::filesystem::path> graphs;
  app.add_option("graphs", graphs)->required();
  app.add_option("--device", settings.execution.device);
  app.add_option("--threads", settings.execution.threads);
  app.add_option("--only", settings.only, "A regular expression for the rows to measure");
  app.add_option("--work", settings.work, "Edges or proposals in one measurement; 2e9 fills an H100");
  app.add_option("--repeats", settings.repeats)->check(CLI::PositiveNumber);
  CLI11_PARSE(app, count, words);
  for (const auto& graph : graphs) Bench(graph, settings).run();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
