#pragma once

#include <cstdint>

namespace jdmix {

/// What became of a chain's proposals. The idle steps of Definition 2 are not proposals.
struct Counters {
  std::uint64_t within_block = 0;    ///< Accepted, both edges in one block.
  std::uint64_t between_blocks = 0;  ///< Accepted, so that two degree spectra changed.
  std::uint64_t same_vertex = 0;     ///< The two edges share an end, so the graph would stay as it is.
  std::uint64_t loop = 0;            ///< A new edge would be a loop.
  std::uint64_t edge_exists = 0;     ///< A new edge is already there. A directed loop counts here too.
  std::uint64_t balance =
      0;  ///< The result would not be balanced, which is checked before `edge_exists`; or not connected.

  [[nodiscard]] std::uint64_t accepted() const { return within_block + between_blocks; }
  [[nodiscard]] std::uint64_t proposals() const { return accepted() + same_vertex + loop + edge_exists + balance; }

  Counters& operator+=(const Counters& other) {
    within_block += other.within_block;
    between_blocks += other.between_blocks;
    same_vertex += other.same_vertex;
    loop += other.loop;
    edge_exists += other.edge_exists;
    balance += other.balance;
    return *this;
  }
  friend bool operator==(const Counters&, const Counters&) = default;
};

}  // namespace jdmix
