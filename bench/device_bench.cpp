// Rates through the C++ API on one device, without set-up and without files.
// usage: jdmix-bench DEVICE THREADS GRAPH...
#include <fmt/format.h>

#include <chrono>
#include <cstdio>
#include <exception>
#include <functional>

#include "jdmix/files.hpp"
#include "jdmix/replicas.hpp"
#include "jdmix/sampler.hpp"

namespace {

using namespace jdmix;
using Count = std::uint64_t;

/// Units per second. The count grows until one call takes a second, so that start-up is a small part of it.
double rate_of(const std::function<double(Count)>& units_made) {
  for (Count count = 1;;) {
    const auto start = std::chrono::steady_clock::now();
    const double units = units_made(count);
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (seconds > 1 && count > 1) return units / seconds;
    count *= seconds < 0.1 ? 8 : 2;
  }
}

class Bench {
 public:
  Bench(const char* path, Execution execution)
      : name_(std::filesystem::path(path).stem().stem()),
        input_(read_input(path)),
        execution_(std::move(execution)) {}

  void run() const {
    samples("balanced, left on the device", Space::kBalanced, {}, false);
    samples("balanced, delivered to the host", Space::kBalanced, {}, true);
    samples("balanced, with triangles", Space::kBalanced, {"triangles"}, false);
    samples("all, left on the device", Space::kAll, {}, false);
    const bool on_gpu = execution_.device != "cpu";
    const auto many = static_cast<std::uint32_t>(std::min<Count>(4224, 2'000'000'000 / input_.jdm().edge_count()));
    proposals(Space::kAll, Method::kSweep, on_gpu ? many : execution_.threads, 0);
    proposals(Space::kBalanced, Method::kSwap, on_gpu ? many : execution_.threads, 0);
    if (on_gpu) {
      proposals(Space::kAll, Method::kSweep, 256, 0);
      proposals(Space::kAll, Method::kSwap, 8 * many, 1);
    }
    Replicas paper(input_, options(Space::kBalanced, Method::kPaper), 1);
    const double steps = rate_of([&](Count count) {
      paper.advance(count);
      return static_cast<double>(count);
    });
    print("balanced, paper, one replica", steps, "steps/s");
  }

 private:
  [[nodiscard]] Options options(Space space, std::optional<Method> method = {}) const {
    Options chosen(space);
    chosen.method = method;
    chosen.seed = 1;
    chosen.execution = execution_;
    return chosen;
  }

  void samples(const char* what, Space space, std::vector<std::string> statistics, bool delivers) const {
    Options chosen = options(space);
    chosen.statistics = std::move(statistics);
    const Sampler sampler(input_, chosen);
    const auto edges = static_cast<double>(input_.jdm().edge_count());
    const double rate = rate_of([&](Count count) {
      sampler.run({{0, 16 * count}}, {.edges = delivers}, [](const Batch&) {});
      return 16 * static_cast<double>(count) * edges;
    });
    print(what, rate, "edges/s");
    if (space == Space::kAll)
      print("all, default run length", static_cast<double>(sampler.plan().run_length.steps) / edges,
            "proposals/edge");
    if (!delivers && chosen.statistics.empty())
      print(fmt::format("{}, replica", name(space)), static_cast<double>(sampler.replica_bytes()) / edges,
            "bytes/edge");
  }

  void proposals(Space space, Method method, std::uint32_t count, Count steps_per_launch) const {
    Options chosen = options(space, method);
    chosen.execution.steps_per_launch = steps_per_launch;
    Replicas replicas(input_, chosen, count);
    const double rate = rate_of([&](Count steps) {
      replicas.advance(steps);
      return static_cast<double>(steps) * count;
    });
    print(fmt::format("{}, {}, {} replicas{}", name(space), name(method), count,
                      steps_per_launch == 1 ? ", one step per launch" : ""),
          rate, "proposals/s");
  }

  void print(std::string_view what, double value, std::string_view unit) const {
    fmt::print("{}\t{}\t{:.4g}\t{}\n", name_, what, value, unit);
    std::fflush(stdout);
  }

  std::string name_;
  Input input_;
  Execution execution_;
};

}  // namespace

int main(int count, char** words) try {
  if (count < 4) throw std::invalid_argument("usage: jdmix-bench cpu|cuda THREADS GRAPH...");
  for (int index = 3; index < count; ++index)
    Bench(words[index], {.device = words[1], .threads = static_cast<std::uint32_t>(std::stoul(words[2]))}).run();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
