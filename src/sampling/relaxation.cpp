// A quantity with variance V, which accepted swaps change by a mean square of 2X per sweep, relaxes in about V / X
// sweeps. The JDM gives V for the edges of each block and for the degree spectra, and the pilot counts X.
#include <algorithm>
#include <cmath>

#include "sampling/pilot.hpp"

namespace jdmix {
namespace {

constexpr double kMargin = 1.5;  // V / X is exact only for an eigenfunction, and else too low.
constexpr double kEnoughSwaps = 32;

/// A count that a Poisson mean is very unlikely to pass. Among thousands of small blocks some always look slow.
double optimistic(double count) { return count + 4 * std::sqrt(count) + 8; }

struct SideCounts {
  double within = 0;
  double between = 0;
};

SideCounts counts_of(const StubLayout& stubs, const PilotEvidence& evidence, u32 side) {
  SideCounts counts;
  for (usize half = side; half <= side + (stubs.blocks[side / 2].diagonal() ? 1U : 0U); ++half) {
    counts.within += static_cast<double>(evidence.accepted[2 * half]);
    counts.between += static_cast<double>(evidence.accepted[2 * half + 1]);
  }
  return counts;
}

struct ClassSums {
  SideCounts counts;
  double variance = 0;
  double variance_squares = 0;
};

/// Raises a class's time to `variance` over its rate, if even an optimistic count asks for that. While the count
/// is small, the class stays unsettled and gets the optimistic time.
void demand(Relaxation& result, const PilotEvidence& evidence, u32 group, double variance, double count) {
  const double scale = variance * evidence.counted_sweeps[group];
  if (scale / optimistic(count) <= result.sweeps[group]) return;
  result.sweeps[group] = scale / (count < kEnoughSwaps ? optimistic(count) : count);
  if (count < kEnoughSwaps) result.is_settled[group] = false;
  if (count == 0) result.some_class_is_stuck = true;
}

void judge_class(const ChainLayout& layout, const PilotEvidence& evidence, u32 group, const ClassSums& sums,
                 Relaxation& result) {
  const auto require = [&](double variance, double count) {
    const bool is_enough = count >= kEnoughSwaps;
    const double time = variance * evidence.counted_sweeps[group] / (is_enough ? count : optimistic(count));
    result.sweeps[group] = std::max(result.sweeps[group], time);
    if (!is_enough) result.is_settled[group] = false;
    if (count == 0) result.some_class_is_stuck = true;
  };
  const double tied = sums.variance > 0 ? sums.variance - sums.variance_squares / sums.variance : 0;
  const bool spectra_vary = tied > 1e-9 * sums.variance;
  if (spectra_vary) require(kMargin * (layout.balanced() ? sums.variance : tied), sums.counts.between);

  // When few swaps succeed, rare kinds of vertex change only by meeting each other, however fast they wander.
  // In the space `all` a swap within a block shows a free block, through which they can exchange stubs too.
  const bool only_between = layout.balanced() && spectra_vary;
  require(2.0 * layout.stubs.classes[group].size, sums.counts.between + (only_between ? 0 : sums.counts.within));

  result.sweeps[group] = std::max(result.sweeps[group], kMargin * evidence.decay_sweeps[group]);
  if (evidence.overlap_lingers[group]) result.is_settled[group] = false;
}

/// The edges of a block are moved by the sweeps of both its classes. A shortfall goes to the one that moves
/// them more cheaply.
void judge_block(const ChainLayout& layout, const PilotEvidence& evidence, u32 index, Relaxation& result) {
  const StubLayout& stubs = layout.stubs;
  const Block& block = stubs.blocks[index];
  if (stubs.classes[block.a].degree == 1) return;
  const double cells =
      stubs.classes[block.a].size * (stubs.classes[block.b].size - (block.diagonal() ? 1.0 : 0.0));
  double variance = kMargin * block.edges * (1 - block.stubs() / cells);
  struct Mover {
    u32 group = 0;
    double count = 0;
    double merit = -1;
    double share = 0;
  } best;
  for (u32 side = 2 * index; side < 2 * index + stubs.distinct_sides(index); ++side) {
    const u32 group = stubs.class_of(side);
    if (!layout.can_move(group)) continue;
    const SideCounts counts = counts_of(stubs, evidence, side);
    const double count = counts.within + counts.between;
    const double sweeps = evidence.counted_sweeps[group];
    const Mover mover{group, count, (count + 1e-3) / sweeps / stubs.free_stubs[group],
                      result.sweeps[group] * optimistic(count) / sweeps};
    variance -= mover.share;
    if (mover.merit > best.merit) best = mover;
  }
  if (variance > 0 && best.merit > 0) demand(result, evidence, best.group, variance + best.share, best.count);
}

}  // namespace

double side_variance(const ChainLayout& layout, u32 side) {
  const StubLayout& stubs = layout.stubs;
  const Block& block = stubs.blocks[side / 2];
  const u32 size = stubs.classes[stubs.class_of(side)].size;
  if (layout.balanced()) {
    const double heavy = block.stubs() % size;
    return heavy * (size - heavy) / size;
  }
  const double partners = stubs.classes[stubs.class_of(side ^ 1)].size - (block.diagonal() ? 1.0 : 0.0);
  return block.stubs() * (1 - std::max(1.0, block.stubs() / partners) / size);
}

Relaxation estimate_relaxation(const ChainLayout& layout, const PilotEvidence& evidence) {
  const StubLayout& stubs = layout.stubs;
  const auto each_side = [&](const auto& action) {
    for (u32 block = 0; block < stubs.blocks.size(); ++block) {
      for (u32 side = 2 * block; side < 2 * block + stubs.distinct_sides(block); ++side) {
        action(stubs.class_of(side), side_variance(layout, side), counts_of(stubs, evidence, side));
      }
    }
  };
  std::vector<ClassSums> sums(stubs.classes.size());
  each_side([&](u32 group, double variance, SideCounts counts) {
    sums[group].counts.within += counts.within;
    sums[group].counts.between += counts.between;
    sums[group].variance += variance;
    sums[group].variance_squares += variance * variance;
  });

  // No swap between vertices of degree 1 is ever refused, so there is nothing to measure.
  const auto is_measured = [&](u32 group) { return layout.can_move(group) && stubs.classes[group].degree > 1; };
  Relaxation result{std::vector<double>(sums.size()), std::vector<bool>(sums.size(), true)};
  for (u32 group = 0; group < sums.size(); ++group) {
    if (layout.can_move(group)) result.sweeps[group] = kMargin;
    if (is_measured(group)) judge_class(layout, evidence, group, sums[group], result);
  }
  each_side([&](u32 group, double variance, SideCounts counts) {
    if (!is_measured(group) || variance <= 0) return;
    const double untied = layout.balanced() ? 1 : 1 - variance / sums[group].variance;
    demand(result, evidence, group, kMargin * variance * untied, counts.between);
  });
  for (u32 block = 0; block < stubs.blocks.size(); ++block) judge_block(layout, evidence, block, result);
  // A sweep that refuses nothing is an exact shuffle, though its V / X is 1. So a time of 1 needs no margin.
  for (double& sweeps : result.sweeps) sweeps = std::max(sweeps - (kMargin - 1), 0.0);
  return result;
}

}  // namespace jdmix
