#include "chain/pool_layout.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

#include "moves/stores/list_search.hpp"
#include "support/fail.hpp"
#include "support/machine.hpp"

namespace jdmix {
namespace {

constexpr u64 kMostSparseCells = 1 << 24;  // Beyond the cache, a bit matrix is no faster than a hash set.

/// Lists need an even pool, since they all have the same length, and have no room for loops.
void choose_form(PoolShape& shape, u64 names, bool is_even, const PoolTuning& tuning, u32 largest_narrow) {
  const u64 cells = names * shape.size;
  const u64 list_length = std::bit_ceil(std::max<u64>(ceil_div(shape.stubs, shape.size), 2));
  const u64 places = list_length * shape.size;
  const bool is_dense = cells <= std::max<u64>(tuning.small_cells, u64{tuning.dense_cells_per_stub} * shape.stubs);
  const bool has_lists = is_even && shape.first_loop_name == 0 && !is_dense && list_length <= tuning.longest_list;
  // A list that is not full keeps its counter, which must not look like a name.
  shape.wide = (has_lists ? std::max(names + list_length, places) : names) > largest_narrow;
  const u64 name_bytes = shape.wide ? 4 : 2;

  u64 edge_words = 0;
  if (has_lists) {
    shape.form = PoolForm::kLists;
    shape.list_shift = static_cast<u32>(std::countr_zero(list_length));
    edge_words = (places * name_bytes + kListOverreadBytes) / 4;
  } else if (!is_dense && cells > std::min(u64{tuning.bitset_cells_per_stub} * shape.stubs, kMostSparseCells)) {
    shape.form = PoolForm::kHashSet;
    shape.buckets = PairSet::buckets_for(shape.stubs + (shape.first_loop_name > 0 ? shape.size : 0));
    edge_words = shape.buckets * PairSet::bucket_words(shape.wide);
  } else {
    const bool has_bytes = is_dense && !shape.wide && cells <= tuning.largest_byte_matrix;
    shape.form = has_bytes ? PoolForm::kByteMatrix : PoolForm::kBitMatrix;
    edge_words = ceil_div<u64>(cells, has_bytes ? 4 : 32);
  }
  const u64 names_per_stub = !has_lists && shape.has_other_pools() ? 2 : 1;
  const u64 words = edge_words + ceil_div<u64>(names_per_stub * name_bytes * shape.stubs, 4);
  if (words > std::numeric_limits<u32>::max()) fail("the edges of one class pass the limit of 16 GiB");
  shape.edge_words = static_cast<u32>(edge_words);
  shape.words = static_cast<u32>(words);
}

}  // namespace

PoolLayout::PoolLayout(const StubLayout& stubs, const Tuning& tuning) {
  require_memory(3 * sizeof(u32) * stubs.stub_count(), "laying out the graph");
  twin.resize(stubs.stub_count());
  first_far_name.resize(twin.size());
  block_end.resize(twin.size() + PoolTables::kOverread);
  const SwapSystem& system = stubs.system;
  IdVector<PoolId, u8> is_even;
  for (const PoolId pool : system.pools.ids()) {
    PoolShape& shape = shapes.emplace_back();
    shape.stubs = stubs.swept_stubs(pool);
    shape.first_stub = stubs.swept_begin[pool];
    shape.size = system.size_of(pool);
    name_counts.add(shape.size);
    is_even.add(system.pools[pool].is_even);
  }
  for (const SideId side : system.sides()) {
    const PoolBlock& block = system.block_at(side);
    const PoolId own = stubs.pool_of(side);
    if (!stubs.is_swept(side)) {
      // The members have equal shares of a complete block, but not of one that is left to trades.
      if (!system.is_complete(block)) is_even[own] = 0;
      continue;
    }
    const u32 begin = stubs.side_begin[block.diagonal() ? side_a(block_of(side)) : side];
    const u32 first = stubs.side_begin[side];
    std::iota(twin.begin() + first, twin.begin() + first + block.edges, stubs.side_begin[twin_of(side)]);
    std::fill_n(block_end.begin() + first, block.edges, begin + block.stubs());
    if (block.diagonal()) {
      shapes[own].diagonal_begin = begin - shapes[own].first_stub;
      shapes[own].diagonal_edges = block.edges;
    } else {
      std::fill_n(first_far_name.begin() + first, block.edges, name_counts[own]);
      if (system.holds_loops(block)) shapes[own].first_loop_name = name_counts[own];
      name_counts[own] += system.size_of(stubs.pool_of(twin_of(side)));
    }
  }
  compact_shapes = shapes;
  for (const PoolId pool : shapes.ids()) {
    choose_form(shapes[pool], name_counts[pool], is_even[pool], tuning.pools_on_cpu, tuning.largest_narrow_group);
    choose_form(compact_shapes[pool], name_counts[pool], is_even[pool], tuning.pools_on_gpu,
                tuning.largest_narrow_group);
  }
}

}  // namespace jdmix
