#include "sampling/connected.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "cpu/cpu_device.hpp"
#include "cpu/routines.hpp"
#include "sampling/driver.hpp"
#include "support/aligned_buffer.hpp"
#include "support/fail.hpp"

namespace jdmix {
namespace {

constexpr u64 kPilotSeed = 0;  // The choice of a chain must not depend on the job's seed.

void forbid_components_below(SwapSystem& system, u32 size) {
  system.constraint = Constraint::kComponents;
  system.least_component = size;
}

/// Makes up to `most` samples, until two are connected.
bool is_often_connected(Job job, u32 most, u32 threads, Monitor& monitor) {
  // The small components are about as many as a Poisson variable, so with this many hardly any sample has none.
  constexpr u32 kHopelessComponents = 16;
  job.seed = kPilotSeed;
  const auto vertices = static_cast<u32>(job.vertex_of.size());
  Devices devices;
  devices.push_back(make_cpu_device(job, threads));
  u32 connected = 0;
  u32 fewest = vertices;
  const auto count = [&](const Batch& batch) {
    for (u64 index = 0; index < batch.samples.count; ++index) {
      const u32 components = count_components(vertices, batch.edges_of(index));
      connected += bit(components <= 1);
      fewest = std::min(fewest, components);
    }
  };
  for (u32 made = 0; made < most && connected < 2; made += std::max(made, 1U)) {
    Monitor inner(monitor.as_stage({"planning", made, most}));
    drive(job, devices, {{{made, std::max(made, 1U)}}, 4}, count, inner);
    if (fewest > kHopelessComponents) return false;
  }
  return connected >= 2;
}

/// Rejection makes what is left of a bias larger by up to the number of attempts, so the run pays for those.
std::optional<PreparedJob> prepare_rejection(const CompiledNull& null, Plan plan, const Options& options,
                                             const Preparation& how, u32 most_attempts, Monitor& monitor) {
  const double tolerance = std::exchange(plan.tolerance, plan.tolerance / most_attempts);
  PreparedJob prepared = prepare(null, plan, options, how);
  if (!is_often_connected(prepared.job, most_attempts, options.execution.threads, monitor)) return std::nullopt;
  prepared.plan.tolerance = tolerance;
  prepared.job.chain().rejects_disconnected = true;
  return prepared;
}

/// For a null model whose connected graphs are not known to be joined by swaps.
PreparedJob prepare_by_rejection_alone(const CompiledNull& null, const Plan& plan, const Options& options,
                                       const Preparation& how, bool may_reject, Monitor& monitor) {
  const std::string_view graphs = plan.space == Space::kBalanced ? "balanced" : "directed";
  if (!may_reject) {
    fail(
        "swaps need not join the connected {} graphs, so jdmix samples them only by rejecting whole samples. That "
        "rules out `--hub`, `--steps`, `--steps-per-edge` and replicas",
        graphs);
  }
  constexpr u64 kEdgesToTry = u64{1} << 22;
  const auto attempts =
      static_cast<u32>(std::bit_floor(std::clamp<u64>(kEdgesToTry / (null.start.size() + 1), 32, 2048)));
  if (auto prepared = prepare_rejection(null, plan, options, how, attempts, monitor)) return std::move(*prepared);
  fail(
      "too few of these {0} graphs are connected to find them by rejection, and swaps need not join the connected "
      "{0} graphs. Leave out `--connected`",
      graphs);
}

}  // namespace

void require_connectable(const Input& input) {
  const auto& graph = input.graph();
  const u64 vertices = input.vertex_count();
  if (graph && !input.has_only_degrees()) {
    if (const u32 components = count_components(graph->vertex_count(), graph->edges()); components > 1) {
      fail(
          "the input is not connected: it has {} components, of which {} are isolated vertices. Give its largest "
          "component, or leave out `--connected`",
          components, vertices - input.jdm().vertex_count());
    }
  } else if (vertices > 1 && input.jdm().vertex_count() < vertices) {
    fail("no connected graph has these degrees, since one of them is 0");
  } else if (input.jdm().edge_count() + 1 < vertices) {
    fail("no connected graph has {} vertices and only {} edges", vertices, input.jdm().edge_count());
  }
}

bool connect(SwapSystem system, std::vector<LocalEdge>& realization, Monitor& monitor) {
  constexpr u32 kMostSweeps = 1000;
  const auto vertices = static_cast<u32>(system.vertex_count());
  forbid_components_below(system, vertices);
  const ChainLayout layout = ChainLayout::of_method(std::move(system), Method::kSweep);
  const ChainTables tables = layout.tables(OnHost());
  const AlignedBuffer state(layout.state_of(realization));
  const u64 steps = layout.schedule.proposal_count();
  std::vector<u32> scratch(vertices + 1);
  for (u32 sweep = 0; sweep < kMostSweeps; ++sweep) {
    bool is_done = false;
    with_index_type(tables.wide, [&]<class Index>(Index) {
      is_done =
          is_connected(SoloTeam(), tables.stubs, vertices, tables.owners<Index>(state.data()), scratch.data());
    });
    if (is_done) {
      realization = layout.local_edges_in(state.data());
      return true;
    }
    monitor.report({"connecting the start", sweep, 0});
    ChainTally unused;
    available_routines().front().run_chain(tables, state.data(), nullptr, {kPilotSeed, 0, Purpose::kGreedyStart},
                                           {sweep * steps, (sweep + 1) * steps}, unused, {});
  }
  return false;
}

PreparedJob prepare_connected(CompiledNull null, const Plan& plan, const Options& options, const Preparation& how,
                              Monitor monitor) {
  const bool is_by_hand = how.known ? !how.known->automatic : options.steps || options.steps_per_edge;
  const bool may_reject = how.looks_at_start && !is_by_hand;
  // An earlier run chose the same chain, but its length fits none of those that are tried before it.
  Preparation afresh = how;
  if (may_reject) afresh.known.reset();
  if (plan.kind == GraphKind::kDirected || plan.space == Space::kBalanced)
    return prepare_by_rejection_alone(null, plan, options, afresh, may_reject, monitor);

  constexpr u32 kAttempts = 8;
  if (auto prepared =
          may_reject ? prepare_rejection(null, plan, options, afresh, kAttempts, monitor) : std::nullopt)
    return std::move(*prepared);
  if (!connect(null.system, null.start, monitor))
    fail("jdmix found no connected graph with this JDM, and there may be none. Give one as the input");
  const auto vertices = static_cast<u32>(null.vertex_of.size());
  for (const u32 size : {12U, 48U}) {
    if (!may_reject || 2 * size > vertices) break;
    forbid_components_below(null.system, size);
    if (auto prepared = prepare_rejection(null, plan, options, afresh, kAttempts, monitor))
      return std::move(*prepared);
  }
  forbid_components_below(null.system, vertices);
  return prepare(std::move(null), plan, options, afresh);
}

}  // namespace jdmix
