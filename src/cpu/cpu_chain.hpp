#pragma once

#include "cpu/outlet.hpp"
#include "cpu/routines.hpp"

namespace jdmix {

class CpuChainExecutor final : public ChainExecutor {
 public:
  static CpuNeeds needs(const ChainRun& run, const Routines& /*routines*/) {
    // A batch should take long enough to pay for its hand-over, and no longer.
    constexpr u64 kStepsPerBatch = u64{1} << 22;
    const bool steps_are_proposals = run.layout->schedule.paper_clock() == nullptr;
    return {.slot_words = run.layout->state_words(),
            .scratch_words = run.scratch_words(),
            .most_slots = steps_are_proposals ? larger<u64>(static_cast<u64>(kStepsPerBatch / (run.steps + 1)), 1)
                                              : ~u64{0}};
  }

  CpuChainExecutor(const Job& job, const Routines& routines, u32 slots)
      : ChainExecutor(job),
        routines_(routines),
        tables_(run_.layout->tables(OnHost())),
        states_(slots * tables_.state_words),
        scratch_(run_.scratch_words()),
        outlet_(job, states_.data() + tables_.set_words, tables_.state_words) {}

  void measure(u32 count) override { outlet_.measure(count); }

  void load(u32 first_slot, u32 count, const std::vector<u32>& state) override {
    for (u32 slot = first_slot; slot < first_slot + count; ++slot) std::ranges::copy(state, state_of(slot));
  }

  void fetch(u32 first_slot, u32 count, const Destination& destination) override {
    outlet_.write(first_slot, count, destination);
    for (u32 index = 0; destination.counters != nullptr && index < count; ++index) {
      destination.counters[index] = tallies_[first_slot + index].counters();
    }
  }

 private:
  void reset(Slots slots) override {
    load(0, slots.count, run_.start);
    tallies_.assign(slots.count, {});
  }

  /// Calls `action(slot, its random stream)` for each slot that is not finished.
  template <class Action>
  void for_each_replica(Slots slots, Purpose purpose, const Action& action) const {
    for (u32 slot = 0; slot < slots.count; ++slot) {
      if (is_finished_[slot] == 0) action(slot, RandomStream{seed_, slots.first_replica + slot, purpose});
    }
  }

  void propose(Slots slots, const std::vector<StepRange>& ranges, const std::stop_token& stop) override {
    for_each_replica(slots, Purpose::kChain, [&](u32 slot, RandomStream stream) {
      u32* scratch = run_.layout->opens_pools(ranges[slot].size()) ? scratch_.data() : nullptr;
      routines_.run_chain(tables_, state_of(slot), scratch, stream, ranges[slot], tallies_[slot], stop);
    });
  }

  void trade(Slots slots, const TradeRounds& rounds, const std::stop_token& stop) override {
    for_each_replica(slots, Purpose::kPoolTrade, [&](u32 slot, RandomStream stream) {
      routines_.trade_pool(tables_, state_of(slot), scratch_.data(), stream, rounds, stop);
    });
  }

  void relabel(Slots slots) override {
    for_each_replica(slots, Purpose::kRelabelling, [&](u32 slot, RandomStream stream) {
      routines_.relabel(tables_, state_of(slot), scratch_.data(), stream);
    });
  }

  void keep_connected(Slots slots) override {
    for_each_replica(slots, Purpose::kChain, [&](u32 slot, RandomStream /*stream*/) {
      with_index_type(tables_.wide, [&]<class Index>(Index) {
        is_finished_[slot] = bit(is_connected(SoloTeam(), tables_.stubs, tables_.components.vertex_count,
                                              tables_.owners<Index>(state_of(slot)), scratch_.data()));
      });
      if (is_finished_[slot] == 0) load(slot, 1, run_.start);
    });
  }

  [[nodiscard]] u32* state_of(u32 slot) const { return states_.data() + slot * tables_.state_words; }

  Routines routines_;
  ChainTables tables_;
  AlignedBuffer<u32> states_;
  AlignedBuffer<u32> scratch_;
  Outlet outlet_;
  std::vector<ChainTally> tallies_;
};

}  // namespace jdmix
