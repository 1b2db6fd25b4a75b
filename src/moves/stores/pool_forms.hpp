// The forms of an open pool. `Stored` is the type that holds a name.
#pragma once

#include "moves/stores/list_search.hpp"
#include "moves/stores/open_pool.hpp"

namespace jdmix {

/// The edges are cells of a matrix with a row for each name and a column for each member.
template <class Stored, PoolForm kForm>
class PoolAsCells {
 public:
  using Move = OpenSwap;
  static constexpr bool kHoldsEveryEdge = true;
  /// In a sparse pool few swaps are refused, so a processor can predict a branch on the outcome.
  static constexpr bool kSkipsRefusals = kForm == PoolForm::kHashSet;

  JDMIX_HD PoolAsCells(const PoolShape& shape, u32* scratch)
      : shape_(shape), words_(scratch), ends_(reinterpret_cast<Stored*>(scratch + shape.edge_words)) {}

  template <class Team, class Index>
  JDMIX_HD void open(const Team& team, const PoolTables& tables, const Index* owner) const {
    share_out(team, 0, shape_.edge_words, [&](Offset word) { words_[word] = 0; });
    struct Ends {
      Member own;
      Name far;
    };
    const auto load = [&](Offset stub) {
      return Ends{Member{owner[shape_.first_stub + stub]}, tables.far_name(owner, shape_.first_stub + stub)};
    };
    share_out_loads(team, shape_.stubs, load, [&](Offset stub, Ends ends) {
      const auto [own, far] = ends;
      ends_[stub] = static_cast<Stored>(own);
      if (shape_.has_other_pools()) ends_[shape_.stubs + stub] = static_cast<Stored>(far);
      // Each diagonal edge also gets its mirror image, which a matrix never reads but a hash set would keep.
      if (kForm != PoolForm::kHashSet || name_of(own) < far) insert<typename Team::Access>(cell<false>(own, far));
    });
    if (shape_.first_loop_name == 0) return;
    share_out(team, 0, shape_.size, [&](u32 member) {
      insert<typename Team::Access>(cell<false>(Member{member}, Name{shape_.first_loop_name + member}));
    });
  }

  [[nodiscard]] JDMIX_HD Member owner_of(Offset stub) const { return Member{ends_[stub]}; }
  [[nodiscard]] JDMIX_HD const Stored* stub_address(Offset stub) const { return ends_ + stub; }
  [[nodiscard]] JDMIX_HD const u32* edge_address(Member own, Name far) const
    requires(kForm == PoolForm::kHashSet)
  {
    return words_ + set().first_word(cell<true>(own, far));
  }

  [[nodiscard]] JDMIX_HD OpenSwap propose(StubPair stubs, StubPair far_ends) const {
    return {{stubs, Member{end(stubs.first)}, Member{end(stubs.second)}, Name{end(far_ends.first)},
             Name{end(far_ends.second)}},
            far_ends,
            {}};
  }

  template <bool kMayBeDiagonal>
  [[nodiscard]] JDMIX_HD u32 repeats_an_edge(const OpenSwap& move) const {
    return holds(cell<kMayBeDiagonal>(move.b, move.w)) | holds(cell<kMayBeDiagonal>(move.a, move.r));
  }

  template <class Access, bool kMayBeDiagonal>
  JDMIX_HD void write(const OpenSwap& move, u32 accepted, u32 exchanges_owners) const {
    replace_if<Access>(accepted, cell<kMayBeDiagonal>(move.a, move.w), cell<kMayBeDiagonal>(move.b, move.w));
    replace_if<Access>(accepted, cell<kMayBeDiagonal>(move.b, move.r), cell<kMayBeDiagonal>(move.a, move.r));
    const u32 exchange = (move.a ^ move.b) & (0 - exchanges_owners);
    ends_[move.stubs.first] = static_cast<Stored>(move.a ^ exchange);
    ends_[move.stubs.second] = static_cast<Stored>(move.b ^ exchange);
  }

