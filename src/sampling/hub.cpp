#include "sampling/hub.hpp"

#include <algorithm>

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

/// Every step is its own time reversal, so the reversed chain makes the steps of the schedule from last to first.
void run_backward(const ChainLayout& layout, u32* state, Steps steps, u64 seed, Monitor& monitor) {
  constexpr u64 kReplicaOfNoSample = u64{1} << 54;
  PaperClock::Cursor cursor;
  const PaperClock* clock = layout.paper_clock();
  const u64 count =
      clock != nullptr ? clock->proposals_by(steps, seed, kReplicaOfNoSample, cursor) : static_cast<u64>(steps);
  const RandomStream stream{seed, 0, Purpose::kHubChain};
  const ChainTables tables = layout.tables(OnHost());
  with_chain_kind(tables, [&]<class Kind>(Kind) {
    using Proposals = Kind::Proposals;
    const typename Kind::State replica(tables.stubs, state, tables.set_words);
    for (u64 step = count; step-- > 0;) {
      std::ignore = replica.step(
          Proposals(tables, step).draw(tables, stream, step, stream.block(step / Proposals::kStepsPerBlock)));
      if (step % (u64{1} << 16) == 0) monitor.report({"finding the hub", count - step, count});
    }
  });
}

}  // namespace

Sampler::Prepared prepare_from_hub(const Input& observed, const Options& options, Monitor& monitor) {
  const auto& graph = observed.graph();
  if (!graph) fail("a hub needs an observed graph");
  std::vector<Edge> edges = Partition(*graph).local_edges(graph->edges());
  if (options.space == Space::kBalanced && !is_balanced(observed.jdm(), edges)) {
    fail("a hub is reached from the observed graph, which is not balanced; use --space all");
  }
  Options of_the_jdm = options;
  of_the_jdm.statistics.clear();
  const Plan plan = prepare(Input(observed.jdm()), of_the_jdm, std::nullopt, monitor).plan;
  Options seeded = options;
  seeded.seed = plan.seed;
  Monitor silent;
  Sampler::Prepared prepared = prepare(observed, seeded, plan.run_length, silent, {}, Stepping::kInPlace);

  Job& job = prepared.job;
  if (job.chain->is_empty()) return prepared;
  shuffle_within_blocks(observed.jdm(), edges, plan.seed);
  const AlignedBuffer state(job.chain->state_of(job.chain->stubs.owners_of(edges)));
  run_backward(*job.chain, state.data(), job.chain_steps, plan.seed, monitor);
  std::copy_n(state.data(), job.chain_start.size(), job.chain_start.begin());
  return prepared;
}

}  // namespace jdmix
