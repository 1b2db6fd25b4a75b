// A set of cells of a matrix, stored in a replica's memory: the edges of a block, or the heavy cells of an
// auxiliary matrix. Dense sets are packed bitsets and sparse ones are hash sets.
#pragma once

#include <type_traits>

#include "moves/bits.hpp"
#include "moves/vectors.hpp"

namespace jdmix {

/// The type that holds a cell's number, for vertex indices of type `Index`.
template <class Index>
using CellOf = std::conditional_t<sizeof(Index) == 2, u32, u64>;

/// Seven keys, and the number of keys that found the bucket full and moved on. That count ends a search, so
/// removals need no tombstones. A key is its cell plus one, which leaves 0 for a free place.
template <class Cell>
struct alignas(8 * sizeof(Cell)) Bucket {
  static constexpr u32 kKeys = 7;
  Cell keys[kKeys];
  Cell overflow;

  /// A bit for each place that holds `key`.
  [[nodiscard]] JDMIX_HD u32 places_of(Cell key) const {
    u32 places = 0;
#ifdef JDMIX_ROUTINES
    const simd::CappedTag<Cell, kKeys + 1> tag;
    for (usize place = 0; place < kKeys; place += simd::Lanes(tag)) {
      const auto held = simd::Load(tag, reinterpret_cast<const Cell*>(this) + place);
      u8 equal[8];
      simd::StoreMaskBits(tag, simd::Eq(held, simd::Set(tag, key)), equal);
      places |= u32{equal[0]} << place;
    }
#else
    const Bucket copy = *this;  // One wide load on a GPU.
    for (u32 place = 0; place < kKeys; ++place) places |= static_cast<u32>(copy.keys[place] == key) << place;
#endif
    return places & ((1 << kKeys) - 1);
  }
};

template <class Cell>
JDMIX_HD u32 hash_cell(Cell cell) {
  // A plain product would map the cells of one row to an arithmetic progression, which can pile up.
  const u32 mixed = (static_cast<u32>(cell) + static_cast<u32>(u64{cell} >> 32) * 0x85EBCA6BU) * 0x9E3779B1U;
  return (mixed ^ mixed >> 15) * 0x2C1B3C6DU;
}

/// Where a set lies among a replica's words. The same for all replicas.
struct PairSet {
  static constexpr u32 kBitset = 0;
  /// Not stored, because no legal swap can repeat one of its edges.
  static constexpr u32 kUntracked = ~u32{0};

  u32 offset;
  u32 buckets;  ///< Of a hash set; else one of the two values above.

  /// Three keys in seven places, so that about one bucket in a hundred overflows.
  static u32 buckets_for(u64 entries) { return static_cast<u32>(entries / 3 + 1); }
  static u64 bucket_words(bool wide) { return (wide ? sizeof(Bucket<u64>) : sizeof(Bucket<u32>)) / sizeof(u32); }

  template <class Cell>
  [[nodiscard]] JDMIX_HD bool contains(const u32* words, Cell cell) const {
    if (buckets == kBitset) return (words[offset + (cell >> 5)] >> (cell & 31) & 1) != 0;
    if (buckets == kUntracked) return false;
    const auto* table = reinterpret_cast<const Bucket<Cell>*>(words + offset);
    u32 at = home(cell);
    for (u32 left = buckets; left > 0; --left, at = after(at)) {
      if (table[at].places_of(cell + 1) != 0) return true;
      if (table[at].overflow == 0) break;
    }
    return false;
  }

  /// Adds a cell that is absent.
  template <class Access, class Cell>
  JDMIX_HD void insert(u32* words, Cell cell) const {
    if (buckets == kBitset) return flip<Access>(words, cell);
    if (buckets == kUntracked) return;
    auto* table = reinterpret_cast<Bucket<Cell>*>(words + offset);
    for (u32 at = home(cell);; at = after(at)) {
      for (u32 free = table[at].places_of(0); free != 0; free &= free - 1) {
        if (Access::replace_if(&table[at].keys[lowest_one(free)], Cell{0}, Cell{cell + 1}) == 0) return;
      }
      Access::add(&table[at].overflow, Cell{1});
    }
  }

  /// Removes a cell that is present.
  template <class Access, class Cell>
  JDMIX_HD void erase(u32* words, Cell cell) const {
    if (buckets == kBitset) return flip<Access>(words, cell);
    if (buckets == kUntracked) return;
    auto* table = reinterpret_cast<Bucket<Cell>*>(words + offset);
    for (u32 at = home(cell);; at = after(at)) {
      if (const u32 found = table[at].places_of(cell + 1); found != 0) {
        return Access::clear(&table[at].keys[lowest_one(found)]);
      }
      Access::add(&table[at].overflow, ~Cell{0});
    }
  }

  template <class Access, class Cell>
  JDMIX_HD void replace(u32* words, Cell old_cell, Cell new_cell) const {
    erase<Access>(words, old_cell);
    insert<Access>(words, new_cell);
  }

  /// The first word that a look-up of `cell` reads, for prefetching.
  template <class Cell>
  [[nodiscard]] JDMIX_HD u32 first_word(Cell cell) const {
    const u32 in_table = buckets == kUntracked ? 0 : home(cell) * static_cast<u32>(sizeof(Bucket<Cell>) / 4);
    return offset + (buckets == kBitset ? static_cast<u32>(cell >> 5) : in_table);
  }

  template <class Access, class Cell>
  JDMIX_HD void flip(u32* words, Cell cell, u32 flag = 1) const {
    Access::flip(words + offset + (cell >> 5), flag << (cell & 31));
  }
  template <class Cell>
  [[nodiscard]] JDMIX_HD u32 home(Cell cell) const {
    return multiply_high(hash_cell(cell), buckets);
  }
  [[nodiscard]] JDMIX_HD u32 after(u32 bucket) const { return bucket + 1 == buckets ? 0 : bucket + 1; }
};

}  // namespace jdmix
