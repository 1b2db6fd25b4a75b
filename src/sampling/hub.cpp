#include "sampling/hub.hpp"

#include <algorithm>
#include <ranges>

#include "cpu/routines.hpp"
#include "moves/chain_kind.hpp"
#include "support/aligned_buffer.hpp"
#include "support/fail.hpp"

namespace jdmix {
namespace {

/// A sweep's state is a graph with an order of the edges in each block, and a direction for each diagonal edge.
/// The observed graph fixes neither, so both are drawn from their stationary law.
void shuffle_within_blocks(const SwapSystem& system, std::vector<LocalEdge>& realization, u64 seed) {
  Generator generator(RandomStream{seed, 0, Purpose::kHubShuffle}.block(0));
  LocalEdge* edges = realization.data();
  for (const PoolBlock& block : system.blocks) {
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
    const auto rule = Kind::rule_for(tables, state);
    for (u64 step = proposals.end; step-- > proposals.begin;) {
      step_in_place(rule, draw_alone(typename Kind::Proposals(tables, step), tables, stream, step));
      if (step % (u64{1} << 16) == 0) report(step);
    }
  });
}

/// Every swap, every visit of trades and the relabelling is its own time reversal, so the reversed chain makes
/// them from last to first.
void run_backward(const ChainLayout& layout, u32* state, Steps steps, u64 seed, Monitor& monitor) {
  constexpr u64 kReplicaOfNoSample = u64{1} << 54;
  PaperClock::Cursor cursor;
  const PaperClock* clock = layout.schedule.paper_clock();
  const u64 count =
      clock != nullptr ? clock->proposals_by(steps, seed, kReplicaOfNoSample, cursor) : static_cast<u64>(steps);
  const ChainTables tables = layout.tables(OnHost());
  const Routines& routines = available_routines().front();
  const AlignedBuffer<u32> scratch(layout.schedule.scratch_words());
  if (layout.schedule.relabels()) {
    routines.relabel(tables, state, scratch.data(), {seed, kReplicaOfNoSample, Purpose::kRelabelling});
    with_index_type(tables.wide, [&]<class Index>(Index) { fill_edge_sets<Index>(SoloTeam(), tables, state); });
  }
  const std::vector<Leg> legs = layout.schedule.legs(0, count);
  const u64 proposals = legs.back().proposals.end;
  const auto report = [&](u64 left) { monitor.report({"finding the hub", proposals - left, proposals}); };
  for (const Leg& leg : std::views::reverse(legs)) {
    report(leg.proposals.end);
    if (leg.trades.count > 0)
      routines.trade_pool(tables, state, scratch.data(), {seed, kReplicaOfNoSample, Purpose::kPoolTrade},
                          leg.trades, {});
    swap_backward(tables, state, leg.proposals, seed, report);
  }
}

}  // namespace

void start_from_hub(Job& job, std::vector<LocalEdge> observed, Monitor& monitor) {
  ChainRun& run = job.chain();
  if (run.steps == 0 || run.layout->schedule.is_empty()) return;
  shuffle_within_blocks(job.stubs().system, observed, job.seed);
  const AlignedBuffer state(run.layout->state_of(observed));
  run_backward(*run.layout, state.data(), run.steps, job.seed, monitor);
  std::copy_n(state.data(), run.start.size(), run.start.begin());
}

PreparedJob prepare_from_hub(const Input& observed, const Options& options, Monitor& monitor) {
  auto edges = null_model_of(observed, options.space, options.model)->observed();
  if (!edges) fail("a hub is reached from the observed graph, which is not balanced; use `--space all`");
  PreparedJob prepared =
      prepare(observed, options, monitor, {.stepping = Stepping::kInPlace, .looks_at_start = false});
  start_from_hub(prepared.job, std::move(*edges), monitor);
  return prepared;
}

}  // namespace jdmix
