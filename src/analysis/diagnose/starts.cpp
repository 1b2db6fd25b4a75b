#include "analysis/diagnose/starts.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "layout/chain_layout.hpp"
#include "model/construction.hpp"
#include "support/aligned_buffer.hpp"

namespace jdmix {
namespace {

/// Neighbour lists by rank, kept beside a replica to price its swaps in triangles.
class Neighborhoods {
 public:
  /// The edges (a, w) and (b, r) would become (b, w) and (a, r).
  struct Corners {
    u32 a, w, b, r;
  };

  template <class State>
  Neighborhoods(const State& replica, usize vertices) : lists_(vertices), sign_(vertices) {
    for (u32 edge = 0; edge < replica.tables.stub_count / 2; ++edge) {
      const auto [u, v] = replica.tables.place_of(edge).ranks_in(replica.owner);
      lists_[u].push_back(v);
      lists_[v].push_back(u);
    }
  }

  std::int64_t triangles_gained(Corners swap) {
    for (const u32 vertex : lists_[swap.a]) --sign_[vertex];
    for (const u32 vertex : lists_[swap.b]) ++sign_[vertex];
    for (const u32 vertex : {swap.a, swap.w, swap.b, swap.r}) sign_[vertex] = 0;
    std::int64_t gained = 0;
    for (const u32 vertex : lists_[swap.w]) gained += sign_[vertex];
    for (const u32 vertex : lists_[swap.r]) gained -= sign_[vertex];
    for (const u32 end : {swap.a, swap.b}) {
      for (const u32 vertex : lists_[end]) sign_[vertex] = 0;
    }
    work += 4 * lists_[swap.a].size() + lists_[swap.w].size() + lists_[swap.r].size();
    return gained;
  }

  void apply(Corners swap) {
    *std::ranges::find(lists_[swap.a], swap.w) = swap.r;
    *std::ranges::find(lists_[swap.b], swap.r) = swap.w;
    *std::ranges::find(lists_[swap.w], swap.a) = swap.b;
    *std::ranges::find(lists_[swap.r], swap.b) = swap.a;
  }

  u64 work = 0;

 private:
  std::vector<std::vector<u32>> lists_;
  std::vector<int> sign_;
};

/// Takes random swaps unless they move the number of triangles against `direction`.
std::vector<Edge> climb(const ChainLayout& layout, std::span<const Edge> from, usize vertices, int direction,
                        u64 seed, const std::stop_token& stop) {
  const AlignedBuffer state(layout.state_of(layout.stubs.owners_of(from)));
  const ChainTables tables = layout.tables(OnHost());
  const RandomStream stream{seed, direction > 0 ? 0U : 1U, Purpose::kGreedyStart};
  const u64 steps = 50 * from.size();
  const u64 most_work = 2000 * from.size() + 1'000'000;
  with_chain_kind(tables, [&]<class Kind>(Kind) {
    const typename Kind::State replica(tables.stubs, state.data(), tables.set_words);
    Neighborhoods neighborhoods(replica, vertices);
    const auto rank_at = [&](u32 stub) {
      return tables.stubs.side_classes[tables.stubs.side_of[stub]].first_rank + replica.owner[stub];
    };
    const auto twin_of = [&](u32 stub) {
      return stub + tables.stubs.sides[tables.stubs.side_of[stub]].twin_shift;
    };
    for (u64 step = 0; step < steps && neighborhoods.work < most_work; ++step) {
      if (step % 4096 == 0) throw_if_stopped(stop);
      const StubPair pair =
          SwapProposals::draw(tables, stream, step, stream.block(step / SwapProposals::kStepsPerBlock));
      const auto move = replica.propose(pair);
      const Outcome outcome = replica.judge(move);
      if (!is_accepted(outcome)) continue;
      const Neighborhoods::Corners corners{rank_at(pair.first), rank_at(twin_of(pair.first)), rank_at(pair.second),
                                           rank_at(twin_of(pair.second))};
      if (direction * neighborhoods.triangles_gained(corners) < 0) continue;
      neighborhoods.apply(corners);
      replica.template apply<Alone>(move, outcome);
    }
  });
  return layout.stubs.local_edges_of(layout.owners_in(state.data()));
}

}  // namespace

std::vector<Start> different_starts(const Input& input, const Partition& partition, Space space, u64 seed,
                                    u32 threads, Monitor& monitor) {
  std::vector<Start> starts;
  if (const auto& graph = input.graph()) {
    std::vector<Edge> edges = partition.local_edges(graph->edges());
    if (space == Space::kAll || is_balanced(input.jdm(), edges)) starts.push_back({"input", std::move(edges)});
  }
  starts.push_back({"construction", balanced_local_edges(input.jdm())});
  ChainLayout layout(input.jdm(), space, {});
  layout.schedule(Method::kSwap);
  Start climbed[] = {{"triangle-rich", starts.front().local_edges}, {"triangle-poor", starts.back().local_edges}};
  parallel_for(2, threads, monitor, "making starts", [&](u64 index, const std::stop_token& stop) {
    std::vector<Edge>& edges = climbed[index].local_edges;
    edges = climb(layout, edges, partition.vertex_of.size(), index == 0 ? 1 : -1, seed, stop);
  });
  std::ranges::move(climbed, std::back_inserter(starts));
  return starts;
}

Start start_from_long_runs(const Input& input, const Sampler::Prepared& diagnosed) {
  constexpr double kTolerance = 1e-12;
  Options options(diagnosed.plan.space);
  options.tolerance = std::clamp(std::pow(diagnosed.plan.tolerance, 2), 1e-30, kTolerance);
  options.seed = diagnosed.plan.seed;
  options.execution = diagnosed.execution;
  options.execution.steps_per_launch = 0;
  return {"long runs", {}, Sampler(input, options)};
}

}  // namespace jdmix