 private:
  using Cell = std::conditional_t<kForm == PoolForm::kByteMatrix, usize, CellOf<Stored>>;
  /// Not a u8, which the compiler must assume to alias everything.
  enum class Byte : u8 {};

  [[nodiscard]] JDMIX_HD u32 end(Offset index) const { return widened(ends_[index]); }
  [[nodiscard]] JDMIX_HD Byte* bytes() const { return reinterpret_cast<Byte*>(words_); }
  [[nodiscard]] JDMIX_HD PairSet set() const {
    return {0, kForm == PoolForm::kHashSet ? shape_.buckets : PairSet::kBitset};
  }

  template <bool kMayBeDiagonal>
  [[nodiscard]] JDMIX_HD Cell cell(Member own, Name far) const {
    return kMayBeDiagonal ? Cell{larger(name_of(own), far)} * shape_.size + smaller(name_of(own), far)
                          : Cell{far} * shape_.size + own;
  }

  [[nodiscard]] JDMIX_HD u32 holds(Cell at) const {
    if constexpr (kForm == PoolForm::kByteMatrix) {
      return static_cast<u32>(bytes()[at]);
    } else {
      return bit(set().contains(words_, at));
    }
  }

  template <class Access>
  JDMIX_HD void insert(Cell at) const {
    if constexpr (kForm == PoolForm::kByteMatrix) {
      bytes()[at] = Byte{1};
    } else {
      set().template insert<Access>(words_, at);
    }
  }

  template <class Access>
  JDMIX_HD void replace_if(u32 flag, Cell old_cell, Cell new_cell) const {
    if constexpr (kForm == PoolForm::kByteMatrix) {
      bytes()[new_cell] = static_cast<Byte>(holds(new_cell) | flag);
      bytes()[old_cell] = static_cast<Byte>(1 ^ flag);
    } else if constexpr (kForm == PoolForm::kBitMatrix) {
      set().template flip<Access>(words_, old_cell, flag);
      set().template flip<Access>(words_, new_cell, flag);
    } else if (flag != 0) {
      set().template replace<Access>(words_, old_cell, new_cell);
    }
  }

  PoolShape shape_;
  u32* words_;
  Stored* ends_;  ///< The owner of each stub, and then its far end, unless that is another stub of the pool.
};

/// Each member has a list of its neighbours. A stub knows its place in its owner's list, so only the look-up
/// searches, and for a low degree that is one comparison of vectors.
template <class Stored>
class PoolAsLists {
 public:
  using Move = OpenSwap;
  static constexpr bool kHoldsEveryEdge = true;
  static constexpr bool kSkipsRefusals = true;

  JDMIX_HD PoolAsLists(const PoolShape& shape, u32* scratch)
      : shape_(shape),
        lists_(reinterpret_cast<Stored*>(scratch)),
        places_(reinterpret_cast<Stored*>(scratch + shape.edge_words)) {}

  /// A list fills from its end. Until its first entry is written, that entry counts how many places are taken.
  template <class Team, class Index>
  JDMIX_HD void open(const Team& team, const PoolTables& tables, const Index* owner) const {
    const u32 last = ceil_div(shape_.stubs, shape_.size) - 1;
    share_out(team, 0, shape_.size << shape_.list_shift, [&](Offset place) { lists_[place] = kNobody; });
    const auto own = [&](Offset stub) { return u32{owner[shape_.first_stub + stub]}; };
    const auto far = [&](Offset stub) {
      return static_cast<Stored>(tables.far_name(owner, shape_.first_stub + stub));
    };
    const auto find_place = [&](Offset stub, u32 member) {
      const u32 list = member << shape_.list_shift;
      return places_[stub] =
                 static_cast<Stored>(list + last - (kNobody - Team::Access::count_down(lists_ + list)));
    };
    if constexpr (std::is_same_v<Team, SoloTeam>) {
      share_out(team, 0, shape_.stubs, [&](Offset stub) { lists_[find_place(stub, own(stub))] = far(stub); });
    } else {
      share_out_loads(team, shape_.stubs, own, find_place);
      share_out_loads(team, shape_.stubs, far, [&](Offset stub, Stored name) { lists_[places_[stub]] = name; });
    }
  }

