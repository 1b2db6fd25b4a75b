#include "sampling/hub.hpp"

#include <algorithm>
#include <ranges>

#include "cpu/routines.hpp"
#include "support/aligned_buffer.hpp"
#include "support/fail.hpp"

namespace jdmix {
namespace {

/// A sweep's state is a graph with an order of the edges in each block, and a direction for each diagonal edge.
/// The observed graph fixes neither, so both are drawn from their stationary law.
void shuffle_within_blocks(const Jdm& jdm, std::vector<Edge>& local_edges, u64 seed) {
  Generator generator(RandomStream{seed, 0, Purpose::kHubShuffle}.block(0));
  Edge* edges = local_edges.data();
  for (const Block& block : jdm.blocks()) {
    for (u32 index = 0; index < block.edges; ++index) {
      if (block.diagonal() && generator.below(2) == 1) std::swap(edges[index].u, edges[index].v);
      std::swap(edges[index], edges[generator.below(index + 1)]);
    }
    edges += block.edges;
  }
}

void swap_backward(const ChainTables& tables, u32* state, StepRange proposals, u64 seed,
                   const std::function<void(u64)>& report) {
  const RandomStream stream{seed, 0, Purpose::kHubChain};
  with_chain_kind(tables, [&]<class Kind>(Kind) {
    using Proposals = Kind::Proposals;
    const typename Kind::State replica(tables.stubs, state, tables.set_words);
    for (u64 step = proposals.end; step-- > proposals.begin;) {
      std::ignore = replica.step(
          Proposals(tables, step).draw(tables, stream, step, stream.block(step / Proposals::kStepsPerBlock)));
      if (step % (u64{1} << 16) == 0) report(step);
    }
  });
}

/// Every swap, every visit of trades and the relabelling is its own time reversal, so the reversed chain makes
/// them from last to first.
void run_backward(const ChainLayout& layout, u32* state, Steps steps, u64 seed, Monitor& monitor) {
  constexpr u64 kReplicaOfNoSample = u64{1} << 54;
  PaperClock::Cursor cursor;
  const PaperClock* clock = layout.paper_clock();
  const u64 count =
      clock != nullptr ? clock->proposals_by(steps, seed, kReplicaOfNoSample, cursor) : static_cast<u64>(steps);
  const ChainTables tables = layout.tables(OnHost());
  const Routines& routines = available_routines().front();
  const AlignedBuffer<u32> scratch(layout.other_scratch_words());
  if (layout.relabels()) {
    routines.relabel(tables, state, scratch.data(), {seed, kReplicaOfNoSample, Purpose::kRelabelling});
    with_index_type(tables.wide, [&]<class Index>(Index) { fill_edge_sets<Index>(SoloTeam(), tables, state); });
  }
  const std::vector<Leg> legs = layout.legs(0, count);
  const u64 proposals = legs.back().proposals.end;
  const auto report = [&](u64 left) { monitor.report({"finding the hub", proposals - left, proposals}); };
  for (const Leg& leg : std::views::reverse(legs)) {
    report(leg.proposals.end);
    if (leg.trades.count > 0)
      routines.trade_class(tables, state, scratch.data(), {seed, kReplicaOfNoSample, Purpose::kClassTrade},
                           leg.trades, {});
    swap_backward(tables, state, leg.proposals, seed, report);
  }
}

}  // namespace

void start_from_hub(Job& job, const Jdm& jdm, std::vector<Edge> observed, Monitor& monitor) {
  if (job.chain->is_empty()) return;
  shuffle_within_blocks(jdm, observed, job.seed);
  const AlignedBuffer state(job.chain->state_of(job.chain->stubs.owners_of(observed)));
  run_backward(*job.chain, state.data(), job.chain_steps, job.seed, monitor);
  std::copy_n(state.data(), job.chain_start.size(), job.chain_start.begin());
}

Sampler::Prepared prepare_from_hub(const Input& observed, const Options& options, Monitor& monitor) {
  const auto& graph = observed.graph();
  if (!graph) fail("a hub needs an observed graph");
  std::vector<Edge> edges = Partition(*graph).local_edges(graph->edges());
  if (options.space == Space::kBalanced && !is_balanced(observed.jdm(), edges)) {
    fail("a hub is reached from the observed graph, which is not balanced; use --space all");
  }
  Sampler::Prepared prepared =
      prepare(observed, options, monitor, {.stepping = Stepping::kInPlace, .looks_at_start = false});
  start_from_hub(prepared.job, observed.jdm(), std::move(edges), monitor);
  return prepared;
}

}  // namespace jdmix
