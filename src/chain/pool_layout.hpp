#pragma once

#include <vector>

#include "chain/stub_layout.hpp"
#include "moves/stores/open_pool.hpp"

namespace jdmix {

/// The form in which each pool is opened for its sweeps. The forms all make the same steps, so the choice is one
/// of speed and memory alone.
struct PoolLayout {
  PoolLayout() = default;
  PoolLayout(const StubLayout& stubs, const Tuning& tuning);

  template <class Place>
  [[nodiscard]] PoolTables tables(Place&& place) const {
    return {place(shapes), place(twin), place(first_far_name), place(block_end)};
  }

  IdVector<PoolId, PoolShape> shapes;
  IdVector<PoolId, PoolShape> compact_shapes;  ///< For a GPU. None is a byte matrix.
  IdVector<PoolId, u32> name_counts;
  std::vector<u32> twin;
  std::vector<u32> first_far_name;
  std::vector<u32> block_end;
};

}  // namespace jdmix
