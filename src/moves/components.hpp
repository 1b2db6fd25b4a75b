// The constraint that no component is small. With the whole graph as the least size, samples stay connected.
#pragma once

#include "moves/adjacency.hpp"
#include "moves/stores/in_place.hpp"
#include "moves/union_find.hpp"

namespace jdmix {

/// The constraint's state lies among a replica's sets: two words for each stub, and two for each vertex.
struct ComponentTables {
  const u32* first_neighbor;  ///< By rank. Null without the constraint.
  u32 vertex_count;
  u32 least_size;
  u32 first_word;
};

template <class Index>
class NoSmallComponent : public Unconstrained {
 public:
  static constexpr bool kIsLocal = false;

  JDMIX_HD NoSmallComponent(const InPlace<Index>& store, const ComponentTables& tables)
      : store_(store),
        first_neighbor_(tables.first_neighbor),
        neighbors_(store.words + tables.first_word),
        place_of_(neighbors_ + store.tables.stub_count),
        marks_(place_of_ + store.tables.stub_count),
        queue_(marks_ + tables.vertex_count),
        vertex_count_(tables.vertex_count),
        least_size_(tables.least_size) {}

  /// Makes the state from the owners.
  template <class Team>
  JDMIX_HD void fill(const Team& team) const {
    const Adjacency lists{first_neighbor_, neighbors_, marks_, queue_, vertex_count_};
    lists.clear(team);
    share_out(team, 0, store_.tables.stub_count / 2, [&](u32 edge) {
      const StubTables::EdgePlace place = store_.tables.place_of(edge);
      const StubTables::Ends ends = place.ranks_in(store_.owner);
      const Adjacency::Places places = lists.add(ends.u, ends.v);
      place_of_[place.stub] = places.at_u;
      place_of_[place.twin] = places.at_v;
    });
    share_out(team, 0, vertex_count_, [&](u32 vertex) { marks_[vertex] = 0; });
  }

  /// The swap can only part a, with its new neighbour r, from b and w.
  [[nodiscard]] JDMIX_HD bool confirms(const Swap& swap) const {
    const Corners at = corners_of(swap);
    const bool is_large[] = {larger(degree(at.a), degree(at.r)) + 1 >= least_size_,
                             larger(degree(at.b), degree(at.w)) + 1 >= least_size_};
    if (is_large[0] && is_large[1]) return true;
    rewire(at, at.r, at.w, at.b, at.a);
    const bool is_allowed = meet_or_are_large(at.a, at.w, is_large);
    rewire(at, at.w, at.r, at.a, at.b);
    return is_allowed;
  }

  template <class Access>
  JDMIX_HD void record(const Swap& swap) const {
    const Corners at = corners_of(swap);
    if (at.first.twin != at.second.stub) rewire(at, at.r, at.w, at.b, at.a);
    interchange(place_of_[at.first.stub], place_of_[at.second.stub]);
  }

 private:
  struct Corners {
    StubTables::EdgePlace first, second;
    Rank a, w, b, r;
  };

  [[nodiscard]] JDMIX_HD Corners corners_of(const Swap& swap) const {
    const auto first = store_.tables.place_at(static_cast<u32>(swap.stubs.first));
    const auto second = store_.tables.place_at(static_cast<u32>(swap.stubs.second));
    const StubTables::Ends one = first.ranks_in(store_.owner);
    const StubTables::Ends other = second.ranks_in(store_.owner);
    return {first, second, one.u, one.v, other.u, other.v};
  }

  [[nodiscard]] JDMIX_HD u32 degree(u32 vertex) const {
    return first_neighbor_[vertex + 1] - first_neighbor_[vertex];
  }

  /// Gives a, b, w and r these neighbours in the places of the two edges.
  JDMIX_HD void rewire(const Corners& at, Rank of_a, Rank of_b, Rank of_w, Rank of_r) const {
    neighbors_[place_of_[at.first.stub]] = of_a;
    neighbors_[place_of_[at.second.stub]] = of_b;
    neighbors_[place_of_[at.first.twin]] = of_w;
    neighbors_[place_of_[at.second.twin]] = of_r;
  }

  /// A breadth-first search. Two of them share the queue, one from each of its ends.
  struct Search {
    u32* queue;
    int direction;
    u32 mark;
    u32 wanted;  ///< It ends when it has found so many vertices.
    u32 found = 0;
    u32 expanded = 0;

    [[nodiscard]] JDMIX_HD u32& operator[](u32 index) const { return queue[direction * std::ptrdiff_t{index}]; }
    [[nodiscard]] JDMIX_HD bool is_done() const { return found >= wanted; }
  };
  enum class Finding : u8 { kNothingYet, kTheOther, kSmallComponent };

  JDMIX_HD void reach(Search& search, u32 vertex) const {
    marks_[vertex] = search.mark;
    search[search.found++] = vertex;
  }

  JDMIX_HD Finding expand(Search& search) const {
    if (search.expanded == search.found) return Finding::kSmallComponent;
    const u32 vertex = search[search.expanded++];
    for (u32 at = first_neighbor_[vertex], end = first_neighbor_[vertex + 1]; at < end && !search.is_done();
         ++at) {
      const u32 mark = marks_[neighbors_[at]];
      if (mark == 0) reach(search, neighbors_[at]);
      if (mark != 0 && mark != search.mark) return Finding::kTheOther;
    }
    return Finding::kNothingYet;
  }

  /// The smaller search goes on, so that the cost is that of the smaller side.
  [[nodiscard]] JDMIX_HD bool meet_or_are_large(Rank one, Rank other, const bool (&is_large)[2]) const {
    Search first{queue_, 1, 1, is_large[0] ? 1 : least_size_};
    Search second{queue_ + vertex_count_ - 1, -1, 2, is_large[1] ? 1 : least_size_};
    reach(first, one);
    reach(second, other);
    Finding finding = Finding::kNothingYet;
    while (finding == Finding::kNothingYet && !(first.is_done() && second.is_done())) {
      const bool is_first_turn = second.is_done() || (!first.is_done() && first.found <= second.found);
      finding = is_first_turn ? expand(first) : expand(second);
    }
    for (u32 index = 0; index < first.found; ++index) marks_[first[index]] = 0;
    for (u32 index = 0; index < second.found; ++index) marks_[second[index]] = 0;
    return finding != Finding::kSmallComponent;
  }

  InPlace<Index> store_;
  const u32* first_neighbor_;
  u32* neighbors_;
  u32* place_of_;  ///< By stub: where its owner's list holds the far end.
  u32* marks_;     ///< All 0 between searches.
  u32* queue_;
  u32 vertex_count_;
  u32 least_size_;
};

/// `scratch` has a word for each vertex, and one more.
template <class Team, class Index>
JDMIX_HD bool is_connected(const Team& team, const StubTables& stubs, u32 vertex_count, const Index* owner,
                           u32* scratch) {
  share_out(team, 0, vertex_count + 1, [&](u32 word) { scratch[word] = 0; });
  u32* joins = scratch + vertex_count;
  share_out(team, 0, stubs.stub_count / 2, [&](u32 edge) {
    const StubTables::Ends ends = stubs.place_of(edge).ranks_in(owner);
    InTeam::add_often_zero(joins, UnionFind{scratch}.join(ends.u, ends.v));
  });
  return *joins + 1 >= vertex_count;
}

}  // namespace jdmix
