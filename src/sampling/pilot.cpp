#include "sampling/pilot.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "cpu/routines.hpp"
#include "layout/mixing_rates.hpp"
#include "support/aligned_buffer.hpp"
#include "support/fail.hpp"
#include "support/machine.hpp"

namespace jdmix {
namespace {

/// For each side of the given classes, the sum over the vertices of their stubs in `owners` times their stubs
/// in `start`. Integers, so that the order in which replicas are added up cannot matter.
std::vector<u64> spectrum_products(const StubLayout& stubs, std::span<const u32> owners,
                                   std::span<const u32> start, std::span<const u32> class_sweeps) {
  std::vector<u64> products(stubs.sides.size());
  std::vector<u32> count;
  for (u32 block = 0; block < stubs.blocks.size(); ++block) {
    for (u32 side = 2 * block; side < 2 * block + stubs.distinct_sides(block); ++side) {
      if (class_sweeps[stubs.class_of(side)] == 0) continue;
      count.resize(std::max<usize>(count.size(), stubs.classes[stubs.class_of(side)].size));
      for (const u32 vertex : stubs.owners_in(start, side)) ++count[vertex];
      for (const u32 vertex : stubs.owners_in(owners, side)) products[side] += count[vertex];
      for (const u32 vertex : stubs.owners_in(start, side)) count[vertex] = 0;
    }
  }
  return products;
}

class Pilot {
 public:
  Pilot(ChainLayout& layout, const std::vector<u32>& start, u64 seed)
      : layout_(layout),
        seed_(seed),
        replicas_(std::clamp<u64>((u64{1} << 19) / layout.stubs.edge_count(), 2, 64)),
        start_owners_(layout.owners_in(start.data())),
        elapsed_sweeps_(layout.stubs.classes.size()) {
    const usize classes = layout.stubs.classes.size();
    require_memory((replicas_ + 1) * (start.size() + layout.open_class_words()) * sizeof(u32), "the pilot");
    states_ = AlignedBuffer<u32>(replicas_ * start.size());
    for (u64 replica = 0; replica < replicas_; ++replica)
      std::ranges::copy(start, states_.data() + replica * start.size());
    start_products_ = spectrum_products(layout.stubs, start_owners_, start_owners_, std::vector<u32>(classes, 1));
    evidence_ = {std::vector<u64>(2 * layout.stubs.sides.size()), std::vector<double>(classes),
                 std::vector<double>(classes), std::vector<bool>(classes)};
  }

  /// Sweeps each class as often as `class_sweeps` says. The evidence of the classes that are `watched` is replaced
  /// by that of this stage, which is the nearest to equilibrium.
  void run_stage(std::span<const u32> class_sweeps, std::span<const u32> watched, u32 threads, Monitor& monitor) {
    layout_.schedule_sweeps(class_sweeps);
    const StubLayout& stubs = layout_.stubs;
    const ChainTables tables = layout_.tables(OnHost());
    std::vector<u64> accepted(evidence_.accepted.size());
    std::vector<u64> products(stubs.sides.size());
    std::mutex mutex;
    const u32 worthwhile_threads = replicas_ * layout_.period() < (u64{1} << 17) ? 1 : threads;
    parallel_for(replicas_, worthwhile_threads, monitor, "pilot", [&](u64 replica, const std::stop_token& stop) {
      u32* state = states_.data() + replica * tables.state_words;
      std::vector<u64> own_accepted(accepted.size());
      ChainTally tally{.by_side = own_accepted.data()};
      const AlignedBuffer<u32> scratch(layout_.open_class_words());
      available_routines().front().run_chain(
          tables, state, layout_.opens_classes(layout_.period()) ? scratch.data() : nullptr,
          {seed_, stage_ * replicas_ + replica, Purpose::kPilot}, {0, layout_.period()}, tally, stop);
      const auto own_products = spectrum_products(stubs, layout_.owners_in(state), start_owners_, watched);
      const std::scoped_lock lock(mutex);
      std::ranges::transform(accepted, own_accepted, accepted.begin(), std::plus());
      std::ranges::transform(products, own_products, products.begin(), std::plus());
    });
    ++stage_;
    for (usize at = 0; at < accepted.size(); ++at) {
      if (watched[stubs.class_of(static_cast<u32>(at / 2))] > 0) evidence_.accepted[at] = accepted[at];
    }
    for (u32 group = 0; group < stubs.classes.size(); ++group) {
      elapsed_sweeps_[group] += class_sweeps[group];
      if (watched[group] > 0)
        evidence_.counted_sweeps[group] = static_cast<double>(class_sweeps[group] * replicas_);
    }
    record_overlaps(products, watched);
  }

