// The three schedules of the restricted swap. Each maps a step's number to two stubs, whatever the state, so
// that many steps can be drawn at once. One Philox block serves `kStepsPerBlock` consecutive steps.
#pragma once

#include "moves/class_trades.hpp"
#include "moves/relabelling.hpp"

namespace jdmix {

/// The steps up to `end_step` visit consecutive stubs, the last of which is `end_stub - 1`.
struct SweepRun {
  u64 end_step;
  u32 end_stub;
};

/// The share of the paper chain's proposals that falls on one class.
struct PaperClass {
  u64 last_fraction;  ///< Cumulative, in units of 2^-64.
  u32 begin;
  u32 stubs;
  u32 partners;  ///< Of each stub: all the others, less its twin where that is always `stubs / 2` away.
};

enum class Schedule : u8 { kSweep, kSwap, kPaper };

struct ChainTables {
  StubTables stubs;
  ClassTables classes;  ///< Of the space `all` only.
  const TradedBlock* traded_blocks;
  Relabelling relabelling;
  const SweepRun* runs;  ///< Repeated without end.
  const PaperClass* paper_classes;
  u32 run_count;
  u32 paper_class_count;
  u32 set_words;
  u64 state_words;
  Schedule schedule;
  bool balanced;
  bool wide;  ///< Owners are u32, not u16.

  template <class Index>
  [[nodiscard]] JDMIX_HD Index* owners(u32* state) const {
    return reinterpret_cast<Index*>(state + set_words);
  }

  [[nodiscard]] JDMIX_HD const ClassShape& shape_of(u32 stub) const {
    return classes.shapes[stubs.side_classes[stubs.side_of[stub]].class_index];
  }
};

/// Makes a replica's edge sets anew from its owners, and clears its other sets.
template <class Index, class Team>
JDMIX_HD void fill_edge_sets(const Team& team, const ChainTables& tables, u32* state) {
  const auto* owner = tables.owners<Index>(state);
  share_out(team, 0, tables.set_words, [&](u32 word) { state[word] = 0; });
  share_out(team, 0, tables.set_words > 0 ? tables.stubs.stub_count / 2 : 0, [&](u32 edge) {
    const u32 stub = tables.stubs.edge_stubs[edge];
    const Side& side = tables.stubs.sides[tables.stubs.side_of[stub]];
    side.edges.insert<typename Team::Access>(state,
                                             side.cell<CellOf<Index>>(owner[stub], owner[stub + side.twin_shift]));
  });
}

/// Each free stub in turn, with a uniform stub from there to the end of its class: a Fisher-Yates shuffle that
/// skips the illegal swaps. Steps must be asked for in ascending order.
class SweepProposals {
 public:
  static constexpr u32 kStepsPerBlock = 4;

  SweepProposals() = default;
  JDMIX_HD SweepProposals(const ChainTables& tables, u64 first_step) {
    const u64 within = first_step % tables.runs[tables.run_count - 1].end_step;
    cycle_start_ = first_step - within;
    run_ = first_where(tables.run_count, [&](u32 run) { return tables.runs[run].end_step > within; });
    enter_run(tables);
  }

  JDMIX_HD StubPair draw(const ChainTables& tables, const RandomStream& stream, u64 step,
                         const RandomBlock& block) {
    const Place place = place_of(tables, step);
    return {place.stub,
            place.stub + offset(stream, step, place.choices, RandomStream::pick(block, step % kStepsPerBlock))};
  }

  struct Place {
    u32 stub;     ///< Whose turn it is.
    u32 choices;  ///< The stubs from it to the end of its class.
    u32 steps;    ///< How many of those the pass still visits, in order.
  };

  JDMIX_HD u32 stub_of(const ChainTables& tables, u64 step) {
    while (step >= end_step_) {
      if (++run_ == tables.run_count) {
        run_ = 0;
        cycle_start_ = end_step_;
      }
      enter_run(tables);
    }
    return static_cast<u32>(step) + stub_shift_;
  }

  JDMIX_HD Place place_of(const ChainTables& tables, u64 step) {
    const u32 stub = stub_of(tables, step);
    const u32 choices = tables.stubs.sides[tables.stubs.side_of[stub]].class_end - stub;
    return {stub, choices, static_cast<u32>(smaller<u64>(choices, end_step_ - step))};
  }

