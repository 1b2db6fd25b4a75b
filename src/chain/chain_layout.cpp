#include "chain/chain_layout.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>
#include <utility>

#include "support/aligned_buffer.hpp"
#include "support/fail.hpp"
#include "support/machine.hpp"

namespace jdmix {

ChainLayout::ChainLayout(StubLayout stub_layout, const Tuning& tuning, Stepping stepping,
                         IdVector<BlockId, EdgeSetNeed> needs)
    : stubs(std::move(stub_layout)), stepping_(stepping) {
  for (const BlockId id : stubs.system.blocks.ids()) {
    const PoolBlock& block = stubs.system.blocks[id];
    const EdgeSetNeed need = needs.empty() ? need_of(block) : needs[id];
    const u64 cells = stubs.system.edge_set(block).cells();
    const u64 most = need == EdgeSetNeed::kBitset ? cells : u64{tuning.bitset_cells_per_edge} * block.edges;
    const u32 loops = stubs.system.holds_loops(block) ? stubs.system.size_of(block.a) : 0;
    stubs.sides[side_a(id)].edges = stubs.sides[side_b(id)].edges =
        need == EdgeSetNeed::kNone ? PairSet{0, PairSet::kUntracked}
                                   : allocate_set(cells, block.edges + loops, most);
    if (need != EdgeSetNeed::kNone && loops > 0) held_loops_.push_back({side_a(id), loops});
  }
  components_.vertex_count = static_cast<u32>(stubs.system.vertex_count());
  if (balanced()) allocate_auxiliary_matrices(tuning);
  if (stubs.system.constraint == Constraint::kComponents) allocate_neighbor_lists();
  set_words_ = round_up(set_words_, kLineWords);
}

ChainLayout ChainLayout::of_method(SwapSystem system, Method method, const Tuning& tuning, Stepping stepping) {
  const bool can_open_pools = method == Method::kSweep && system.constraint == Constraint::kNone;
  ChainLayout layout(StubLayout(std::move(system), tuning), tuning,
                     can_open_pools ? stepping : Stepping::kInPlace);
  if (can_open_pools) layout.pools = PoolLayout(layout.stubs, tuning);
  layout.schedule = Schedule::of_method(layout.stubs, method);
  return layout;
}

ChainLayout ChainLayout::of_itinerary(SwapSystem system, const Itinerary& itinerary, const Tuning& tuning,
                                      Stepping stepping) {
  ChainLayout layout(StubLayout(std::move(system), tuning, itinerary.side_passes), tuning, stepping);
  layout.pools = PoolLayout(layout.stubs, tuning);
  layout.schedule = Schedule::of_itinerary(layout.stubs, layout.pools, itinerary);
  return layout;
}

/// A block needs no edge set if a swap that passes the other checks can never repeat one of its edges.
EdgeSetNeed ChainLayout::need_of(const PoolBlock& block) const {
  const bool is_star = block.stubs() <= std::max(stubs.system.size_of(block.a), stubs.system.size_of(block.b));
  const bool is_safe = block.edges == 1 || stubs.has_one_stub_each(block.a) || stubs.has_one_stub_each(block.b) ||
                       (balanced() && is_star);
  return (is_safe && !stubs.system.holds_loops(block)) || stepping_ == Stepping::kOpenPoolsOnly
             ? EdgeSetNeed::kNone
             : EdgeSetNeed::kAny;
}

void ChainLayout::allocate_auxiliary_matrices(const Tuning& tuning) {
  const SwapSystem& system = stubs.system;
  IdVector<PoolId, u64> marks(system.pools.size());
  for (const BlockId block : system.blocks.ids()) {
    for (const SideId side : system.distinct_sides(block))
      marks[stubs.pool_of(side)] += system.blocks[block].stubs() % system.size_of(stubs.pool_of(side));
  }
  IdVector<PoolId, std::optional<PairSet>> matrices(system.pools.size());
  for (SidePool& side : stubs.side_pools) {
    auto& matrix = matrices[side.pool];
    if (!matrix) {
      matrix = allocate_set(u64{system.size_of(side.pool)} * side.columns, marks[side.pool],
                            u64{tuning.heavy_cells_per_stub} * stubs.pool_stubs(side.pool));
    }
    side.heavy = *matrix;
  }
}

void ChainLayout::allocate_neighbor_lists() {
  const SwapSystem& system = stubs.system;
  first_neighbor_.resize(components_.vertex_count + 1);
  for (const PoolId id : system.pools.ids()) {
    const Pool& pool = system.pools[id];
    u32* degrees = &first_neighbor_[stubs.side_pools[stubs.side_of[stubs.pool_begin[id]]].first_rank + 1];
    for (u32 member = 0; member < system.size_of(id); ++member)
      degrees[member] += pool.is_even ? stubs.pool_stubs(id) / system.size_of(id) : pool.degrees[member];
  }
  std::partial_sum(first_neighbor_.begin(), first_neighbor_.end(), first_neighbor_.begin());
  components_.least_size = system.least_component;
  components_.first_word = allocate(2 * (u64{stubs.stub_count()} + components_.vertex_count), 1);
}

u32 ChainLayout::allocate(u64 words, u64 alignment) {
  const u64 offset = round_up<u64>(set_words_, alignment);
  if (offset + words > std::numeric_limits<u32>::max() - kLineWords)
    fail("the edge sets of one replica pass the limit of 16 GiB");
  set_words_ = static_cast<u32>(offset + words);
  return static_cast<u32>(offset);
}

PairSet ChainLayout::allocate_set(u64 cells, u64 entries, u64 most_bitset_cells) {
  if (cells <= most_bitset_cells) return {allocate(ceil_div<u64>(cells, 32), 1), PairSet::kBitset};
  const u64 bucket_words = PairSet::bucket_words(stubs.wide);
  const u32 buckets = PairSet::buckets_for(entries);
  return {allocate(buckets * bucket_words, bucket_words), buckets};
}

u64 ChainLayout::state_words() const {
  return set_words_ + round_up<u64>(u64{stubs.edge_count()} * stubs.index_bytes() / 2, kLineWords);
}

std::vector<u32> ChainLayout::state_of(std::span<const LocalEdge> edges) const {
  require_memory(2 * sizeof(u32) * state_words(), "a replica");
  const std::vector<Member> owners = stubs.owners_of(edges);
  const AlignedBuffer<u32> state(state_words());
  std::memset(state.data() + set_words_, 0, (state_words() - set_words_) * sizeof(u32));
  stubs.pack(owners, state.data() + set_words_);
  with_index_type(stubs.wide, [&]<class Index>(Index) {
    fill_edge_sets<Index>(SoloTeam(), tables(OnHost()), state.data());
    if (!balanced()) return;
    HeavyFinder find_heavy(stubs, owners);
    for (const BlockId block : stubs.system.blocks.ids()) {
      for (const SideId side : stubs.system.distinct_sides(block)) {
        const SidePool& place = stubs.side_pools[side];
        for (const Member member : find_heavy(side))
          place.heavy.insert<Alone>(state.data(), CellOf<Index>{member} * place.columns + place.column);
      }
    }
  });
  return {state.data(), state.data() + state_words()};
}

bool ChainLayout::opens_pools(u64 steps) const {
  return stepping_ == Stepping::kOpenPoolsOnly || (!pools.shapes.empty() && steps / 2 >= stubs.stub_count());
}

u64 ChainLayout::open_pool_words() const {
  u64 words = 0;
  for (const PoolId pool : pools.shapes.ids()) {
    if (stubs.can_move(pool)) words = std::max<u64>(words, pools.shapes[pool].words);
  }
  return round_up<u64>(words, kLineWords);
}

}  // namespace jdmix
