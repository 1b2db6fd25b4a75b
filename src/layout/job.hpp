// The contract between the driver and the executors.
#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "jdmix/counters.hpp"
#include "layout/chain_layout.hpp"
#include "layout/factor_layout.hpp"
#include "layout/statistics_layout.hpp"

namespace jdmix {

/// All that the samples depend on, laid out for execution. It has either a chain or a factor plan.
struct Job {
  std::shared_ptr<const ChainLayout> chain;
  std::shared_ptr<const FactorLayout> factor;
  std::shared_ptr<const StatisticsLayout> statistics;  ///< Null if none are wanted.
  std::vector<u32> chain_start;                        ///< A whole replica.
  Steps chain_steps = 0;
  u64 steps_per_launch = 0;
  u64 seed = 0;
  std::vector<u32> vertex_of;  ///< By rank.

  [[nodiscard]] const StubLayout& stubs() const { return chain ? chain->stubs : factor->stubs; }
  [[nodiscard]] const ChainLayout& chain_layout() const { return chain ? *chain : factor->block_chain(); }
};

/// Where an executor puts finished samples. A null pointer leaves that part out.
struct Destination {
  void* edges = nullptr;
  bool wide_edges = false;  ///< u32 and not u16.
  Counters* counters = nullptr;
  bool edges_on_device = false;
  u64* tallies = nullptr;  ///< Those of the last call of `Executor::measure`.
  bool is_staged = false;  ///< The edges are those of the last call of `Executor::stage_edges`.
};

/// Holds a number of replicas on one device, and runs their moves. It is used by one thread at a time.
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

class ChainExecutor : public Executor {
 public:
  explicit ChainExecutor(const Job& job) : job_(job) {}

  void make(u64 first, u32 count, const std::stop_token& stop) final;

  /// Puts the replicas `first` to `first + count - 1` at the job's start, with their counters at zero.
  void start(u64 first, u32 count);
  void advance(Steps steps, const std::stop_token& stop);
  /// Gives some slots another state.
  virtual void load(u32 first_slot, u32 count, const std::vector<u32>& state) = 0;

 protected:
  const Job& job_;

 private:
  virtual void reset(u32 count) = 0;
  virtual void run(u64 first_replica, const std::vector<StepRange>& ranges, const std::stop_token& stop) = 0;
  virtual void trade(u64 first_replica, u32 count, const TradeRounds& rounds, const std::stop_token& stop) = 0;
  /// Leaves the edge sets behind, since no step follows.
  virtual void relabel(u64 first_replica, u32 count) = 0;

  u64 first_replica_ = 0;
  Steps elapsed_ = 0;
  std::vector<StepRange> ranges_;
  std::vector<PaperClock::Cursor> clocks_;
};

/// The CPU or one GPU, made ready for one job, which must outlive it and its executors.
class Device {
 public:
  /// How the driver should cut a job up for this device.
  struct Sizes {
    u32 workers;  ///< Executors to run side by side.
    u32 slots;    ///< Replicas in each.
    u32 piece;    ///< Samples to fetch at once.
  };

  virtual ~Device() = default;

  [[nodiscard]] virtual std::string description() const = 0;
  /// CUDA's ordinal; none for the CPU.
  [[nodiscard]] virtual std::optional<int> gpu() const = 0;
  /// For `samples` samples, each of which takes `output_bytes` on the host. Throws if not even one fits.
  [[nodiscard]] virtual Sizes sizes(u64 samples, u64 output_bytes) const = 0;
  /// Throws unless this many replicas fit at once. Returns the number of executors to spread them over.
  [[nodiscard]] virtual u32 resident_executors(u64 replicas) const = 0;
  [[nodiscard]] virtual std::unique_ptr<ChainExecutor> chain_executor(u32 slots) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Executor> factor_executor(u32 slots) const = 0;
  [[nodiscard]] virtual std::shared_ptr<void> own_memory(usize bytes) const = 0;
  /// Host memory that this device fills quickly.
  [[nodiscard]] virtual std::shared_ptr<void> host_memory(usize bytes) const = 0;
};

}  // namespace jdmix
