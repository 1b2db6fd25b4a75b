// Sweeps on one core, with their steps made on open classes. For routines.cpp only.
#pragma once

#include "cpu/chunks.hpp"
#include "moves/class_forms.hpp"

namespace jdmix {
namespace {

/// Steps for consecutive stubs of one class. Whatever does not depend on the step before is done in vectors, so
/// the steps themselves only write down what they met.
struct ClassSteps {
  u32 second[kChunkSteps + kBatch];
  u32 far_of_first[kChunkSteps + kBatch];
  u32 far_of_second[kChunkSteps + kBatch];
  u32 a[kChunkSteps];
  u32 b[kChunkSteps];
  u32 w[kChunkSteps];
  u32 r[kChunkSteps];
  u32 accepted[kChunkSteps];
};

/// A function of its own, so that the loop has all the registers.
template <bool kMayBeDiagonal, class Open>
__attribute__((noinline)) void step_through(const Open open, usize first, usize stubs, ClassSteps& steps, usize at,
                                            usize end) {
  for (; at < end; ++at, ++first) {
    const usize second = steps.second[at];
    const ClassSwap move = kMayBeDiagonal
                               ? open.propose({first, second}, {steps.far_of_first[at], steps.far_of_second[at]})
                               : open.propose({first, second}, {stubs + first, stubs + second});
    steps.a[at] = move.a;
    steps.b[at] = move.b;
    steps.w[at] = move.w;
    steps.r[at] = move.r;
    const u32 accepted = steps.accepted[at] = move.is_accepted_by<kMayBeDiagonal>(open);
    open.template apply<Alone, kMayBeDiagonal>(move, accepted);
  }
}

template <class Open, class Index>
__attribute__((noinline)) void open_class(const Open open, const ClassTables tables, const Index* owner) {
  open.open(SoloTeam(), tables, owner);
}

template <class Index>
void class_loop(const ChainTables tables, u32* state, u32* scratch, RandomStream stream, StepRange range,
                ChainTally& tally, const std::stop_token& stop) {
  auto* owner = reinterpret_cast<Index*>(state + tables.set_words);
  const ClassShape* opened = nullptr;
  const auto close = [&] {
    const ClassShape shape = *opened;
    with_class_form(shape, scratch, [&](const auto& open) { close_class(SoloTeam(), open, shape, owner); });
  };
  for_each_chunk<SweepProposals>(
      tables, stream, range, tally, stop, [&](const Chunk& chunk, u32 count, Outcome* outcomes) {
        alignas(64) ClassSteps steps;
        u32 block_ends[kChunkSteps + kBatch];
        for (usize done = 0; done < count;) {
          const ClassShape* next = &tables.shape_of(chunk.first[done]);
          const ClassShape shape = *next;
          const u32 first = chunk.first[done] - shape.first_stub;
          const usize end = smaller<usize>(done + shape.stubs - first, count);
          const u32* block_end = tables.classes.block_end + chunk.first[done];
          const usize mixed =
              smaller<usize>(done + shape.diagonal_end() - smaller(first, shape.diagonal_end()), end);
          in_batches(done, end, [&](usize at) {
            steps.second[at] = chunk.second[at] - shape.first_stub;
            block_ends[at] = block_end[at - done];
          });
          in_batches(done, mixed, [&](usize at) {
            steps.far_of_first[at] = shape.far_end(chunk.first[at] - shape.first_stub);
            steps.far_of_second[at] = shape.far_end(steps.second[at]);
          });
          if (opened != next && opened != nullptr) close();
          with_class_form(shape, scratch, [&](const auto& open) {
            if (opened != next) open_class(open, tables.classes, owner);
            if (done < mixed) step_through<true>(open, first, shape.stubs, steps, done, mixed);
            if (mixed < end) step_through<false>(open, first + mixed - done, shape.stubs, steps, mixed, end);
          });
          opened = next;
          done = end;
        }
        for (usize at = 0; at < count; ++at) {
          const ClassSwap move{{}, {}, steps.a[at], steps.b[at], steps.w[at], steps.r[at], {}};
          outcomes[at] = move.outcome(steps.accepted[at], chunk.second[at] >= block_ends[at]);
        }
      });
  close();
  fill_edge_sets<Index>(SoloTeam(), tables, state);
}

}  // namespace
}  // namespace jdmix
