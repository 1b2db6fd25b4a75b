// What the samples depend on, laid out for execution.
#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "chain/chain_layout.hpp"
#include "factor/factor_layout.hpp"
#include "statistics/statistics_layout.hpp"

namespace jdmix {

/// What `sweep`, `swap` and `paper` run. `ChainExecutor` has the order of its stages.
struct ChainRun {
  static constexpr bool kCountsProposals = true;

  std::shared_ptr<const ChainLayout> layout;
  std::vector<u32> start;  ///< A whole replica.
  Steps steps = 0;
  u64 steps_per_launch = 0;
  bool rejects_disconnected = false;  ///< A sample that is not connected is made again, with other random numbers.

  /// A run of no steps returns its start.
  [[nodiscard]] bool relabels() const { return steps > 0 && layout->schedule.relabels(); }
  /// Of all stages but the sweeps of open pools.
  [[nodiscard]] u64 stage_words() const;
  /// For a device on which all stages share one scratch memory.
  [[nodiscard]] u64 scratch_words() const { return larger(layout->open_pool_words(), stage_words()); }
  [[nodiscard]] u64 replica_words() const { return layout->state_words() + scratch_words(); }
  /// The proposals that so many steps make, on average. Throws if they are too many to count.
  [[nodiscard]] double proposals_in(Steps count) const;
  [[nodiscard]] double work() const { return proposals_in(steps) + layout->stubs.edge_count(); }
  [[nodiscard]] std::string length_in_words() const;
};

/// What `factor` runs. `FactorExecutor` has the order of its stages.
struct FactorRun {
  static constexpr bool kCountsProposals = false;

  std::shared_ptr<const FactorLayout> layout;

  [[nodiscard]] u64 replica_words() const;
  [[nodiscard]] double work() const { return layout->work(); }
  [[nodiscard]] std::string length_in_words() const;
};

/// Each kind of run has the same few members, and an executor on each device. Nothing else tells them apart.
struct Job {
  std::variant<ChainRun, FactorRun> run;
  std::shared_ptr<const StatisticsLayout> statistics;  ///< Null if none are wanted.
  u64 seed = 0;
  std::vector<Vertex> vertex_of;  ///< By rank.
  bool puts_lower_end_first = false;

  /// For callers that have asked for a chain.
  [[nodiscard]] ChainRun& chain() { return std::get<ChainRun>(run); }
  [[nodiscard]] const ChainRun& chain() const { return std::get<ChainRun>(run); }

  /// Those of the samples.
  [[nodiscard]] const StubLayout& stubs() const;
  [[nodiscard]] bool counts_proposals() const;
  /// One replica's state, with the scratch memory of its moves.
  [[nodiscard]] u64 replica_bytes() const;
  /// The time to make and measure a sample, in units of about one proposal.
  [[nodiscard]] double work() const;
  [[nodiscard]] std::string length_in_words() const;
};

}  // namespace jdmix
