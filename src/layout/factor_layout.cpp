// The blocks of a FactorLayout. factor_matrices.cpp plans its auxiliary matrices.
#include "layout/factor_layout.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "mixing/factor_rates.hpp"
#include "mixing/tolerance.hpp"

namespace jdmix {
namespace {

constexpr u32 kStubsPerBundle = 256;

bool is_star(const Block& block, std::span<const VertexClass> classes) {
  return block.stubs() <= std::max(classes[block.a].size, classes[block.b].size);
}

/// The blocks that are no stars, each with classes of its own, and complemented if more than half full.
ChainLayout chain_of_blocks(const Jdm& jdm, bool wide, Tuning tuning) {
  std::vector<VertexClass> classes;
  std::vector<Block> blocks;
  std::vector<EdgeSetNeed> needs;
  for (const Block& block : jdm.blocks()) {
    if (is_star(block, jdm.classes())) continue;
    const auto a = static_cast<u32>(classes.size());
    classes.push_back(jdm.classes()[block.a]);
    if (!block.diagonal()) classes.push_back(jdm.classes()[block.b]);
    const u64 missing = jdm.pairs(block) - block.edges;
    blocks.push_back(
        {a, static_cast<u32>(classes.size() - 1), static_cast<u32>(std::min<u64>(block.edges, missing))});
    needs.push_back(missing < block.edges ? EdgeSetNeed::kBitset : EdgeSetNeed::kNone);
  }
  if (wide) tuning.largest_narrow_class = 0;
  return {StubLayout(std::move(classes), std::move(blocks), tuning), needs, Space::kAll, tuning,
          Stepping::kOpenClassesOnly};
}

/// The canonical label of each vertex: the heavy ones from `side.heavy_at` on, and the light ones around them.
std::vector<u32> canonical_labels(const CanonicalSide& side, std::span<const u32> heavy) {
  std::vector<u32> labels(side.size);
  for (const u32 vertex : heavy) labels[vertex] = 1;
  u32 next_heavy = side.heavy_at;
  u32 next_light = side.heavy_at == 0 ? side.heavy_count : 0;
  for (u32& label : labels) label = label != 0 ? next_heavy++ : next_light++;
  return labels;
}

/// Replaces the last `block.edges` edges by those that they leave out.
void complement_last(std::vector<Edge>& edges, const CanonicalBlock& block) {
  std::vector<bool> present(u64{block.a.size} * block.b.size);
  for (const Edge& edge : std::span(edges).last(block.edges)) {
    present[u64{edge.u} * block.b.size + edge.v] = true;
    if (block.diagonal) present[u64{edge.v} * block.b.size + edge.u] = true;
  }
  edges.resize(edges.size() - block.edges);
  for (u32 u = 0; u < block.a.size; ++u) {
    for (u32 v = block.diagonal ? u + 1 : 0; v < block.b.size; ++v) {
      if (!present[u64{u} * block.b.size + v]) edges.push_back({u, v});
    }
  }
}

double sweeps_for(const Block& block, std::span<const VertexClass> classes, double relaxations) {
  if (is_star(block, classes)) return 1;  // Nothing is refused, so one sweep is an exact shuffle.
  const u32 size_a = classes[block.a].size;
  const u32 size_b = classes[block.b].size;
  const double self = block.diagonal() ? 1 : 0;
  return block_sweeps(left_by_block_sweep(ceil_div(block.stubs(), size_a) / (size_b - self),
                                          ceil_div(block.stubs(), size_b) / (size_a - self), block.diagonal()),
                      relaxations);
}

}  // namespace

FactorLayout::FactorLayout(const Jdm& jdm, std::span<const Edge> start, double tolerance, const Tuning& tuning,
                           double fraction)
    : stubs(jdm.classes(), jdm.blocks(), tuning),
      block_chain_(chain_of_blocks(jdm, stubs.wide, tuning)),
      work_size_(stubs.stub_count()) {
  const Effort effort{relaxations_for(tolerance, jdm.edge_count()), fraction};
  const std::vector<u32> owners = stubs.owners_of(start);
  std::vector<u32> side_targets(stubs.sides.size());
  plan_blocks(owners, effort, side_targets);
  plan_stars(side_targets);
  bundle_stars();
  plan_matrices(owners, side_targets, effort, tuning);
}

void FactorLayout::plan_blocks(std::span<const u32> owners, Effort effort, std::vector<u32>& side_targets) {
  const StubLayout& chain = block_chain_.stubs;
  std::vector<u32> class_sweeps(chain.classes.size());
  std::vector<Edge> start;
  HeavyFinder find_heavy(stubs);
  for (u32 index = 0; index < stubs.blocks.size(); ++index) {
    const Block& block = stubs.blocks[index];
    if (is_star(block, stubs.classes)) continue;
    const usize chain_index = blocks_.size();
    const Block& sampled = chain.blocks[chain_index];
    CanonicalBlock& plan = blocks_.emplace_back();
    plan.complement = chain.sides[2 * chain_index].edges;
    plan.edges = block.edges;
    plan.diagonal = block.diagonal();
    plan.is_complement = sampled.edges != block.edges;

    const auto plan_side = [&](u32 half, CanonicalSide& side) {
      const u32 number = 2 * index + half;
      side.size = stubs.classes[stubs.class_of(number)].size;
      side.heavy_count = block.stubs() % side.size;
      side.heavy_at = plan.is_complement && side.heavy_count > 0 ? side.size - side.heavy_count : 0;
      side.order = std::exchange(work_size_, work_size_ + side.size);
      side_targets[number] = side.order + side.heavy_at;
      return canonical_labels(side, find_heavy(stubs.owners_in(owners, number), block.stubs() / side.size));
    };
    const std::vector<u32> labels_a = plan_side(0, plan.a);
    plan.b = plan.a;
    const std::vector<u32> labels_b = block.diagonal() ? labels_a : plan_side(1, plan.b);
    plan.a.first_stub = stubs.side_begin[2 * usize{index}];
    plan.b.first_stub = stubs.side_begin[2 * usize{index} + 1];
    plan.a.first_canonical_stub = chain.side_begin[2 * chain_index];
    plan.b.first_canonical_stub = chain.side_begin[2 * chain_index + 1];

    for (u32 edge = 0; edge < block.edges; ++edge) {
      start.push_back({labels_a[owners[plan.a.first_stub + edge]], labels_b[owners[plan.b.first_stub + edge]]});
    }
    if (plan.is_complement) complement_last(start, plan);
    // Shuffling the owners on one side of a block moves all its edges. The larger class has fewer stubs to a
    // vertex, so fewer proposals there exchange a vertex with itself.
    class_sweeps[plan.a.size >= plan.b.size ? sampled.a : sampled.b] =
        static_cast<u32>(std::floor(effort.fraction * sweeps_for(sampled, chain.classes, effort.relaxations)));
  }
  block_chain_.schedule_sweeps_by_class(class_sweeps);
  block_chain_start_ = block_chain_.state_of(chain.owners_of(start));
}

void FactorLayout::plan_stars(std::vector<u32>& side_targets) {
  std::vector<u32> owners(stubs.stub_count());
  for (u32 index = 0; index < stubs.blocks.size(); ++index) {
    const Block& block = stubs.blocks[index];
    if (!is_star(block, stubs.classes)) continue;
    for (u32 side = 2 * index; side < 2 * index + stubs.distinct_sides(index); ++side) {
      const u32 size = stubs.classes[stubs.class_of(side)].size;
      u32 next = stubs.side_begin[side];
      for (u32 copies = block.stubs() / size; copies > 0; --copies, next += size) {
        std::iota(owners.begin() + next, owners.begin() + next + size, 0);
      }
      side_targets[side] = next;
    }
    const auto needs_pairing = [&](u32 group) {
      return stubs.classes[group].size > 1 && stubs.classes[group].degree > 1;
    };
    if (block.edges > 1 && needs_pairing(block.a) && needs_pairing(block.b)) {
      stars_.push_back({stubs.side_begin[2 * usize{index}], block.stubs()});
    }
  }
  // One shuffle of a class of degree 1 both deals its vertices to the blocks and pairs them there.
  for (u32 index = 0; index < stubs.classes.size(); ++index) {
    if (stubs.classes[index].degree != 1) continue;
    const StubRange range = stars_.emplace_back(StubRange{stubs.class_begin[index], stubs.class_stubs(index)});
    std::iota(owners.begin() + range.begin, owners.begin() + range.begin + range.count, 0);
  }
  work_start_.resize(round_up<u64>(ceil_div<u64>(u64{work_size_} * stubs.index_bytes(), 4), 16));
  stubs.pack(owners, work_start_.data());
}

void FactorLayout::bundle_stars() {
  std::ranges::sort(stars_, {}, &StubRange::begin);
  for (u32 star = 0; star < stars_.size(); ++star) {
    const auto [begin, count] = stars_[star];
    if (bundles_.empty() || begin + count - bundles_.back().stubs.begin > kStubsPerBundle)
      bundles_.push_back({{begin, 0}, star, 0});
    bundles_.back().stubs.count = begin + count - bundles_.back().stubs.begin;
    bundles_.back().end_star = star + 1;
  }
  // Loops of equal length in a row are easy to predict.
  for (const StarBundle& bundle : bundles_)
    std::ranges::stable_sort(stars_.begin() + bundle.first_star, stars_.begin() + bundle.end_star, {},
                             &StubRange::count);
}

RunLength FactorLayout::run_length() const {
  RunLength length;
  length.steps = block_chain_.period();
  for (const AuxiliaryMatrix& matrix : matrices_)
    length.trade_rounds = std::max(length.trade_rounds, matrix.rounds);
  return length;
}

double FactorLayout::work() const {
  constexpr double kWordsTradedPerProposal = 32;
  auto work = static_cast<double>(block_chain_.period() + stubs.stub_count());
  for (const AuxiliaryMatrix& matrix : matrices_) {
    work += static_cast<double>(matrix.row_words()) * matrix.rounds / kWordsTradedPerProposal;
  }
  return work;
}

}  // namespace jdmix
