#pragma once

#include <vector>

#include "layout/stub_layout.hpp"
#include "moves/open_class.hpp"

namespace jdmix {

/// The form in which each class is opened for its sweeps. The forms all make the same steps, so the choice is one
/// of speed and memory alone.
struct ClassLayout {
  ClassLayout() = default;
  ClassLayout(const StubLayout& stubs, const Tuning& tuning);

  template <class Place>
  [[nodiscard]] ClassTables tables(Place&& place) const {
    return {place(shapes), place(twin), place(first_far_name), place(block_end)};
  }

  std::vector<ClassShape> shapes;
  std::vector<ClassShape> compact_shapes;  ///< For a GPU. None is a byte matrix.
  std::vector<u32> name_counts;            ///< By class.
  std::vector<u32> twin;
  std::vector<u32> first_far_name;
  std::vector<u32> block_end;
};

}  // namespace jdmix
