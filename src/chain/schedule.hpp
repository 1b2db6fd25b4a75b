#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "chain/paper_clock.hpp"
#include "chain/trade_layout.hpp"
#include "jdmix/options.hpp"
#include "mixing/itinerary.hpp"
#include "moves/chain_tables.hpp"

namespace jdmix {

/// The order of a chain's moves. A schedule of sweeps repeats without end.
class Schedule {
 public:
  Schedule() = default;

  /// For `Method::kSweep`, every pool that can move in turn.
  static Schedule of_method(const StubLayout& stubs, Method method);
  /// Gives each pool its own number of sweeps, spread evenly through the run.
  static Schedule of_spread_sweeps(const StubLayout& stubs, const IdVector<PoolId, u32>& sweeps);
  /// The same, but each pool gets all its sweeps at once. For pools that do not affect each other.
  static Schedule of_pools_in_turn(const StubLayout& stubs, const IdVector<PoolId, u32>& sweeps);
  /// The stubs must be laid out for the itinerary's passes.
  static Schedule of_itinerary(const StubLayout& stubs, const PoolLayout& pools, const Itinerary& itinerary);

  [[nodiscard]] Proposing proposing() const { return proposing_; }
  /// True if it has no step to offer.
  [[nodiscard]] bool is_empty() const;
  /// Of a schedule of sweeps, before it repeats.
  [[nodiscard]] u64 proposal_count() const { return runs_.empty() ? 0 : runs_.back().end_step; }
  [[nodiscard]] u64 trade_count() const { return trades_.trade_count(); }
  [[nodiscard]] u64 step_count() const { return proposal_count() + trade_count(); }
  /// The proposals and the trades that the steps from `begin` to `end` make, in their order.
  [[nodiscard]] std::vector<Leg> legs(u64 begin, u64 end) const {
    return trades_.legs(begin, end, proposal_count());
  }
  /// Null unless it is Definition 2.
  [[nodiscard]] const PaperClock* paper_clock() const { return paper_clock_ ? &*paper_clock_ : nullptr; }
  /// Whether a finished sample is relabelled.
  [[nodiscard]] bool relabels() const { return !relabelled_.empty(); }
  /// Of one replica's trades and relabelling.
  [[nodiscard]] u64 scratch_words() const {
    return round_up<u64>(larger(trades_.scratch_words(), label_words_), kLineWords);
  }

  template <class Place>
  [[nodiscard]] ScheduleTables tables(Place&& place) const {
    return {
        place(runs_),
        place(paper_pools_),
        trades_.tables(place),
        {place(alike_), place(relabelled_), static_cast<u32>(alike_.size()), static_cast<u32>(relabelled_.size())},
        static_cast<u32>(runs_.size()),
        static_cast<u32>(paper_pools_.size()),
        proposing_};
  }

 private:
  /// Visits the first `count` swept stubs of a pool.
  void append_pass(const StubLayout& stubs, PoolId pool, u32 count);
  void weigh_pools_as_in_paper(const StubLayout& stubs);
  /// Relabels the groups of the pools that `is_wanted` picks, and all groups if the system needs that.
  void plan_relabelling(const StubLayout& stubs, const std::function<bool(PoolId)>& is_wanted = {});

  Proposing proposing_ = Proposing::kSweep;
  std::vector<SweepRun> runs_;
  std::vector<PaperPool> paper_pools_;
  std::optional<PaperClock> paper_clock_;
  TradeLayout trades_;
  std::vector<AlikeMembers> alike_;
  std::vector<RelabelledPool> relabelled_;
  u64 label_words_ = 0;
};

}  // namespace jdmix
