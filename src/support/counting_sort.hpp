#pragma once

#include <numeric>
#include <vector>

#include "support/types.hpp"

namespace jdmix {

/// Sorts stably by `key(item) < key_count`, in O(items + key_count) time.
template <class T, class Key>
void counting_sort(std::vector<T>& items, usize key_count, Key key) {
  std::vector<u32> next(key_count + 1);
  for (const T& item : items) ++next[key(item) + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<T> sorted(items.size());
  for (const T& item : items) sorted[next[key(item)]++] = item;
  items.swap(sorted);
}

}  // namespace jdmix
