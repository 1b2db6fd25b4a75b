#pragma once

#include <span>
#include <vector>

#include "chain/chain_layout.hpp"
#include "factor/assembly.hpp"

namespace jdmix {

/// The plan of `factor`: which auxiliary matrices trade, which blocks are shuffled, and which are swept.
///
/// A replica's work array holds its owners, then the maps of the blocks that are sampled on canonical labels.
/// Those blocks are independent, so together they form one swap system, in which each side is a pool of its own.
class FactorLayout {
 public:
  /// The members of each pool must own equally many stubs, and `start` must be balanced. A `fraction` below 1 cuts
  /// the trades and the sweeps short, to watch them mix.
  FactorLayout(SwapSystem system, std::span<const LocalEdge> start, double tolerance, const Tuning& tuning,
               double fraction = 1);

  [[nodiscard]] const ChainLayout& block_chain() const { return block_chain_; }
  [[nodiscard]] const std::vector<u32>& block_chain_start() const { return block_chain_start_; }
  [[nodiscard]] const std::vector<AuxiliaryMatrix>& matrices() const { return matrices_; }
  /// The work array before anything is drawn: the stubs that every vertex of a star block has.
  [[nodiscard]] const std::vector<u32>& work_start() const { return work_start_; }
  [[nodiscard]] u64 matrix_words() const;
  [[nodiscard]] u32 column_count() const { return static_cast<u32>(column_targets_.size()); }
  [[nodiscard]] RunLength run_length() const;
  /// The time to make a sample, in units of about one proposal.
  [[nodiscard]] double work() const;

  template <class Place>
  [[nodiscard]] FactorTables tables(Place&& place) const {
    return {place(matrices_),
            place(start_rows_),
            place(column_targets_),
            place(stars_),
            place(bundles_),
            place(blocks_),
            static_cast<u32>(matrices_.size()),
            static_cast<u32>(bundles_.size()),
            static_cast<u32>(blocks_.size())};
  }

  StubLayout stubs;

 private:
  struct Effort {
    double relaxations;
    double fraction;
  };

  /// For each side, where in the work array the list of its heavy members goes.
  using Targets = IdVector<SideId, u32>;

  void plan_blocks(std::span<const Member> owners, Effort effort, Targets& targets);
  void plan_stars(Targets& targets);
  void bundle_stars();
  void plan_matrices(std::span<const Member> owners, const Targets& targets, Effort effort, const Tuning& tuning);

  ChainLayout block_chain_;
  std::vector<u32> block_chain_start_;
  std::vector<CanonicalBlock> blocks_;
  std::vector<AuxiliaryMatrix> matrices_;
  std::vector<u32> start_rows_;
  std::vector<u32> column_targets_;
  std::vector<StubRange> stars_;
  std::vector<StarBundle> bundles_;
  std::vector<u32> work_start_;
  u32 work_size_ = 0;
};

}  // namespace jdmix
