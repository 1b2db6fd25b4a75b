#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jdmix/graph.hpp"

namespace jdmix {

/// The set of graphs on which samples are uniform.
enum class Space : std::uint8_t { kBalanced, kAll };

/// What samples keep of the input.
enum class Model : std::uint8_t {
  kJdm,      ///< Each vertex's class, and the number of edges between each two classes.
  kDegrees,  ///< Each vertex's degree, or its in-degree and its out-degree.
};

enum class Method : std::uint8_t {
  kFactor,  ///< Samples the factors of a balanced realization independently. Balanced space only.
  kSweep,   ///< Restricted swaps of each stub in turn with a later stub of its class.
  kSwap,    ///< Restricted swaps of a uniform stub with a uniform stub of its class.
  kPaper,   ///< Definition 2 of the paper.
};

/// A number of steps. Definition 2 needs more than 2^64 of them on a large graph.
__extension__ using Steps = unsigned __int128;

/// Where a job runs. None of this changes its results.
struct Execution {
  std::string device = "auto";         ///< "auto", "cpu", "cuda", or a list such as "cuda:0,2".
  std::uint32_t threads = 0;           ///< 0 for every core that the process may use.
  std::uint32_t batch = 0;             ///< Replicas per thread or GPU stream; 0 sizes it from free memory.
  std::uint32_t rank_on_node = 0;      ///< Processes that share a node take its GPUs in turn.
  std::uint64_t steps_per_launch = 0;  ///< Proposals per replica in one kernel launch; 0 for many.
};

/// Which law to sample. With the input, this fixes every sample.
struct Options {
  explicit Options(Space chosen_space) : space(chosen_space) {}

  Space space;
  std::optional<Method> method;          ///< By default the fastest for the space.
  double tolerance = 0.001;              ///< The bias to leave in a statistic, in standard deviations.
  std::optional<Steps> steps;            ///< A chain's length by hand; overrides `tolerance`.
  std::optional<double> steps_per_edge;  ///< The same, divided by the number of edges.
  std::optional<std::uint64_t> seed;     ///< Random by default.
  std::vector<std::string> statistics;   ///< To compute on each sample, from `statistic_names()`.
  Execution execution;
  Model model = Model::kJdm;
  bool connected = false;  ///< Only connected samples; weakly, if they are directed.
};

/// How long each replica runs.
struct RunLength {
  /// Proposals, and the trades of an automatic `sweep`; steps of Definition 2 for `paper`; swaps within blocks for
  /// `factor`.
  Steps steps = 0;
  std::vector<std::uint32_t>
      class_sweeps;                ///< For an automatic `sweep`: the most that any stub of each class gets.
  std::uint32_t trade_rounds = 0;  ///< The most that any class gets.
  bool automatic = true;

  friend bool operator==(const RunLength&, const RunLength&) = default;
};

[[nodiscard]] std::string_view name(Space space);
[[nodiscard]] std::string_view name(Method method);
[[nodiscard]] std::string_view name(Model model);
[[nodiscard]] std::string to_string(Steps steps);

/// The parsers throw `InputError` with the valid choices. An empty space gets the two explained.
[[nodiscard]] Space parse_space(std::string_view text);
[[nodiscard]] Method parse_method(std::string_view text);
[[nodiscard]] Model parse_model(std::string_view text);
/// Reads "10000" or "1e13".
[[nodiscard]] Steps parse_steps(std::string_view text);

/// Those that are defined for a kind of graph, and that the model does not fix.
[[nodiscard]] std::vector<std::string> statistic_names(GraphKind kind = GraphKind::kUndirected,
                                                       Model model = Model::kJdm);
[[nodiscard]] std::vector<std::string> all_statistic_names();

[[nodiscard]] std::string_view version();

}  // namespace jdmix
