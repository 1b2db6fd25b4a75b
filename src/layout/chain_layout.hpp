#pragma once

#include <span>
#include <vector>

#include "jdmix/options.hpp"
#include "layout/class_layout.hpp"
#include "layout/paper_clock.hpp"
#include "layout/stub_layout.hpp"
#include "layout/trade_layout.hpp"
#include "mixing/itinerary.hpp"
#include "moves/proposals.hpp"

namespace jdmix {

enum class EdgeSetNeed : u8 { kNone, kAny, kBitset };

/// Sweeps in `all` can run on open classes, and then need no edge set in the replica.
enum class Stepping : u8 { kInPlace, kOpenClassesOnly };

/// The memory of a chain's replicas, and the order of its proposals.
class ChainLayout {
 public:
  ChainLayout(const Jdm& jdm, Space space, const Tuning& tuning, Stepping stepping = Stepping::kInPlace);
  /// In the space `all`, and with its schedule.
  ChainLayout(const Jdm& jdm, const Itinerary& itinerary, const Tuning& tuning, Stepping stepping);
  ChainLayout(StubLayout stub_layout, std::span<const EdgeSetNeed> needs, Space space, const Tuning& tuning,
              Stepping stepping = Stepping::kInPlace);

  /// Sweeps class i `class_sweeps[i]` times, spread evenly through the run.
  void schedule_sweeps(std::span<const u32> class_sweeps);
  /// The same, but each class gets all its sweeps at once. For classes that do not affect each other.
  void schedule_sweeps_by_class(std::span<const u32> class_sweeps);
  /// For `Method::kSweep`, every class that can move in turn. The others give up the tables of open classes.
  void schedule(Method method);

  /// False for a class of one vertex, or one whose blocks are all complete.
  [[nodiscard]] bool can_move(u32 class_index) const {
    return stubs.classes[class_index].size > 1 && stubs.swept_stubs[class_index] > 0;
  }
  /// By class: one sweep if it can move, and else none.
  [[nodiscard]] std::vector<u32> single_sweeps() const;
  /// The proposals in a schedule of sweeps, before it repeats.
  [[nodiscard]] u64 period() const { return runs_.empty() ? 0 : runs_.back().end_step; }
  /// The proposals and the trades that the steps from `begin` to `end` make, in their order.
  [[nodiscard]] std::vector<Leg> legs(u64 begin, u64 end) const { return trades.legs(begin, end, period()); }
  /// Whether a finished sample is relabelled.
  [[nodiscard]] bool relabels() const { return !relabelled_.empty(); }
  /// True if the schedule has no step to offer.
  [[nodiscard]] bool is_empty() const;
  /// Whether so many steps are made on open classes. Opening one costs about as much as sweeping it.
  [[nodiscard]] bool opens_classes(u64 steps) const;
  /// The scratch memory of the largest class that the schedule opens.
  [[nodiscard]] u64 open_class_words() const;
  /// The scratch memory of its trades and of its relabelling.
  [[nodiscard]] u64 other_scratch_words() const;
  /// For a device that keeps both in one place.
  [[nodiscard]] u64 scratch_words() const { return larger(open_class_words(), other_scratch_words()); }
  /// Null unless the schedule is Definition 2.
  [[nodiscard]] const PaperClock* paper_clock() const { return paper_clock_ ? &*paper_clock_ : nullptr; }

  /// A whole replica, its sets included. In the balanced space the owners must be balanced.
  [[nodiscard]] std::vector<u32> state_of(std::span<const u32> owners) const;
  [[nodiscard]] std::vector<u32> owners_in(const u32* state) const { return stubs.unpack(state + set_words_); }
  [[nodiscard]] u64 state_words() const;
  [[nodiscard]] bool balanced() const { return balanced_; }

  template <class Place>
  [[nodiscard]] ChainTables tables(Place&& place) const {
    return {stubs.tables(place),
            classes.tables(place),
            place(trades.blocks()),
            {place(relabelled_), static_cast<u32>(relabelled_.size())},
            place(runs_),
            place(paper_classes_),
            static_cast<u32>(runs_.size()),
            static_cast<u32>(paper_classes_.size()),
            set_words_,
            state_words(),
            schedule_,
            balanced_,
            stubs.wide};
  }

  StubLayout stubs;
  ClassLayout classes;
  TradeLayout trades;

 private:
  PairSet allocate_set(u64 cells, u64 entries, u64 most_bitset_cells);
  /// A pass over the first `count` swept stubs of a class.
  void append_pass(u32 class_index, u32 count);
  void plan_relabelling(const Itinerary& itinerary);
  void schedule_paper();

  std::vector<SweepRun> runs_;
  std::vector<RelabelledClass> relabelled_;
  std::vector<PaperClass> paper_classes_;
  std::optional<PaperClock> paper_clock_;
  u32 set_words_ = 0;
  Schedule schedule_ = Schedule::kSweep;
  Stepping stepping_;
  bool balanced_;
};

}  // namespace jdmix