  /// The steps left in the run of the step that was last asked for.
  [[nodiscard]] JDMIX_HD u64 run_left(u64 step) const { return end_step_ - step; }

  static JDMIX_HD u32 offset(const RandomStream& stream, u64 step, u32 choices, u32 word) {
    return stream.below(choices, word, step / kStepsPerBlock, step % kStepsPerBlock);
  }

 private:
  JDMIX_HD void enter_run(const ChainTables& tables) {
    end_step_ = cycle_start_ + tables.runs[run_].end_step;
    stub_shift_ = tables.runs[run_].end_stub - static_cast<u32>(end_step_);
  }

  u64 cycle_start_;
  u64 end_step_;
  u32 run_;
  u32 stub_shift_;
};

/// A uniform stub, then a uniform stub of its class.
struct SwapProposals {
  static constexpr u32 kStepsPerBlock = 2;

  SwapProposals() = default;
  JDMIX_HD SwapProposals(const ChainTables& /*tables*/, u64 /*first_step*/) {}

  static JDMIX_HD StubPair draw(const ChainTables& tables, const RandomStream& stream, u64 step,
                                const RandomBlock& block) {
    const u64 position = step / kStepsPerBlock;
    const u32 index = 2 * static_cast<u32>(step % kStepsPerBlock);
    const u32 stub = stream.below(tables.stubs.stub_count, RandomStream::pick(block, index), position, index);
    const u32 side = tables.stubs.side_of[stub];
    const u32 begin = tables.stubs.side_classes[side].class_begin;
    const u32 choices = tables.stubs.sides[side].class_end - begin;
    return {stub, begin + stream.below(choices, RandomStream::pick(block, index + 1), position, index + 1)};
  }
};

/// The steps of Definition 2 that are not idle: an ordered pair of stubs, uniform among the pairs within a class.
struct PaperProposals {
  static constexpr u32 kStepsPerBlock = 1;

  PaperProposals() = default;
  JDMIX_HD PaperProposals(const ChainTables& /*tables*/, u64 /*first_step*/) {}

  static JDMIX_HD StubPair draw(const ChainTables& tables, const RandomStream& stream, u64 step,
                                const RandomBlock& block) {
    const u64 fraction = u64{block.word[0]} << 32 | block.word[1];
    const PaperClass group = tables.paper_classes[first_where(tables.paper_class_count, [&](u32 index) {
      return tables.paper_classes[index].last_fraction >= fraction;
    })];
    const u32 first = stream.below(group.stubs, block.word[2], step, 2);
    u32 distance = 1 + stream.below(group.partners, block.word[3], step, 3);
    if (group.partners + 2 == group.stubs && distance >= group.stubs / 2) ++distance;
    const u32 second = first + distance >= group.stubs ? first + distance - group.stubs : first + distance;
    return {group.begin + first, group.begin + second};
  }
};

/// The compile-time choices of a chain.
template <class IndexType, bool kIsBalanced, class ProposalsType>
struct ChainKind {
  using State = Replica<IndexType, kIsBalanced>;
  using Proposals = ProposalsType;
  static constexpr bool kBalanced = kIsBalanced;
};

/// Calls `action` with a u32 if `wide`, and else with a u16.
template <class Action>
void with_index_type(bool wide, const Action& action) {
  wide ? action(u32{}) : action(u16{});
}

/// Calls `action` with the `ChainKind` of these tables.
template <class Action>
void with_chain_kind(const ChainTables& tables, const Action& action) {
  with_index_type(tables.wide, [&]<class Index>(Index) {
    const auto with_space = [&]<class Proposals>(Proposals) {
      tables.balanced ? action(ChainKind<Index, true, Proposals>{}) : action(ChainKind<Index, false, Proposals>{});
    };
    if (tables.schedule == Schedule::kSweep) with_space(SweepProposals{});
    if (tables.schedule == Schedule::kSwap) with_space(SwapProposals{});
    if (tables.schedule == Schedule::kPaper) with_space(PaperProposals{});
  });
}

}  // namespace jdmix
