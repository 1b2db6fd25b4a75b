// Sweeps on one core, with their steps made on open pools. For routines.cpp only.
#pragma once

#include "cpu/chunks.hpp"
#include "moves/stores/pool_forms.hpp"

namespace jdmix {
namespace {

/// The steps of a chunk, in the terms of their pools. Whatever does not depend on the step before is done in
/// vectors, so the steps themselves only write down what they met.
struct alignas(64) PoolSteps {
  static constexpr u32 kRoom = kChunkSteps + 2 * kBatch;

  u32 second[kRoom];
  u32 far_of_first[kRoom];
  u32 far_of_second[kRoom];
  u32 block_end[kRoom];
  Member a[kChunkSteps]{};
  Member b[kChunkSteps]{};
  Name w[kChunkSteps]{};
  Name r[kChunkSteps]{};
  u32 accepted[kChunkSteps];
};

/// Steps `at` to `end` visit the stubs from `first` on. A function of its own, so that it has all the registers.
template <bool kMayBeDiagonal, class Open>
__attribute__((noinline, flatten)) void step_through(const Open open, usize first, usize stubs, PoolSteps& steps,
                                                     usize at, usize end) {
  const SwapRule<Open> rule{open};
  for (; at < end; ++at, ++first) {
    const usize second = steps.second[at];
    const StubPair far_ends = kMayBeDiagonal ? StubPair{steps.far_of_first[at], steps.far_of_second[at]}
                                             : StubPair{stubs + first, stubs + second};
    const OpenSwap move = rule.store.propose({first, second}, far_ends);
    const auto write_down = [&] {
      steps.a[at] = move.a;
      steps.b[at] = move.b;
      steps.w[at] = move.w;
      steps.r[at] = move.r;
    };
    if constexpr (!Open::kSkipsRefusals) write_down();
    const u32 accepted = rule.template judge<kMayBeDiagonal>(move).accepted;
    if (Open::kSkipsRefusals && accepted != 0) [[likely]] {
      steps.accepted[at] = 1;
      rule.template apply<Alone, kMayBeDiagonal>(move, {1});
      continue;
    }
    if constexpr (Open::kSkipsRefusals) write_down();
    steps.accepted[at] = accepted;
    rule.template apply<Alone, kMayBeDiagonal>(move, {accepted});
  }
}

/// For a pool that outgrows the cache. Each pass fetches what the next needs, with many misses under way at once.
template <class Open>
__attribute__((noinline, flatten)) void fetch_ahead(const Open open, usize first, const PoolSteps& steps,
                                                    usize begin, usize end, usize mixed) {
  for (usize at = begin; at < end; ++at) __builtin_prefetch(open.stub_address(steps.second[at]));
  for (usize at = begin; at < mixed; ++at) __builtin_prefetch(open.stub_address(steps.far_of_second[at]));
  if constexpr (requires { open.list_address(first); }) {
    for (usize at = begin; at < end; ++at) {
      __builtin_prefetch(open.list_address(first + at - begin));
      __builtin_prefetch(open.list_address(steps.second[at]));
    }
  }
}

/// The same for the four buckets of each step, where a hash set outgrows the second level of the cache too.
template <class Open>
__attribute__((noinline, flatten)) void fetch_buckets(const Open open, const PoolShape shape, u32 first,
                                                      const PoolSteps& steps, usize begin, usize end) {
  for (usize at = begin; at < end; ++at, ++first) {
    const OpenSwap move = open.propose({first, steps.second[at]}, shape.far_ends<true>(first, steps.second[at]));
    for (const Member own : {move.a, move.b}) {
      __builtin_prefetch(open.edge_address(own, move.w));
      __builtin_prefetch(open.edge_address(own, move.r));
    }
  }
}

template <class Index>
class PoolSweeper {
 public:
  PoolSweeper(const ChainTables& tables, u32* state, u32* scratch)
      : tables_(tables), owner_(tables.owners<Index>(state)), scratch_(scratch) {}

  __attribute__((flatten)) void operator()(const Chunk& __restrict chunk, u32 count,
                                           Outcome* __restrict outcomes) {
    for (usize done = 0; done < count;) done = make_pass(chunk, done);
    for (usize at = 0; at < count; ++at) {
      const Swap swap{{}, steps_.a[at], steps_.b[at], steps_.w[at], steps_.r[at]};
      outcomes[at] = outcome_of(swap, {steps_.accepted[at]}, chunk.second[at] >= steps_.block_end[at]);
    }
  }

  __attribute__((noinline, flatten)) void switch_to(const PoolShape* next) {
    if (opened_ != nullptr) {
      const PoolShape shape = *opened_;
      with_pool_form(shape, scratch_, [&](const auto& open) { close_pool(SoloTeam(), open, shape, owner_); });
    }
    opened_ = next;
    if (next == nullptr) return;
    const PoolTables pools = tables_.pools;
    with_pool_form(*next, scratch_, [&](const auto open) { open.open(SoloTeam(), pools, owner_); });
  }

 private:
  /// Makes the steps from `begin` to the end of the pass or the chunk, and returns that end.
  usize make_pass(const Chunk& __restrict chunk, usize begin) {
    constexpr u32 kCachedPoolWords = 1 << 13;
    constexpr u32 kSecondLevelWords = 1 << 19;
    if (const PoolShape* next = &tables_.shape_of(chunk.first[begin]); next != opened_) switch_to(next);
    const PoolShape shape = *opened_;
    const u32 first = chunk.first[begin] - shape.first_stub;
    const usize end = chunk.pass_end[begin];
    const auto mixed = smaller<usize>(begin + shape.diagonal_end() - smaller(first, shape.diagonal_end()), end);
    const u32* __restrict block_end = tables_.pools.block_end + chunk.first[begin];
    in_batches(begin, end, [&](usize at) {
      steps_.second[at] = chunk.second[at] - shape.first_stub;
      steps_.block_end[at] = block_end[at - begin];
    });
    in_batches(begin, mixed, [&](usize at) {
      steps_.far_of_first[at] = shape.far_end(chunk.first[at] - shape.first_stub);
      steps_.far_of_second[at] = shape.far_end(steps_.second[at]);
    });
    with_pool_form(shape, scratch_, [&](const auto& open) {
      if (shape.words > kCachedPoolWords) fetch_ahead(open, first, steps_, begin, end, mixed);
      if constexpr (requires { open.edge_address(Member{}, Name{}); }) {
        if (shape.words > kSecondLevelWords) fetch_buckets(open, shape, first, steps_, begin, end);
      }
      if (begin < mixed) step_through<true>(open, first, shape.stubs, steps_, begin, mixed);
      if (mixed < end) step_through<false>(open, first + mixed - begin, shape.stubs, steps_, mixed, end);
    });
    return end;
  }

  PoolSteps steps_;
  const ChainTables& tables_;
  Index* owner_;
  u32* scratch_;
  const PoolShape* opened_ = nullptr;
};

template <class Index>
__attribute__((flatten)) void pool_loop(const ChainTables tables, u32* state, u32* scratch, RandomStream stream,
                                        StepRange range, ChainTally& tally, const std::stop_token& stop) {
  PoolSweeper<Index> sweeper(tables, state, scratch);
  for_each_chunk(tables, stream, range, tally, stop, sweeper);
  sweeper.switch_to(nullptr);
  fill_edge_sets<Index>(SoloTeam(), tables, state);
}

}  // namespace
}  // namespace jdmix
