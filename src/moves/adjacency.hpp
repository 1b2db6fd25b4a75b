// A graph as lists of neighbours, for the statistics and for all else that needs them.
#pragma once

#include <span>
#include <vector>

#include "moves/team.hpp"

namespace jdmix {

/// Each list has the higher neighbours before the lower ones, in no other order. It is filled from both its ends.
struct Adjacency {
  const u32* first_neighbor;  ///< One more than the vertices. The degrees are known in advance.
  u32* neighbors;
  u32* first_lower;
  u32* end_of_gap;  ///< Needed only while the lists are filled.
  u32 vertex_count;

  [[nodiscard]] JDMIX_HD u32 begin(u32 vertex) const { return first_neighbor[vertex]; }
  [[nodiscard]] JDMIX_HD u32 end(u32 vertex) const { return first_neighbor[vertex + 1]; }
  [[nodiscard]] std::span<u32> of(u32 vertex) const {
    return {neighbors + begin(vertex), neighbors + end(vertex)};
  }

  template <class Team>
  JDMIX_HD void clear(const Team& team) const {
    share_out(team, 0, vertex_count, [&](u32 vertex) {
      first_lower[vertex] = begin(vertex);
      end_of_gap[vertex] = end(vertex);
    });
  }

  [[nodiscard]] JDMIX_HD bool has_room(u32 vertex) const { return first_lower[vertex] < end_of_gap[vertex]; }

  /// Where the list of u holds v, and where that of v holds u.
  struct Places {
    u32 at_u, at_v;
  };

  /// The threads of a team may add edges at the same time.
  JDMIX_HD Places add(u32 u, u32 v) const {  // NOLINT(modernize-use-nodiscard)
    const u32 low = smaller(u, v);
    const u32 high = larger(u, v);
    const u32 at_low = InTeam::add(&first_lower[low], u32{1});
    const u32 at_high = InTeam::add(&end_of_gap[high], ~u32{0}) - 1;
    neighbors[at_low] = high;
    neighbors[at_high] = low;
    return u == low ? Places{at_low, at_high} : Places{at_high, at_low};
  }
};

/// Empty lists on the host, in `memory`.
inline Adjacency empty_adjacency(std::span<const u32> first_neighbor, std::vector<u32>& memory) {
  const usize vertices = first_neighbor.size() - 1;
  memory.resize(first_neighbor.back() + 2 * vertices);
  u32* cursors = memory.data() + first_neighbor.back();
  const Adjacency lists{first_neighbor.data(), memory.data(), cursors, cursors + vertices,
                        static_cast<u32>(vertices)};
  lists.clear(SoloTeam());
  return lists;
}

}  // namespace jdmix
