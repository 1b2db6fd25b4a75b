#include "layout/class_layout.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

#include "moves/list_search.hpp"
#include "support/fail.hpp"
#include "support/machine.hpp"

namespace jdmix {
namespace {

constexpr u64 kMostSparseCells = 1 << 24;  // Beyond the cache, a bit matrix is no faster than a hash set.

/// In an even class the degrees differ by at most one.
void choose_form(ClassShape& shape, u64 names, bool is_even, const ClassTuning& tuning, u32 largest_narrow) {
  const u64 cells = names * shape.size;
  const u64 list_length = std::bit_ceil(std::max<u64>(ceil_div(shape.stubs, shape.size), 2));
  const u64 places = list_length * shape.size;
  const bool is_dense = cells <= std::max<u64>(tuning.small_cells, u64{tuning.dense_cells_per_stub} * shape.stubs);
  const bool has_lists = is_even && !is_dense && list_length <= tuning.longest_list;
  // A list that is not full keeps its counter, which must not look like a name.
  shape.wide = (has_lists ? std::max(names + list_length, places) : names) > largest_narrow;
  const u64 name_bytes = shape.wide ? 4 : 2;

  u64 edge_words = 0;
  if (has_lists) {
    shape.form = ClassForm::kLists;
    shape.list_shift = static_cast<u32>(std::countr_zero(list_length));
    edge_words = (places * name_bytes + kListOverreadBytes) / 4;
  } else if (!is_dense && cells > std::min(u64{tuning.bitset_cells_per_stub} * shape.stubs, kMostSparseCells)) {
    shape.form = ClassForm::kHashSet;
    shape.buckets = PairSet::buckets_for(shape.stubs);
    edge_words = shape.buckets * PairSet::bucket_words(shape.wide);
  } else {
    const bool has_bytes = is_dense && !shape.wide && cells <= tuning.largest_byte_matrix;
    shape.form = has_bytes ? ClassForm::kByteMatrix : ClassForm::kBitMatrix;
    edge_words = ceil_div<u64>(cells, has_bytes ? 4 : 32);
  }
  const u64 names_per_stub = !has_lists && shape.has_other_classes() ? 2 : 1;
  const u64 words = edge_words + ceil_div<u64>(names_per_stub * name_bytes * shape.stubs, 4);
  if (words > std::numeric_limits<u32>::max()) fail("the edges of one class pass the limit of 16 GiB");
  shape.edge_words = static_cast<u32>(edge_words);
  shape.words = static_cast<u32>(words);
}

}  // namespace

ClassLayout::ClassLayout(const StubLayout& stubs, const Tuning& tuning) {
  require_memory(3 * sizeof(u32) * stubs.stub_count(), "laying out the graph");
  twin.resize(stubs.stub_count());
  first_far_name.resize(twin.size());
  block_end.resize(twin.size() + ClassTables::kOverread);
  std::vector<u32>& names = name_counts;
  std::vector<bool> is_even;
  for (u32 index = 0; index < stubs.classes.size(); ++index) {
    ClassShape& shape = shapes.emplace_back();
    shape.stubs = stubs.swept_stubs[index];
    shape.first_stub = stubs.first_swept_stub(index);
    shape.size = stubs.classes[index].size;
    names.push_back(shape.size);
    // The class of a single graph has no common degree, and neither have the sparse stubs of one that trades.
    is_even.push_back(stubs.classes[index].degree > 0);
  }
  for (u32 side = 0; side < stubs.sides.size(); ++side) {
    const Block& block = stubs.blocks[side / 2];
    const u32 own = stubs.class_of(side);
    if (!stubs.is_swept(side)) {
      is_even[own] = is_even[own] && stubs.is_complete(block);
      continue;
    }
    const u32 begin = stubs.side_begin[block.diagonal() ? side & ~1U : side];
    const u32 first = stubs.side_begin[side];
    std::iota(twin.begin() + first, twin.begin() + first + block.edges, stubs.side_begin[side ^ 1]);
    std::fill_n(block_end.begin() + first, block.edges, begin + block.stubs());
    if (block.diagonal()) {
      shapes[own].diagonal_begin = begin - shapes[own].first_stub;
      shapes[own].diagonal_edges = block.edges;
    } else {
      std::fill_n(first_far_name.begin() + first, block.edges, names[own]);
      names[own] += stubs.classes[stubs.class_of(side ^ 1)].size;
    }
  }
  compact_shapes = shapes;
  for (u32 index = 0; index < shapes.size(); ++index) {
    choose_form(shapes[index], names[index], is_even[index], tuning.classes_on_cpu, tuning.largest_narrow_class);
    choose_form(compact_shapes[index], names[index], is_even[index], tuning.classes_on_gpu,
                tuning.largest_narrow_class);
  }
}

}  // namespace jdmix
