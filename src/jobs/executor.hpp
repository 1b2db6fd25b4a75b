// The contract between the driver and a device. Each method's executor says in which order its stages run, and a
// device only says who runs each stage and where its memory lives.
#pragma once

#include <stop_token>

#include "jdmix/counters.hpp"
#include "jobs/job.hpp"

namespace jdmix {

/// Where an executor puts finished samples. A null pointer leaves that part out.
struct Destination {
  void* edges = nullptr;
  bool wide_edges = false;  ///< u32 and not u16.
  Counters* counters = nullptr;
  bool edges_on_device = false;
  u64* tallies = nullptr;  ///< Those of the last call of `Executor::measure`.
  bool is_staged = false;  ///< The edges are those of the last call of `Executor::stage_edges`.
};

/// Holds a number of replicas on one device, each in a slot, and runs their moves. One thread uses it at a time.
class Executor {
 public:
  virtual ~Executor() = default;

  /// Makes the samples `first` to `first + count - 1`, in the slots from 0 on.
  virtual void make(u64 first, u32 count, const std::stop_token& stop) = 0;
  /// Takes the tallies of the job's statistics in the first `count` slots.
  virtual void measure(u32 count) = 0;
  /// Makes the edges of the first `count` slots ready to be fetched in pieces. On a GPU those are then plain
  /// copies, which need not wait for the kernels of other executors.
  virtual void stage_edges(u32 /*count*/, bool /*wide_edges*/) {}
  virtual void fetch(u32 first_slot, u32 count, const Destination& destination) = 0;
};

/// Consecutive slots, which hold consecutive replicas.
struct Slots {
  u32 first;
  u32 count;
  u64 first_replica;
};

class ChainExecutor : public Executor {
 public:
  using Run = ChainRun;

  explicit ChainExecutor(const Job& job) : job_(job), run_(job.chain()) {}

  void make(u64 first, u32 count, const std::stop_token& stop) final;

  /// Puts the replicas `first` to `first + count - 1` at the job's start, with their counters at zero.
  void start(u64 first, u32 count);
  void advance(Steps steps, const std::stop_token& stop);
  /// Gives some slots another state.
  virtual void load(u32 first_slot, u32 count, const std::vector<u32>& state) = 0;

 protected:
  const Job& job_;
  const ChainRun& run_;
  u64 seed_ = 0;                 ///< Of the current attempt.
  std::vector<u8> is_finished_;  ///< By slot. No stage touches a sample that an earlier attempt has finished.

 private:
  virtual void reset(Slots slots) = 0;
  virtual void propose(Slots slots, const std::vector<StepRange>& ranges, const std::stop_token& stop) = 0;
  virtual void trade(Slots slots, const TradeRounds& rounds, const std::stop_token& stop) = 0;
  /// May leave the edge sets out of date, since no step follows.
  virtual void relabel(Slots slots) = 0;
  /// Marks the connected replicas as finished, and puts the others at the job's start.
  virtual void keep_connected(Slots slots) = 0;

  void rewind(u64 attempt);

  Slots slots_{};
  Steps elapsed_ = 0;
  std::vector<StepRange> ranges_;
  std::vector<PaperClock::Cursor> clocks_;
};

class FactorExecutor : public Executor {
 public:
  using Run = FactorRun;

  /// A GPU takes a whole batch through each stage. A core takes a vector of replicas through the trades, and then
  /// one at a time through the rest, while that is in its cache.
  struct AtOnce {
    u32 matrices;
    u32 blocks;
  };
  static constexpr u32 kWholeBatch = 0;

  FactorExecutor(const Job& job, AtOnce at_once)
      : job_(job), layout_(*std::get<FactorRun>(job.run).layout), at_once_(at_once) {}

  void make(u64 first, u32 count, const std::stop_token& stop) final;

 protected:
  const Job& job_;
  const FactorLayout& layout_;

 private:
  virtual void reset(Slots slots) = 0;
  /// Ends with a list of the heavy members of each side.
  virtual void sample_matrices(Slots slots, const std::stop_token& stop) = 0;
  /// The blocks that are no stars, on canonical labels. It reads nothing of the matrices.
  virtual void sweep_blocks(Slots slots, const std::stop_token& stop) = 0;
  virtual void shuffle_star_blocks(Slots slots) = 0;
  /// Completes the maps from canonical labels to members.
  virtual void list_light_members(Slots slots) = 0;
  /// Takes the swept blocks through those maps.
  virtual void place_blocks(Slots slots) = 0;

  AtOnce at_once_;
};

}  // namespace jdmix
