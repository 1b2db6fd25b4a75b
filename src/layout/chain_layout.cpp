#include "layout/chain_layout.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

#include "support/aligned_buffer.hpp"
#include "support/fail.hpp"
#include "support/machine.hpp"

namespace jdmix {
namespace {

constexpr u32 kLineWords = 16;

/// A block needs no edge set if a swap that passes the other checks can never repeat one of its edges.
std::vector<EdgeSetNeed> edge_set_needs(const Jdm& jdm, Space space, Stepping stepping) {
  std::vector<EdgeSetNeed> needs;
  for (const Block& block : jdm.blocks()) {
    const VertexClass& a = jdm.classes()[block.a];
    const VertexClass& b = jdm.classes()[block.b];
    const bool is_star = block.stubs() <= std::max(a.size, b.size);
    const bool is_safe = block.edges == 1 || a.degree == 1 || (space == Space::kBalanced && is_star);
    needs.push_back(is_safe || stepping == Stepping::kOpenClassesOnly ? EdgeSetNeed::kNone : EdgeSetNeed::kAny);
  }
  return needs;
}

}  // namespace

ChainLayout::ChainLayout(const Jdm& jdm, Space space, const Tuning& tuning, Stepping stepping)
    : ChainLayout(StubLayout(jdm.classes(), jdm.blocks(), tuning), edge_set_needs(jdm, space, stepping), space,
                  tuning, stepping) {}

ChainLayout::ChainLayout(const Jdm& jdm, const Itinerary& itinerary, const Tuning& tuning, Stepping stepping)
    : ChainLayout(StubLayout(jdm.classes(), jdm.blocks(), tuning, itinerary.side_passes),
                  edge_set_needs(jdm, Space::kAll, stepping), Space::kAll, tuning, stepping) {
  for (const auto [index, trade_rounds, first_pass, pass_stride] : itinerary.visits) {
    if (trade_rounds > 0) trades.append(stubs, classes, index, trade_rounds, period());
    const auto swept = std::span(stubs.side_of).subspan(stubs.first_swept_stub(index), stubs.swept_stubs[index]);
    for (u32 pass = first_pass; pass < itinerary.class_passes[index]; pass += pass_stride) {
      const auto is_visited = [&](u32 side) { return itinerary.side_passes[side] > pass; };
      append_pass(index, static_cast<u32>(std::ranges::partition_point(swept, is_visited) - swept.begin()));
    }
  }
  plan_relabelling(itinerary);
}

void ChainLayout::plan_relabelling(const Itinerary& itinerary) {
  for (u32 index = 0, labels = 0; index < stubs.classes.size(); ++index) {
    const u32 size = stubs.classes[index].size;
    // With one swept stub for each member, the pass was a uniform permutation already.
    if (itinerary.class_trade_rounds[index] == 0 && stubs.swept_stubs[index] <= size) continue;
    relabelled_.push_back({stubs.class_begin[index], stubs.class_begin[index + 1], size, labels});
    labels += size;
  }
}

ChainLayout::ChainLayout(StubLayout stub_layout, std::span<const EdgeSetNeed> needs, Space space,
                         const Tuning& tuning, Stepping stepping)
    : stubs(std::move(stub_layout)), stepping_(stepping), balanced_(space == Space::kBalanced) {
  if (!balanced_) classes = ClassLayout(stubs, tuning);
  std::vector<u64> heavy_cells(stubs.classes.size());
  for (u32 index = 0; index < stubs.blocks.size(); ++index) {
    const Block& block = stubs.blocks[index];
    const u64 cells = u64{stubs.classes[block.a].size} * stubs.classes[block.b].size;
    const u64 most =
        needs[index] == EdgeSetNeed::kBitset ? cells : u64{tuning.bitset_cells_per_edge} * block.edges;
    const PairSet set = needs[index] == EdgeSetNeed::kNone ? PairSet{0, PairSet::kUntracked}
                                                           : allocate_set(cells, block.edges, most);
    stubs.sides[2 * usize{index}].edges = stubs.sides[2 * usize{index} + 1].edges = set;
    for (u32 side = 2 * index; side < 2 * index + stubs.distinct_sides(index); ++side) {
      const u32 group = stubs.class_of(side);
      heavy_cells[group] += block.stubs() % stubs.classes[group].size;
    }
  }
  if (balanced_) {
    std::vector<std::optional<PairSet>> heavy(stubs.classes.size());
    for (SideClass& side : stubs.side_classes) {
      auto& set = heavy[side.class_index];
      if (!set) {
        set = allocate_set(u64{stubs.classes[side.class_index].size} * side.columns, heavy_cells[side.class_index],
                           u64{tuning.heavy_cells_per_stub} * stubs.class_stubs(side.class_index));
      }
      side.heavy = *set;
    }
  }
  set_words_ = round_up(set_words_, kLineWords);
}

PairSet ChainLayout::allocate_set(u64 cells, u64 entries, u64 most_bitset_cells) {
  const bool is_bitset = cells <= most_bitset_cells;
  const u64 bucket_words = PairSet::bucket_words(stubs.wide);
  const u64 buckets = is_bitset ? PairSet::kBitset : PairSet::buckets_for(entries);
  const u64 offset = round_up<u64>(set_words_, is_bitset ? 1 : bucket_words);
  const u64 end = offset + (is_bitset ? ceil_div<u64>(cells, 32) : buckets * bucket_words);
  if (end > std::numeric_limits<u32>::max() - kLineWords)
    fail("the edge sets of one replica pass the limit of 16 GiB");
  set_words_ = static_cast<u32>(end);
  return {static_cast<u32>(offset), static_cast<u32>(buckets)};
}

u64 ChainLayout::state_words() const {
  return set_words_ + round_up<u64>(u64{stubs.edge_count()} * stubs.index_bytes() / 2, kLineWords);
}

std::vector<u32> ChainLayout::state_of(std::span<const u32> owners) const {
  require_memory(2 * sizeof(u32) * state_words(), "a replica");
  const AlignedBuffer<u32> state(state_words());
  std::memset(state.data() + set_words_, 0, (state_words() - set_words_) * sizeof(u32));
  stubs.pack(owners, state.data() + set_words_);
  with_index_type(stubs.wide, [&]<class Index>(Index) {
    using Cell = CellOf<Index>;
    fill_edge_sets<Index>(SoloTeam(), tables(OnHost()), state.data());
    if (!balanced_) return;
    HeavyFinder find_heavy(stubs);
    for (u32 block = 0; block < stubs.blocks.size(); ++block) {
      for (u32 side = 2 * block; side < 2 * block + stubs.distinct_sides(block); ++side) {
        const SideClass& place = stubs.side_classes[side];
        const u32 floor = stubs.blocks[block].stubs() / stubs.classes[place.class_index].size;
        for (const u32 vertex : find_heavy(stubs.owners_in(owners, side), floor)) {
          place.heavy.insert<Alone>(state.data(), Cell{vertex} * place.columns + place.column);
        }
      }
    }
  });
  return {state.data(), state.data() + state_words()};
}

void ChainLayout::append_pass(u32 class_index, u32 count) {
  if (count == 0) return;
  const SweepRun run{period() + count, stubs.first_swept_stub(class_index) + count};
  if (!runs_.empty() && runs_.back().end_stub == run.end_stub - count) runs_.pop_back();
  runs_.push_back(run);
}

void ChainLayout::schedule_sweeps(std::span<const u32> class_sweeps) {
  schedule_ = Schedule::kSweep;
  runs_.clear();
  u64 passes = 0;
  for (const u64 sweeps : class_sweeps) passes = std::max(passes, sweeps);
  std::vector<std::pair<u32, u32>> visits;  // pass and class; every class has one in the last pass
  for (u32 index = 0; index < class_sweeps.size(); ++index) {
    for (u64 sweep = 1; sweep <= class_sweeps[index]; ++sweep) {
      visits.emplace_back(ceil_div<u64>(sweep * passes, class_sweeps[index]), index);
    }
  }
  std::ranges::sort(visits);
  for (const auto& [pass, index] : visits) append_pass(index, stubs.swept_stubs[index]);
}

void ChainLayout::schedule_sweeps_by_class(std::span<const u32> class_sweeps) {
  schedule_ = Schedule::kSweep;
  runs_.clear();
  for (u32 index = 0; index < class_sweeps.size(); ++index) {
    for (u32 sweep = 0; sweep < class_sweeps[index]; ++sweep) append_pass(index, stubs.swept_stubs[index]);
  }
}

std::vector<u32> ChainLayout::single_sweeps() const {
  std::vector<u32> sweeps(stubs.classes.size());
  for (u32 index = 0; index < sweeps.size(); ++index) sweeps[index] = bit(can_move(index));
  return sweeps;
}

void ChainLayout::schedule(Method method) {
  if (method == Method::kSweep) return schedule_sweeps(single_sweeps());
  classes = {};
  schedule_ = Schedule::kSwap;
  if (method == Method::kPaper) schedule_paper();
}

// Definition 2 picks each ordered pair of stubs of a class with one probability. Pairs that can never change
// the graph may as well count as idle, and leaving some of them out keeps the sum below 1 even on four vertices.
void ChainLayout::schedule_paper() {
  schedule_ = Schedule::kPaper;
  paper_classes_.clear();
  u64 vertices = 0;
  u64 pairs = 0;
  for (u32 index = 0; index < stubs.classes.size(); ++index) {
    vertices += stubs.classes[index].size;
    if (!can_move(index)) continue;
    const u32 count = stubs.class_stubs(index);
    const Block& first_block = stubs.blocks[stubs.side_of[stubs.class_begin[index]] / 2];
    const u32 partners = count - (first_block.diagonal() && first_block.stubs() == count ? 2 : 1);
    pairs += u64{count} * partners;
    paper_classes_.push_back({pairs, stubs.class_begin[index], count, partners});
  }
  if (pairs == 0) return;
  for (PaperClass& group : paper_classes_) {
    group.last_fraction = static_cast<u64>((Steps{group.last_fraction} << 64) / pairs - 1);
  }
  paper_clock_.emplace(pairs, vertices);
}

bool ChainLayout::opens_classes(u64 steps) const {
  if (stepping_ == Stepping::kOpenClassesOnly) return true;
  return !classes.shapes.empty() && steps / 2 >= stubs.stub_count();
}

u64 ChainLayout::open_class_words() const {
  u64 words = 0;
  for (u32 index = 0; index < classes.shapes.size(); ++index) {
    if (can_move(index)) words = std::max<u64>(words, classes.shapes[index].words);
  }
  return round_up<u64>(words, kLineWords);
}

u64 ChainLayout::other_scratch_words() const {
  const u64 labels = relabels() ? u64{relabelled_.back().first_label} + relabelled_.back().size : 0;
  return round_up<u64>(std::max(trades.scratch_words(), ceil_div<u64>(labels * stubs.index_bytes(), 4)),
                       kLineWords);
}

bool ChainLayout::is_empty() const {
  if (schedule_ == Schedule::kPaper) return paper_classes_.empty();
  return schedule_ == Schedule::kSwap ? stubs.stub_count() == 0 : runs_.empty() && trades.trade_count() == 0;
}

}  // namespace jdmix