  [[nodiscard]] JDMIX_HD Member owner_of(Offset stub) const {
    return Member{u32{places_[stub]} >> shape_.list_shift};
  }
  [[nodiscard]] JDMIX_HD const Stored* stub_address(Offset stub) const {
    return places_ + smaller<Offset>(stub, shape_.stubs);
  }
  [[nodiscard]] JDMIX_HD const Stored* list_address(Offset stub) const { return lists_ + places_[stub]; }

  [[nodiscard]] JDMIX_HD OpenSwap propose(StubPair stubs, StubPair far_ends) const {
    const u32 first = places_[stubs.first];
    const u32 second = places_[stubs.second];
    return {{stubs, Member{first >> shape_.list_shift}, Member{second >> shape_.list_shift},
             Name{widened(lists_[first])}, Name{widened(lists_[second])}},
            far_ends,
            {first, second}};
  }

  template <bool kMayBeDiagonal>
  [[nodiscard]] JDMIX_HD u32 repeats_an_edge(const OpenSwap& move) const {
    const u32 length = u32{1} << shape_.list_shift;
    return bit(either_list_holds(lists_ + (move.places[1] & (0 - length)), static_cast<Stored>(move.w),
                                 lists_ + (move.places[0] & (0 - length)), static_cast<Stored>(move.r), length));
  }

  template <class Access, bool kMayBeDiagonal>
  JDMIX_HD void write(const OpenSwap& move, u32 /*accepted*/, u32 /*exchanges_owners*/) const {
    places_[move.stubs.first] = static_cast<Stored>(move.places[1]);
    places_[move.stubs.second] = static_cast<Stored>(move.places[0]);
    lists_[move.places[1]] = static_cast<Stored>(move.w);
    lists_[move.places[0]] = static_cast<Stored>(move.r);
    if constexpr (kMayBeDiagonal) {
      tell_far_end(move.stubs.first, move.far_ends.first, move.w, move.b);
      tell_far_end(move.stubs.second, move.far_ends.second, move.r, move.a);
    }
  }

 private:
  static constexpr Stored kNobody = static_cast<Stored>(~u32{0});

  /// The far end of a diagonal edge has a list too. For any other edge this repeats a store, to spare a branch.
  JDMIX_HD void tell_far_end(u32 stub, u32 far_end, Name far, Member new_owner) const {
    const u32 is_diagonal = bit(far_end < shape_.stubs);
    lists_[places_[choose(is_diagonal, far_end, stub)]] = static_cast<Stored>(choose(is_diagonal, new_owner, far));
  }

  PoolShape shape_;
  Stored* lists_;
  Stored* places_;
};

/// Calls `action` with the pool in the form that its shape asks for, not yet opened. The shape must not ask for a
/// byte matrix, which only the CPU uses.
template <class Action>
JDMIX_HD void with_compact_form(const PoolShape& shape, u32* scratch, const Action& action) {
  const auto with_names = [&]<class Stored>(Stored) {
    if (shape.form == PoolForm::kLists) return action(PoolAsLists<Stored>(shape, scratch));
    if (shape.form == PoolForm::kHashSet) return action(PoolAsCells<Stored, PoolForm::kHashSet>(shape, scratch));
    action(PoolAsCells<Stored, PoolForm::kBitMatrix>(shape, scratch));
  };
  shape.wide ? with_names(u32{}) : with_names(u16{});
}

/// The same for any form.
template <class Action>
JDMIX_HD void with_pool_form(const PoolShape& shape, u32* scratch, const Action& action) {
  if (shape.form != PoolForm::kByteMatrix) return with_compact_form(shape, scratch, action);
  action(PoolAsCells<u16, PoolForm::kByteMatrix>(shape, scratch));
}

}  // namespace jdmix
