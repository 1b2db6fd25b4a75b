#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "jdmix/counters.hpp"
#include "jdmix/jdm.hpp"
#include "jdmix/observer.hpp"
#include "jdmix/options.hpp"

namespace jdmix {

/// `Options` with every choice made. Sample k is a function of the input, this, and k.
struct Plan {
  Space space = Space::kAll;
  Method method = Method::kSweep;
  double tolerance = 0;
  std::uint64_t seed = 0;
  RunLength run_length;
  GraphKind kind = GraphKind::kUndirected;
  Model model = Model::kJdm;
  bool connected = false;

  friend bool operator==(const Plan&, const Plan&) = default;
};

/// The sample numbers from `first` to `first + count - 1`.
struct SampleRange {
  std::uint64_t first = 0;
  std::uint64_t count = 0;

  [[nodiscard]] std::uint64_t end() const { return first + count; }
  friend bool operator==(const SampleRange&, const SampleRange&) = default;
};

/// What to deliver of each sample.
struct Request {
  bool edges = true;
  bool wide_indices = false;  ///< 32-bit vertex indices, even where 16 bits would do.
  /// If false, batches may be received on the threads that make them, several at once. Then a receiver that copies
  /// or computes much need not hold the sampler up.
  bool in_order = true;
};

/// Consecutive samples. The memory is valid only during the call that receives it.
struct Batch {
  SampleRange samples;
  std::uint64_t edge_count = 0;
  std::uint32_t index_bytes = 0;       ///< 2 or 4.
  std::span<const std::byte> edges;    ///< An array of shape (samples, edge_count, 2).
  std::span<const double> statistics;  ///< An array of shape (samples, `Sampler::statistic_columns()`).
  std::span<const Counters> counters;  ///< One for each sample; none for `factor`.
  std::string_view device = {};        ///< Where the run takes place; empty for stored samples.

  /// A copy of the batch's sample `index`, which counts from 0.
  [[nodiscard]] std::vector<Edge> edges_of(std::uint64_t index) const;
};

/// An array of shape (samples, edge_count, 2) of 32-bit indices, in the memory of a GPU.
struct GpuSamples {
  std::shared_ptr<void> edges;
  std::uint64_t edge_count = 0;
  int gpu = 0;  ///< CUDA's ordinal.
};

struct RunSummary {
  std::string device;
  Counters counters;
};

/// Like `parse_space`, but the text may be empty where only the space `all` exists.
[[nodiscard]] Space parse_space(std::string_view text, GraphKind kind, Model model);

/// Makes independent, uniform samples of the graphs that have the input's JDM, or its degrees.
class Sampler {
 public:
  /// Chooses the run length from the input's margins, unless `known` gives that of an earlier run. For an
  /// automatic `sweep` in the space `all`, that run must have had this input and tolerance.
  Sampler(const Input& input, const Options& options, const Observer& observer = {},
          const std::optional<RunLength>& known = std::nullopt);

  [[nodiscard]] const Plan& plan() const;
  [[nodiscard]] std::uint32_t index_bytes(const Request& request = {}) const;
  /// Most statistics have one column, under their own name; `clustering_by_degree` has `clustering_k2` and so on.
  [[nodiscard]] std::vector<std::string> statistic_columns() const;
  /// The size of one replica's state, with the scratch memory of its moves.
  [[nodiscard]] std::uint64_t replica_bytes() const;

  /// Calls `receive` while the next samples are being made: by default on this thread, in the order of `ranges`.
  /// Memory does not grow with the number of samples.
  RunSummary run(const std::vector<SampleRange>& ranges, const Request& request,
                 const std::function<void(const Batch&)>& receive, const Observer& observer = {}) const;

  /// The edges of some samples, all in memory at once.
  [[nodiscard]] std::vector<std::vector<Edge>> sample(SampleRange range, const Observer& observer = {}) const;

  /// The same, but they stay on the GPU that makes them: the first that the options name.
  [[nodiscard]] GpuSamples sample_on_gpu(SampleRange range, const Observer& observer = {}) const;

 private:
  struct State;
  friend struct SamplerFactory;
  explicit Sampler(std::shared_ptr<const State> state);

  std::shared_ptr<const State> state_;
};

}  // namespace jdmix
