#pragma once

#include <span>
#include <vector>

#include "chain/pool_layout.hpp"
#include "moves/chain_tables.hpp"

namespace jdmix {

/// A stretch of a run: some proposals, and then some rounds of trades. Either may be empty.
struct Leg {
  StepRange proposals;
  TradeRounds trades;
};

/// The pools that trade, and when they do. A chain's clock counts both its proposals and its trades.
class TradeLayout {
 public:
  /// Adds rounds of one pool, which come after so many proposals of the schedule.
  void append(const StubLayout& stubs, const PoolLayout& pools, PoolId pool, u32 rounds, u64 proposals);

  /// Cuts the steps from `begin` to `end` into legs, for a schedule of so many `proposals` that repeats without
  /// end. A round is made when its last step has come.
  [[nodiscard]] std::vector<Leg> legs(u64 begin, u64 end, u64 proposals) const;

  /// In one pass through the schedule.
  [[nodiscard]] u64 trade_count() const { return trade_count_; }
  [[nodiscard]] u64 scratch_words() const { return scratch_words_; }

  template <class Place>
  [[nodiscard]] TradeTables tables(Place&& place) const {
    return {place(blocks_), place(by_degree_)};
  }

 private:
  TradedPool lay_out(const StubLayout& stubs, const PoolLayout& pools, PoolId pool);
  void list_by_degree(const Pool& pool, TradedPool& shape);

  struct Visit {
    TradeRounds rounds;
    u64 proposals_before;
  };

  std::vector<Visit> visits_;
  IdVector<PoolId, TradedPool> shapes_;  ///< Of size 0 until its first visit.
  std::vector<TradedBlock> blocks_;
  std::vector<Member> by_degree_;
  u64 trade_count_ = 0;
  u64 scratch_words_ = 0;
};

}  // namespace jdmix
