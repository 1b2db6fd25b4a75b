#pragma once

#include <span>
#include <vector>

#include "jdmix/jdm.hpp"
#include "layout/tuning.hpp"
#include "moves/stubs.hpp"

namespace jdmix {

/// Gives a layout's tables to code on the host. A GPU passes a function that uploads them instead.
struct OnHost {
  template <class T>
  const T* operator()(const std::vector<T>& table) const {
    return table.data();
  }
};

/// Numbers the stubs of a set of classes and blocks. Block k has the side 2k in its class a, and 2k + 1 in b.
struct StubLayout {
  /// A class's stubs begin with those that no sweep visits. The others follow from the most `side_passes` to the
  /// fewest, so that every pass visits a prefix of them. By default each side has one, unless its block is
  /// complete.
  StubLayout(std::vector<VertexClass> classes, std::vector<Block> blocks, const Tuning& tuning,
             std::span<const u32> side_passes = {});

  [[nodiscard]] u32 stub_count() const { return class_begin.back(); }
  [[nodiscard]] u32 edge_count() const { return stub_count() / 2; }
  [[nodiscard]] u32 class_stubs(u32 index) const { return class_begin[index + 1] - class_begin[index]; }
  [[nodiscard]] u32 index_bytes() const { return wide ? 4 : 2; }
  /// The sides of a block that differ in their class: one for a diagonal block, else two.
  [[nodiscard]] u32 distinct_sides(u32 block) const { return blocks[block].diagonal() ? 1 : 2; }
  [[nodiscard]] u32 class_of(u32 side) const { return side_classes[side].class_index; }
  [[nodiscard]] bool is_complete(const Block& block) const { return block.edges == block.pairs(classes); }

  [[nodiscard]] u32 first_swept_stub(u32 index) const { return class_begin[index + 1] - swept_stubs[index]; }
  [[nodiscard]] bool is_swept(u32 side) const { return side_begin[side] >= first_swept_stub(class_of(side)); }

  /// The owner of each stub, for edges in the form of `Partition::local_edges`, and back.
  [[nodiscard]] std::vector<u32> owners_of(std::span<const Edge> local_edges) const;
  [[nodiscard]] std::vector<Edge> local_edges_of(std::span<const u32> owners) const;

  /// Owners as a replica stores them, in 16 or 32 bits, and back.
  void pack(std::span<const u32> owners, u32* words) const;
  [[nodiscard]] std::vector<u32> unpack(const u32* words) const;

  /// The owners of a side's stubs; for a diagonal block, of both its sides.
  [[nodiscard]] std::span<const u32> owners_in(std::span<const u32> owners, u32 side) const {
    return owners.subspan(side_begin[side], blocks[side / 2].stubs());
  }

  template <class Place>
  [[nodiscard]] StubTables tables(Place&& place) const {
    return {place(side_of), place(sides), place(side_classes), place(edge_stubs), stub_count()};
  }

  std::vector<VertexClass> classes;
  std::vector<Block> blocks;
  std::vector<u32> class_begin;  ///< One more than the classes.
  std::vector<u32> swept_stubs;  ///< By class.
  std::vector<u32> side_begin;
  std::vector<u32> side_of;
  std::vector<Side> sides;
  std::vector<SideClass> side_classes;
  std::vector<u32> edge_stubs;
  bool wide = false;

 private:
  void place_sides(std::span<const u32> side_passes);
};

/// Finds the heavy vertices of the sides of a balanced realization, in time proportional to their stubs.
class HeavyFinder {
 public:
  explicit HeavyFinder(const StubLayout& layout);

  /// The owners that appear more than `floor` times, once each. Valid until the next call.
  std::span<const u32> operator()(std::span<const u32> owners, u32 floor);

 private:
  std::vector<u32> count_;
  std::vector<u32> heavy_;
};

}  // namespace jdmix
