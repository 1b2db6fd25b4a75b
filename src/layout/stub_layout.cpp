#include "layout/stub_layout.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include "moves/proposals.hpp"
#include "support/counting_sort.hpp"
#include "support/machine.hpp"

namespace jdmix {

StubLayout::StubLayout(std::vector<VertexClass> all_classes, std::vector<Block> all_blocks, const Tuning& tuning,
                       std::span<const u32> side_passes)
    : classes(std::move(all_classes)),
      blocks(std::move(all_blocks)),
      class_begin(classes.size() + 1),
      swept_stubs(classes.size()) {
  std::vector<u32> first_rank(classes.size() + 1);
  for (usize index = 0; index < classes.size(); ++index) {
    first_rank[index + 1] = first_rank[index] + classes[index].size;
    wide = wide || classes[index].size > tuning.largest_narrow_class;
  }
  for (const Block& block : blocks) {
    for (const u32 group : {block.a, block.b}) class_begin[group + 1] += block.edges;
  }
  std::partial_sum(class_begin.begin(), class_begin.end(), class_begin.begin());
  // The tables take 12 bytes for each edge, and setting up a start on them takes 24 more.
  require_memory(u64{36} * edge_count(), "laying out the graph");

  side_of.resize(stub_count());
  edge_stubs.resize(edge_count());
  sides.reserve(2 * blocks.size());
  side_classes.reserve(2 * blocks.size());
  place_sides(side_passes);
  std::vector<u32> columns(classes.size());
  auto next_edge = edge_stubs.begin();
  for (u32 index = 0; index < blocks.size(); ++index) {
    const Block& block = blocks[index];
    const u32 begin_a = side_begin[2 * usize{index}];
    const u32 begin_b = side_begin[2 * usize{index} + 1];
    const u32 row = classes[block.b].size;
    const u32 diagonal = block.diagonal() ? 1 : 0;
    sides.push_back({{}, row, 1, begin_b - begin_a, index, class_begin[block.a + 1], diagonal});
    sides.push_back({{},
                     block.diagonal() ? row : 1,
                     block.diagonal() ? 1 : row,
                     begin_a - begin_b,
                     index,
                     class_begin[block.b + 1],
                     diagonal});
    for (const auto& [group, begin] : {std::pair(block.a, begin_a), std::pair(block.b, begin_b)}) {
      u32 column = SideClass::kNoColumn;
      if (block.stubs() % classes[group].size != 0) {
        column = block.diagonal() && side_classes.size() % 2 == 1 ? side_classes.back().column : columns[group]++;
      }
      std::fill_n(side_of.begin() + begin, block.edges, static_cast<u32>(side_classes.size()));
      side_classes.push_back({{}, 0, column, class_begin[group], first_rank[group], group});
    }
    std::iota(next_edge, next_edge + block.edges, begin_a);
    next_edge += block.edges;
  }
  for (SideClass& side : side_classes) side.columns = columns[side.class_index];
}

void StubLayout::place_sides(std::span<const u32> side_passes) {
  const auto passes_of = [&](u32 side) {
    return side_passes.empty() ? bit(!is_complete(blocks[side / 2])) : side_passes[side];
  };
  const u32 most = side_passes.empty() ? 1 : std::ranges::max(side_passes);
  std::vector<u32> order(2 * blocks.size());
  std::iota(order.begin(), order.end(), 0);
  // The steps behind a diagonal block are cheaper, so it comes first among its equals.
  counting_sort(order, 2 * usize{most} + 2, [&](u32 side) {
    return passes_of(side) == 0 ? 0 : 2 * (most - passes_of(side)) + (blocks[side / 2].diagonal() ? 1 : 2);
  });
  side_begin.resize(order.size());
  std::vector<u32> next = class_begin;
  for (const u32 side : order) {
    const Block& block = blocks[side / 2];
    const u32 group = side % 2 == 0 ? block.a : block.b;
    side_begin[side] = std::exchange(next[group], next[group] + block.edges);
    if (passes_of(side) > 0) swept_stubs[group] += block.edges;
  }
}

std::vector<u32> StubLayout::owners_of(std::span<const Edge> local_edges) const {
  std::vector<u32> owners(stub_count());
  for (usize edge = 0; edge < local_edges.size(); ++edge) {
    const u32 stub = edge_stubs[edge];
    owners[stub] = local_edges[edge].u;
    owners[stub + sides[side_of[stub]].twin_shift] = local_edges[edge].v;
  }
  return owners;
}

std::vector<Edge> StubLayout::local_edges_of(std::span<const u32> owners) const {
  std::vector<Edge> edges;
  edges.reserve(edge_count());
  for (const u32 stub : edge_stubs)
    edges.push_back({owners[stub], owners[stub + sides[side_of[stub]].twin_shift]});
  return edges;
}

void StubLayout::pack(std::span<const u32> owners, u32* words) const {
  with_index_type(wide, [&]<class Index>(Index) {
    auto* bytes = reinterpret_cast<unsigned char*>(words);
    for (usize stub = 0; stub < owners.size(); ++stub) {
      const auto owner = static_cast<Index>(owners[stub]);
      std::memcpy(bytes + stub * sizeof owner, &owner, sizeof owner);
    }
  });
}

std::vector<u32> StubLayout::unpack(const u32* words) const {
  std::vector<u32> owners(stub_count());
  with_index_type(wide, [&]<class Index>(Index owner) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(words);
    for (usize stub = 0; stub < owners.size(); ++stub) {
      std::memcpy(&owner, bytes + stub * sizeof owner, sizeof owner);
      owners[stub] = owner;
    }
  });
  return owners;
}

HeavyFinder::HeavyFinder(const StubLayout& layout) {
  for (const VertexClass& group : layout.classes) count_.resize(std::max<usize>(count_.size(), group.size));
}

std::span<const u32> HeavyFinder::operator()(std::span<const u32> owners, u32 floor) {
  if (floor == 0) return owners;
  heavy_.clear();
  for (const u32 owner : owners) {
    if (++count_[owner] > floor) heavy_.push_back(owner);
  }
  for (const u32 owner : owners) count_[owner] = 0;
  return heavy_;
}

}  // namespace jdmix