  [[nodiscard]] const PilotEvidence& evidence() const { return evidence_; }
  [[nodiscard]] u32 elapsed_sweeps(u32 group) const { return elapsed_sweeps_[group]; }

 private:
  /// The spectrum overlap is the sum of (d_j(v) - mean) (d_j(v) at the start - mean). Its mean in equilibrium is
  /// 0.
  void record_overlaps(std::span<const u64> products, std::span<const u32> watched) {
    constexpr double kStandardErrors = 5;  // Allows for thousands of classes.
    constexpr double kNegligible = 0.05;
    const StubLayout& stubs = layout_.stubs;
    struct Sums {
      double at_start = 0;
      double now = 0;
      double variance = 0;
    };
    std::vector<Sums> sums(stubs.classes.size());
    const auto replicas = static_cast<double>(replicas_);
    for (u32 side = 0; side < stubs.sides.size(); ++side) {
      if (side % 2 >= stubs.distinct_sides(side / 2)) continue;
      const double size = stubs.classes[stubs.class_of(side)].size;
      const double mean_part = std::pow(stubs.blocks[side / 2].stubs(), 2) / size;
      const double at_start = static_cast<double>(start_products_[side]) - mean_part;
      Sums& own = sums[stubs.class_of(side)];
      own.at_start += at_start;
      own.now += static_cast<double>(products[side]) / replicas - mean_part;
      own.variance += 2 * at_start * side_variance(layout_, side) / std::max(size - 1, 1.0) / replicas;
    }
    for (u32 group = 0; group < sums.size(); ++group) {
      if (watched[group] == 0 || sums[group].at_start < 0.25) continue;
      const double surely_left =
          (sums[group].now - kStandardErrors * std::sqrt(sums[group].variance)) / sums[group].at_start;
      evidence_.overlap_lingers[group] = surely_left > kNegligible;
      if (surely_left > kNegligible && surely_left < 1) {
        evidence_.decay_sweeps[group] = elapsed_sweeps_[group] / -std::log(surely_left);
      }
    }
  }

  ChainLayout& layout_;
  u64 seed_;
  u64 replicas_;
  u64 stage_ = 0;
  std::vector<u32> start_owners_;
  std::vector<u32> elapsed_sweeps_;
  std::vector<u64> start_products_;
  AlignedBuffer<u32> states_;
  PilotEvidence evidence_;
};

/// Throws if a sample would take too long, and names the class that costs the most.
void require_affordable(const StubLayout& stubs, std::span<const double> times, double relaxations) {
  double work = 0;
  u32 worst = 0;
  const auto work_of = [&](u32 group) { return times[group] * relaxations * stubs.free_stubs[group]; };
  for (u32 group = 0; group < times.size(); ++group) {
    work += work_of(group);
    if (work_of(group) > work_of(worst)) worst = group;
  }
  if (work <= affordable_work(stubs.edge_count())) return;
  fail(
      "the {} vertices of degree {} mix too slowly: each sample would need at least {:.2g} proposals, and the "
      "limit "
      "for an automatic run length is {:.2g}. Set --steps to run a chain of your own length",
      stubs.classes[worst].size, stubs.classes[worst].degree, work, affordable_work(stubs.edge_count()));
}

}  // namespace

std::vector<double> run_pilot(ChainLayout& layout, const std::vector<u32>& start, u64 seed, double relaxations,
                              u32 threads, Monitor& monitor) {
  const usize classes = layout.stubs.classes.size();
  const std::vector<u32> once = layout.single_sweeps();
  if (std::ranges::count(once, 1) == 0) return std::vector<double>(classes);

  Pilot pilot(layout, start, seed);
  pilot.run_stage(once, std::vector<u32>(classes), threads, monitor);
  std::vector<u32> watched = once;
  std::vector<u32> sweeps = once;
  for (;;) {
    pilot.run_stage(sweeps, watched, threads, monitor);
    const Relaxation relaxation = estimate_relaxation(layout, pilot.evidence());
    require_affordable(layout.stubs, relaxation.sweeps, relaxations);
    if (std::ranges::count(relaxation.is_settled, false) == 0) return relaxation.sweeps;
    // Only the unsettled classes go on, each for as long again. One that is stuck may be waiting for the others,
    // so they then get the time in which they change.
    for (u32 group = 0; group < classes; ++group) {
      watched[group] = relaxation.is_settled[group] ? 0 : 1;
      const double to_change = relaxation.some_class_is_stuck ? std::ceil(relaxation.sweeps[group]) : 0;
      sweeps[group] = watched[group] != 0 ? pilot.elapsed_sweeps(group) : static_cast<u32>(to_change);
    }
  }
}

}  // namespace jdmix
