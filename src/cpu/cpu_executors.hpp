#pragma once

#include "cpu/outlet.hpp"
#include "cpu/routines.hpp"

namespace jdmix {

class CpuChainExecutor final : public ChainExecutor {
 public:
  CpuChainExecutor(const Job& job, const Routines& routines, u32 slots)
      : ChainExecutor(job),
        routines_(routines),
        tables_(job.chain->tables(OnHost())),
        states_(slots * tables_.state_words),
        scratch_(job.chain->scratch_words()),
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
  void reset(u32 count) override {
    load(0, count, job_.chain_start);
    tallies_.assign(count, {});
  }

  void run(u64 first_replica, const std::vector<StepRange>& ranges, const std::stop_token& stop) override {
    for (u32 slot = 0; slot < ranges.size(); ++slot) {
      u32* scratch = job_.chain->opens_classes(ranges[slot].size()) ? scratch_.data() : nullptr;
      routines_.run_chain(tables_, state_of(slot), scratch, {job_.seed, first_replica + slot, Purpose::kChain},
                          ranges[slot], tallies_[slot], stop);
    }
  }

  void trade(u64 first_replica, u32 count, const TradeRounds& rounds, const std::stop_token& stop) override {
    for (u32 slot = 0; slot < count; ++slot) {
      routines_.trade_class(tables_, state_of(slot), scratch_.data(),
                            {job_.seed, first_replica + slot, Purpose::kClassTrade}, rounds, stop);
    }
  }

  void relabel(u64 first_replica, u32 count) override {
    for (u32 slot = 0; slot < count; ++slot) {
      routines_.relabel(tables_, state_of(slot), scratch_.data(),
                        {job_.seed, first_replica + slot, Purpose::kRelabelling});
    }
  }

  [[nodiscard]] u32* state_of(u32 slot) const { return states_.data() + slot * tables_.state_words; }

  Routines routines_;
  ChainTables tables_;
  AlignedBuffer<u32> states_;
  AlignedBuffer<u32> scratch_;
  Outlet outlet_;
  std::vector<ChainTally> tallies_;
};

/// The words of the largest matrix, with two rows of scratch: the lanes of a vector hold one matrix at a time.
inline u64 row_scratch_words(const FactorLayout& layout, u32 lanes) {
  u64 words = 0;
  for (const AuxiliaryMatrix& matrix : layout.matrices()) {
    words = std::max(words, (matrix.row_words() + u64{2} * matrix.width) * (matrix.is_shuffled ? 1 : lanes));
  }
  return words;
}

class CpuFactorExecutor final : public Executor {
 public:
  CpuFactorExecutor(const Job& job, const Routines& routines, u32 slots)
      : job_(job),
        routines_(routines),
        tables_(job.factor->tables(OnHost())),
        chain_(job.factor->block_chain().tables(OnHost())),
        work_words_(job.factor->work_start().size()),
        work_(slots * work_words_),
        rows_(row_scratch_words(*job.factor, slots > 1 ? routines.lanes : 1)),
        cursors_(job.factor->column_count()),
        chain_state_(chain_.state_words),
        scratch_(job.factor->block_chain().open_class_words()),
        outlet_(job, work_.data(), work_words_) {}

  void measure(u32 count) override { outlet_.measure(count); }

  void make(u64 first, u32 count, const std::stop_token& stop) override {
    for (u32 slot = 0; slot < count;) {
      const u64 replica = first + slot;
      const u32 members = std::min(count - slot, routines_.lanes - static_cast<u32>(replica % routines_.lanes));
      for (u32 member = 0; member < members; ++member)
        std::ranges::copy(job_.factor->work_start(), work_of(slot + member));
      routines_.sample_matrices(tables_,
                                {job_.seed, replica, members, job_.stubs().wide, work_of(slot), work_words_,
                                 rows_.data(), cursors_.data()},
                                stop);
      for (u32 member = 0; member < members; ++member) sample_blocks(replica + member, work_of(slot++), stop);
    }
  }

  void fetch(u32 first_slot, u32 count, const Destination& destination) override {
    outlet_.write(first_slot, count, destination);
  }

 private:
  void sample_blocks(u64 replica, u32* work, const std::stop_token& stop) {
    std::ranges::copy(job_.factor->block_chain_start(), chain_state_.data());
    ChainTally unused;
    routines_.run_chain(chain_, chain_state_.data(), scratch_.data(), {job_.seed, replica, Purpose::kBlockSweep},
                        {0, job_.factor->block_chain().period()}, unused, stop);
    with_index_type(job_.stubs().wide, [&]<class Index>(Index) {
      auto* owner = reinterpret_cast<Index*>(work);
      for (u32 bundle = 0; bundle < tables_.bundle_count; ++bundle)
        shuffle_stars(tables_, bundle, job_.seed, replica, owner + tables_.bundles[bundle].stubs.begin);
      const auto* labels = reinterpret_cast<const Index*>(chain_state_.data() + chain_.set_words);
      for (const CanonicalBlock block : std::span(tables_.blocks, tables_.block_count)) {
        list_light_vertices(block.a, 0, block.a.light_count(), owner);
        if (!block.diagonal) list_light_vertices(block.b, 0, block.b.light_count(), owner);
        if (block.is_complement) {
          place_complement(block, chain_state_.data(), owner);
        } else {
          for (u32 edge = 0; edge < block.edges; ++edge) place_edge(block, edge, labels, owner);
        }
      }
    });
  }

  [[nodiscard]] u32* work_of(u32 slot) const { return work_.data() + slot * work_words_; }

  const Job& job_;
  Routines routines_;
  FactorTables tables_;
  ChainTables chain_;
  u64 work_words_;
  AlignedBuffer<u32> work_;
  AlignedBuffer<u32> rows_;
  AlignedBuffer<u32> cursors_;
  AlignedBuffer<u32> chain_state_;
  AlignedBuffer<u32> scratch_;
  Outlet outlet_;
};

}  // namespace jdmix
