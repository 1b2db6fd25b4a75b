#include "jdmix/replicas.hpp"

#include <limits>

#include "nulls/single_graph.hpp"
#include "sampling/planning.hpp"
#include "sampling/resident.hpp"
#include "support/fail.hpp"

namespace jdmix {
namespace {

/// Replicas have no run length, and may be advanced a few steps at a time.
Preparation open_ended() {
  return {.known = RunLength{.class_sweeps = {}, .automatic = false}, .stepping = Stepping::kInPlace};
}

PreparedJob prepare_chain(const Input& input, Options options, const Observer& observer) {
  if (options.method == Method::kFactor) fail("the method factor is no chain, so it has no replicas to advance");
  options.method = options.method.value_or(Method::kSwap);
  options.statistics.clear();
  return prepare(input, options, Monitor(observer), open_ended());
}

PreparedJob prepare_single_graph(const Graph& graph, u32 first_side, Options options) {
  options.method = options.method.value_or(Method::kSwap);
  if (options.method != Method::kSwap && options.method != Method::kSweep)
    fail("a single graph takes the method swap or sweep");
  if (options.connected) fail("the chain of a single graph does not keep it connected");
  return prepare(compile_single_graph(graph, first_side), resolve(options), options, open_ended());
}

const Graph& first_of(const std::vector<Graph>& starts) {
  if (starts.empty()) fail("replicas need at least one graph to start from");
  return starts.front();
}

u32 checked_count(u64 count) {
  constexpr u64 kMostReplicas = std::numeric_limits<std::int32_t>::max();
  if (count == 0 || count > kMostReplicas)
    fail("the number of replicas must lie between 1 and {}, not {}", kMostReplicas, count);
  return static_cast<u32>(count);
}

}  // namespace

struct Replicas::State {
  State(PreparedJob chain, u32 count, const Observer& observer)
      : prepared(std::move(chain)),
        // Nobody knows yet how far they will run; take a hundred proposals per edge.
        resident(open_devices(prepared.job, prepared.execution, {static_cast<double>(count), 100.0 * edge_count()},
                              Monitor(observer)),
                 count) {}

  [[nodiscard]] u32 edge_count() const { return prepared.job.stubs().edge_count(); }

  void check(u32 replica = 0) const {
    if (is_broken) fail("an advance of these replicas was cut short, so they cannot be used any more");
    if (replica >= resident.size()) fail("there is no replica {} among {}", replica, resident.size());
  }

  PreparedJob prepared;
  Resident resident;
  Steps elapsed = 0;
  bool is_broken = false;
};

Replicas::Replicas(const Input& input, const Options& options, u32 count, const Observer& observer)
    : state_(std::make_unique<State>(prepare_chain(input, options, observer), checked_count(count), observer)) {}

Replicas::Replicas(std::unique_ptr<State> state) : state_(std::move(state)) {}

Replicas Replicas::of_single_graph(const Graph& graph, u32 first_side, const Options& options, u32 count,
                                   const Observer& observer) {
  return Replicas(
      std::make_unique<State>(prepare_single_graph(graph, first_side, options), checked_count(count), observer));
}

Replicas::Replicas(const std::vector<Graph>& starts, const Options& options, u32 copies, const Observer& observer)
    : Replicas(Input(first_of(starts)), options, checked_count(u64{copies} * starts.size()), observer) {
  const Input first(starts.front());
  const auto null = null_model_of(first, options.space, options.model);
  const ChainLayout& layout = *state_->prepared.job.chain().layout;
  for (u32 index = 0; index < starts.size(); ++index) {
    if (!null->fits(starts[index]))
      fail("start {} differs from start 0 in its JDM or in the class of a vertex", index);
    const std::vector<LocalEdge> edges = null->local_edges(starts[index].edges());
    if (!null->admits(edges)) fail("start {} is not balanced", index);
    if (options.connected && count_components(starts[index].vertex_count(), starts[index].edges()) > 1)
      fail("start {} is not connected", index);
    state_->resident.load(index * copies, copies, layout.state_of(edges));
  }
}

Replicas::Replicas(Replicas&&) noexcept = default;
Replicas& Replicas::operator=(Replicas&&) noexcept = default;
Replicas::~Replicas() = default;

void Replicas::advance(Steps steps, const Observer& observer) {
  state_->check();
  if (steps > ~Steps{0} - state_->elapsed) fail("the replicas cannot run more than 2^128 steps");
  std::ignore = state_->prepared.job.chain().proposals_in(state_->elapsed + steps);
  Monitor monitor(observer);
  state_->is_broken = true;
  state_->resident.advance(steps, monitor);
  state_->is_broken = false;
  state_->elapsed += steps;
}

std::vector<Edge> Replicas::edges(u32 replica) const {
  state_->check(replica);
  std::vector<Edge> edges(state_->edge_count());
  state_->resident.fetch(replica, 1, state_->prepared.job, {.edges = edges.data(), .wide_edges = true});
  return edges;
}

Counters Replicas::counters(u32 replica) const {
  state_->check(replica);
  Counters counters;
  state_->resident.fetch(replica, 1, state_->prepared.job, {.counters = &counters});
  return counters;
}

Counters Replicas::counters() const {
  state_->check();
  std::vector<Counters> each(size());
  state_->resident.fetch(0, size(), state_->prepared.job, {.counters = each.data()});
  Counters total;
  for (const Counters& counters : each) total += counters;
  return total;
}

u32 Replicas::size() const { return state_->resident.size(); }
Steps Replicas::elapsed() const { return state_->elapsed; }
u64 Replicas::seed() const { return state_->prepared.plan.seed; }
std::string Replicas::device() const { return describe(state_->resident.devices()); }

}  // namespace jdmix
