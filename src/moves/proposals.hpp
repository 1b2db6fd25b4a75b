// The three ways to propose a swap. Each maps a step's number to two stubs, whatever the state, so that many steps
// can be drawn at once. One Philox block serves `kStepsPerBlock` consecutive steps.
#pragma once

#include "moves/chain_tables.hpp"
#include "moves/random.hpp"

namespace jdmix {

/// Each free stub in turn, with a uniform stub from there to the end of its pool: a Fisher-Yates shuffle that
/// skips the illegal swaps. Steps must be asked for in ascending order.
class SweepProposals {
 public:
  static constexpr u32 kStepsPerBlock = 4;

  SweepProposals() = default;
  JDMIX_HD SweepProposals(const ChainTables& tables, u64 first_step) {
    const u64 within = first_step % tables.schedule.runs[tables.schedule.run_count - 1].end_step;
    cycle_start_ = first_step - within;
    run_ = first_where(tables.schedule.run_count,
                       [&](u32 run) { return tables.schedule.runs[run].end_step > within; });
    enter_run(tables);
  }

  JDMIX_HD StubPair draw(const ChainTables& tables, const RandomStream& stream, u64 step,
                         const RandomBlock& block) {
    const Place place = place_of(tables, step);
    return {place.stub,
            partner(stream, step, place.stub, place.choices, RandomStream::pick(block, step % kStepsPerBlock))};
  }

  struct Place {
    u32 stub;     ///< Whose turn it is.
    u32 choices;  ///< The stubs from it to the end of its pool.
    u32 steps;    ///< How many of those the pass still visits, in order.
  };

  JDMIX_HD u32 stub_of(const ChainTables& tables, u64 step) {
    while (step >= end_step_) {
      if (++run_ == tables.schedule.run_count) {
        run_ = 0;
        cycle_start_ = end_step_;
      }
      enter_run(tables);
    }
    return static_cast<u32>(step) + stub_shift_;
  }

  JDMIX_HD Place place_of(const ChainTables& tables, u64 step) {
    const u32 stub = stub_of(tables, step);
    const u32 choices = tables.stubs.sides[tables.stubs.side_of[stub]].pool_end - stub;
    return {stub, choices, static_cast<u32>(smaller<u64>(choices, end_step_ - step))};
  }

  /// The steps left in the run of the step that was last asked for.
  [[nodiscard]] JDMIX_HD u64 run_left(u64 step) const { return end_step_ - step; }

  /// One of the `choices` stubs from `stub` on. `word` is the step's part of its Philox block.
  static JDMIX_HD u32 partner(const RandomStream& stream, u64 step, u32 stub, u32 choices, u32 word) {
    return stub + stream.below(choices, word, step / kStepsPerBlock, step % kStepsPerBlock);
  }

 private:
  JDMIX_HD void enter_run(const ChainTables& tables) {
    end_step_ = cycle_start_ + tables.schedule.runs[run_].end_step;
    stub_shift_ = tables.schedule.runs[run_].end_stub - static_cast<u32>(end_step_);
  }

  u64 cycle_start_;
  u64 end_step_;
  u32 run_;
  u32 stub_shift_;
};

/// A uniform stub, then a uniform stub of its pool.
struct SwapProposals {
  static constexpr u32 kStepsPerBlock = 2;

  SwapProposals() = default;
  JDMIX_HD SwapProposals(const ChainTables& /*tables*/, u64 /*first_step*/) {}

  static JDMIX_HD StubPair draw(const ChainTables& tables, const RandomStream& stream, u64 step,
                                const RandomBlock& block) {
    const u64 position = step / kStepsPerBlock;
    const u32 index = 2 * static_cast<u32>(step % kStepsPerBlock);
    const u32 stub = stream.below(tables.stubs.stub_count, RandomStream::pick(block, index), position, index);
    const SideId side = tables.stubs.side_of[stub];
    const u32 begin = tables.stubs.side_pools[side].pool_begin;
    const u32 choices = tables.stubs.sides[side].pool_end - begin;
    return {stub, begin + stream.below(choices, RandomStream::pick(block, index + 1), position, index + 1)};
  }
};

/// The steps of Definition 2 that are not idle: an ordered pair of stubs, uniform among the pairs within a pool.
struct PaperProposals {
  static constexpr u32 kStepsPerBlock = 1;

  PaperProposals() = default;
  JDMIX_HD PaperProposals(const ChainTables& /*tables*/, u64 /*first_step*/) {}

  static JDMIX_HD StubPair draw(const ChainTables& tables, const RandomStream& stream, u64 step,
                                const RandomBlock& block) {
    const u64 fraction = u64{block.word[0]} << 32 | block.word[1];
    const PaperPool pool =
        tables.schedule.paper_pools[first_where(tables.schedule.paper_pool_count, [&](u32 index) {
          return tables.schedule.paper_pools[index].last_fraction >= fraction;
        })];
    const u32 first = stream.below(pool.stubs, block.word[2], step, 2);
    u32 distance = 1 + stream.below(pool.partners, block.word[3], step, 3);
    if (pool.partners + 2 == pool.stubs && distance >= pool.stubs / 2) ++distance;
    const u32 second = first + distance >= pool.stubs ? first + distance - pool.stubs : first + distance;
    return {pool.begin + first, pool.begin + second};
  }
};

/// One step's stubs, for a caller that does not share a Philox block among steps.
template <class Proposals>
JDMIX_HD StubPair draw_alone(Proposals&& proposals, const ChainTables& tables, const RandomStream& stream,
                             u64 step) {
  return proposals.draw(tables, stream, step, stream.block(step / std::remove_cvref_t<Proposals>::kStepsPerBlock));
}

/// Calls `action` with a value of the type of proposals that these tables ask for.
template <class Action>
void with_proposals(const ChainTables& tables, const Action& action) {
  if (tables.schedule.proposing == Proposing::kSweep) action(SweepProposals{});
  if (tables.schedule.proposing == Proposing::kSwap) action(SwapProposals{});
  if (tables.schedule.proposing == Proposing::kPaper) action(PaperProposals{});
}

}  // namespace jdmix
