#pragma once

#include "cpu/outlet.hpp"
#include "cpu/routines.hpp"

namespace jdmix {

class CpuFactorExecutor final : public FactorExecutor {
 public:
  static CpuNeeds needs(const FactorRun& run, const Routines& routines) {
    const FactorLayout& layout = *run.layout;
    const u64 of_blocks = layout.block_chain().state_words() + layout.block_chain().open_pool_words();
    return {.slot_words = layout.work_start().size(),
            .scratch_words = of_blocks + row_words(layout, 1),
            .lanes = routines.lanes,
            .more_words_in_lanes = row_words(layout, routines.lanes) - row_words(layout, 1)};
  }

  CpuFactorExecutor(const Job& job, const Routines& routines, u32 slots)
      : FactorExecutor(job, {.matrices = routines.lanes, .blocks = 1}),
        routines_(routines),
        tables_(layout_.tables(OnHost())),
        chain_(layout_.block_chain().tables(OnHost())),
        work_words_(layout_.work_start().size()),
        work_(slots * work_words_),
        rows_(row_words(layout_, slots > 1 ? routines.lanes : 1)),
        cursors_(layout_.column_count()),
        chain_state_(chain_.state_words),
        scratch_(layout_.block_chain().open_pool_words()),
        outlet_(job, work_.data(), work_words_) {}

  void measure(u32 count) override { outlet_.measure(count); }

  void fetch(u32 first_slot, u32 count, const Destination& destination) override {
    outlet_.write(first_slot, count, destination);
  }

 private:
  /// The words of the largest matrix, with two rows of scratch: the lanes of a vector hold one matrix at a time.
  static u64 row_words(const FactorLayout& layout, u32 lanes) {
    u64 words = 0;
    for (const AuxiliaryMatrix& matrix : layout.matrices())
      words = std::max(words, (matrix.row_words() + u64{2} * matrix.width) * (matrix.is_shuffled ? 1 : lanes));
    return words;
  }

  void reset(Slots slots) override {
    for (u32 slot = slots.first; slot < slots.first + slots.count; ++slot)
      std::ranges::copy(layout_.work_start(), work_of(slot));
  }

  void sample_matrices(Slots slots, const std::stop_token& stop) override {
    routines_.sample_matrices(tables_,
                              {job_.seed, slots.first_replica, slots.count, chain_.wide, work_of(slots.first),
                               work_words_, rows_.data(), cursors_.data()},
                              stop);
  }

  void sweep_blocks(Slots one, const std::stop_token& stop) override {
    std::ranges::copy(layout_.block_chain_start(), chain_state_.data());
    ChainTally unused;
    routines_.run_chain(chain_, chain_state_.data(), scratch_.data(),
                        {job_.seed, one.first_replica, Purpose::kBlockSweep},
                        {0, layout_.block_chain().schedule.proposal_count()}, unused, stop);
  }

  void shuffle_star_blocks(Slots one) override {
    with_owners(one, [&](auto* owner) {
      for (u32 bundle = 0; bundle < tables_.bundle_count; ++bundle)
        shuffle_stars(tables_, bundle, job_.seed, one.first_replica, owner + tables_.bundles[bundle].stubs.begin);
    });
  }

  void list_light_members(Slots one) override {
    with_owners(one, [&](auto* owner) {
      for (const CanonicalBlock block : std::span(tables_.blocks, tables_.block_count)) {
        list_light_vertices(block.a, 0, block.a.light_count(), owner);
        if (!block.diagonal) list_light_vertices(block.b, 0, block.b.light_count(), owner);
      }
    });
  }

  void place_blocks(Slots one) override {
    with_owners(one, [&]<class Index>(Index* owner) {
      const Index* labels = chain_.owners<Index>(chain_state_.data());
      for (const CanonicalBlock block : std::span(tables_.blocks, tables_.block_count)) {
        if (block.is_complement) {
          place_complement(block, chain_state_.data(), owner);
        } else {
          for (u32 edge = 0; edge < block.edges; ++edge) place_edge(block, edge, labels, owner);
        }
      }
    });
  }

  template <class Action>
  void with_owners(Slots one, const Action& action) const {
    with_index_type(chain_.wide,
                    [&]<class Index>(Index) { action(reinterpret_cast<Index*>(work_of(one.first))); });
  }

  [[nodiscard]] u32* work_of(u32 slot) const { return work_.data() + slot * work_words_; }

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
