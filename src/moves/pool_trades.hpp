// Curveball trades between the members of one pool, for a chain without a constraint.
//
// Two members keep their common neighbours and deal the others anew, so a trade is a run of restricted swaps that
// wastes none on a common neighbour. For a visit the pool's dense blocks are opened as bit rows, one for each
// member. Its other stubs stay where they are, and are chained by their owner.
#pragma once

#include "moves/stores/open_pool.hpp"
#include "moves/trade.hpp"

namespace jdmix {

/// A dense block, as one of its pools sees it.
struct TradedBlock {
  u32 own_stubs;  ///< The first stub of each side.
  u32 far_stubs;
  u32 edges;
  u32 first_column;  ///< A block whose far ends are the members themselves comes first.
  u32 columns;
  bool diagonal;
  /// A sweep is unbiased only if the order of the edges is uniform too, and the direction of diagonal ones.
  bool is_swept;
};

struct TradeTables {
  const TradedBlock* blocks;
  const Member* by_degree;  ///< The members that have stubs, for each pool that lists its degrees.
};

struct TradedPool {
  static constexpr u32 kScaleShift = 2;

  u32 size;
  u32 traders;
  /// 0 if all members are alike. Else members gain most from partners of about their own degree. So a round cuts
  /// `by_degree` into windows of 2, 8, 32, ... members, on one of so many scales, and pairs them off within each.
  u32 scales;
  u32 first_by_degree;
  u32 width;  ///< Words in a row.
  u32 first_block;
  u32 end_block;
  u32 first_sparse_stub;
  u32 sparse_stubs;
  u32 most_in_trade;   ///< The sparse stubs that two members can have.
  u32 names;           ///< Of the members and of the sparse stubs' far ends, as in an open pool.
  u32 first_own_name;  ///< The name of member 0 as a far end.
  bool has_dense_diagonal;
  bool has_own_columns;  ///< The first columns are the members themselves.

  /// The steps that a round counts as.
  [[nodiscard]] JDMIX_HD u32 pairs() const { return traders / 2; }
  /// The words in which two rows differ, and then a bit for each sparse stub.
  [[nodiscard]] JDMIX_HD u32 trade_width() const { return width + ceil_div(most_in_trade, 32U); }
  [[nodiscard]] JDMIX_HD u64 words_to_clear() const { return u64{size} * (width + 1) + ceil_div(names, 32U); }
  [[nodiscard]] JDMIX_HD u64 scratch_words() const {
    return words_to_clear() + sparse_stubs + most_in_trade + width + u64{4} * trade_width();
  }
};

/// Consecutive rounds of one pool.
struct TradeRounds {
  TradedPool shape;
  u64 first_step;  ///< On the chain's clock, where each trade is a step.
  u32 count;

  [[nodiscard]] JDMIX_HD u64 step_of(u32 round) const { return first_step + u64{round} * shape.pairs(); }
};

/// Serves one replica. A team opens and closes the pool, and one thread makes the trades, since a trade of inner
/// edges changes the rows of other members.
template <class Index>
class PoolTrader {
 public:
  JDMIX_HD PoolTrader(const TradedPool& shape, const TradeTables& trades, const PoolTables& tables, Index* owner,
                      u32* scratch)
      : shape_(shape),
        blocks_(trades.blocks),
        by_degree_(trades.by_degree + shape.first_by_degree),
        tables_(tables),
        owner_(owner),
        rows_(scratch),
        first_link_(rows_ + u64{shape.size} * shape.width),
        marked_(first_link_ + shape.size),
        next_link_(scratch + shape.words_to_clear()),
        links_in_trade_(next_link_ + shape.sparse_stubs),
        words_in_trade_(links_in_trade_ + shape.most_in_trade),
        hand_a_(words_in_trade_ + shape.width),
        hand_b_(hand_a_ + shape.trade_width()) {}

  template <class Team>
  JDMIX_HD void open(const Team& team) const {
    share_out(team, 0, static_cast<u32>(shape_.words_to_clear()), [&](Offset word) { rows_[word] = 0; });
    for (u32 index = shape_.first_block; index < shape_.end_block; ++index) {
      const TradedBlock block = blocks_[index];
      const auto insert = [&](u32 member, u32 column) {
        Team::Access::set(row(member) + column / 32, u32{1} << column % 32);
      };
      share_out(team, 0, block.edges, [&](Offset edge) {
        const u32 own = owner_[block.own_stubs + edge];
        const u32 far = owner_[block.far_stubs + edge];
        insert(own, block.first_column + far);
        if (block.diagonal) insert(far, own);
      });
    }
    share_out(team, 0, 1, [&](Offset) {
      for (u32 link = 1; link <= shape_.sparse_stubs; ++link) hand_to(Member{owner_[stub_of(link)]}, link);
    });
  }

  /// Pairs the members off. A coin decides the order of the pairs, which makes a round its own time reversal.
  JDMIX_HD void trade_round(const RandomStream& stream, u64 step) const {
    Generator generator(stream.block(2 * step));
    if (shape_.scales == 0) {
      const u32 centre = generator.below(Pairing::circle(shape_.size));
      return trade_within(0, shape_.size, centre, generator.below(2) == 1, generator);
    }
    const u32 window = smaller(u32{2} << TradedPool::kScaleShift * generator.below(shape_.scales), shape_.traders);
    const u32 overhang = window < shape_.traders ? generator.below(window) : 0;
    const u32 windows = ceil_div(shape_.traders + overhang, window);
    const bool is_backward = generator.below(2) == 1;
    for (u32 turn = 0; turn < windows; ++turn) {
      const u32 index = is_backward ? windows - 1 - turn : turn;
      const u32 first = larger(index * window, overhang) - overhang;
      const u32 count = smaller((index + 1) * window - overhang, shape_.traders) - first;
      trade_within(first, count, generator.below(Pairing::circle(count)), is_backward, generator);
    }
  }

  /// `step` is that of the last round.
  template <class Team>
  JDMIX_HD void close(const Team& team, const RandomStream& stream, u64 step) const {
    share_out(team, shape_.first_block, shape_.end_block, [&](Offset index) {
      const TradedBlock block = blocks_[index];
      list_edges(block);
      if (!block.is_swept) return;
      // The visit has one Philox block, which each of its blocks hashes into a seed of its own.
      Generator generator(philox(stream.block(2 * step + 1), static_cast<u32>(index), 0));
      shuffle_edges(block, generator);
    });
  }

 private:
  [[nodiscard]] JDMIX_HD u32* row(u32 member) const { return rows_ + Offset{member} * shape_.width; }
  static JDMIX_HD u32 bit_at(const u32* words, u32 place) { return words[place / 32] >> place % 32 & 1; }
  static JDMIX_HD void flip(u32* words, u32 place, u32 flag = 1) { words[place / 32] ^= flag << place % 32; }

  /// A link is a sparse stub, counted from 1, so that 0 can end a chain.
  [[nodiscard]] JDMIX_HD u32 stub_of(u32 link) const { return shape_.first_sparse_stub + link - 1; }
  [[nodiscard]] JDMIX_HD Name far_end_of(u32 link) const { return tables_.far_name(owner_, stub_of(link)); }

  JDMIX_HD void hand_to(Member member, u32 link) const {
    owner_[stub_of(link)] = static_cast<Index>(member);
    next_link_[link - 1] = first_link_[member];
    first_link_[member] = link;
  }

  JDMIX_HD void trade_within(u32 first, u32 count, u32 centre, bool is_backward, Generator& generator) const {
    const auto member_at = [&](u32 place) {
      return shape_.scales == 0 ? Member{place} : by_degree_[first + place];
    };
    for (u32 turn = 0, pairs = count / 2; turn < pairs; ++turn) {
      const auto [a, b] = Pairing::rows_at(count, centre, (is_backward ? pairs - 1 - turn : turn) + (count & 1));
      trade(member_at(a), member_at(b), generator);
    }
  }

  JDMIX_HD void trade(Member a, Member b, Generator& generator) const {
    // An edge from one to the other stays. A loop at its far end makes that look like a common neighbour.
    const u32 a_has_b = shape_.has_own_columns ? bit_at(row(a), b) : 0;
    const u32 b_has_a = shape_.has_own_columns ? bit_at(row(b), a) : 0;
    const auto flip_loops = [&] {
      if (b_has_a != 0) flip(row(a), a);
      if (a_has_b != 0) flip(row(b), b);
    };
    flip_loops();
    const u32 words = take_dense_differences(a, b);
    flip_loops();

    u32 links_of_a = 0;
    const u32 links = take_sparse_differences(a, b, links_of_a);
    const u32 width = words + ceil_div(links, 32U);
    if (width == 0) return;
    for (u32 word = words; word < width; ++word) hand_a_[word] = hand_b_[word] = 0;
    for (u32 at = 0; at < links; ++at) flip((at < links_of_a ? hand_a_ : hand_b_) + words, at);

    u32* pool = hand_b_ + shape_.trade_width();
    trade_bits<OneLane>(hand_a_, hand_b_, width, pool, pool + shape_.trade_width(), generator);

    for (u32 at = 0; at < words; ++at)
      return_word(a, b, words_in_trade_[at], (hand_a_[at] | hand_b_[at]), hand_a_[at]);
    for (u32 at = 0; at < links; ++at) hand_to(bit_at(hand_a_ + words, at) != 0 ? a : b, links_in_trade_[at]);
  }

  /// Copies the words in which two rows differ to the hands, and returns their number.
  [[nodiscard]] JDMIX_HD u32 take_dense_differences(Member a, Member b) const {
    const u32* row_a = row(a);
    const u32* row_b = row(b);
    u32 words = 0;
    for (u32 word = 0; word < shape_.width; ++word) {
      const u32 differing = row_a[word] ^ row_b[word];
      if (differing == 0) continue;
      words_in_trade_[words] = word;
      hand_a_[words] = row_a[word] & differing;
      hand_b_[words++] = row_b[word] & differing;
    }
    return words;
  }

  /// Takes from each member the sparse stubs that the other could have, and returns their number.
  JDMIX_HD u32 take_sparse_differences(Member a, Member b, u32& links_of_a) const {
    // After both members have flipped their far ends and themselves, just the names that can move are marked.
    const auto flip_far_ends = [&](Member member) {
      flip(marked_, shape_.first_own_name + member);
      for (u32 link = first_link_[member]; link != 0; link = next_link_[link - 1]) flip(marked_, far_end_of(link));
    };
    if ((first_link_[a] | first_link_[b]) == 0) return 0;
    flip_far_ends(a);
    flip_far_ends(b);
    u32 links = 0;
    const auto take = [&](Member member) {
      for (u32* place = first_link_ + member; *place != 0;) {
        const u32 link = *place;
        const Name far_end = far_end_of(link);
        if (bit_at(marked_, far_end) == 0) {
          place = next_link_ + (link - 1);
          continue;
        }
        flip(marked_, far_end);
        links_in_trade_[links++] = link;
        *place = next_link_[link - 1];
      }
    };
    take(a);
    links_of_a = links;
    take(b);
    const auto unmark = [&](u32 name) { flip(marked_, name, bit_at(marked_, name)); };
    unmark(shape_.first_own_name + a);
    unmark(shape_.first_own_name + b);
    return links;
  }

  JDMIX_HD void return_word(Member a, Member b, u32 word, u32 differing, u32 dealt_to_a) const {
    u32 changed = (row(a)[word] & differing) ^ dealt_to_a;
    row(a)[word] ^= changed;
    row(b)[word] ^= changed;
    for (; shape_.has_dense_diagonal && changed != 0; changed &= changed - 1) {
      const u32 column = 32 * word + lowest_one(changed);
      if (column >= shape_.size) break;
      flip(row(column), a);
      flip(row(column), b);
    }
  }

  JDMIX_HD void list_edges(const TradedBlock& block) const {
    Index* own = owner_ + block.own_stubs;
    Index* far = owner_ + block.far_stubs;
    for (u32 member = 0, edge = 0; edge < block.edges; ++member) {
      const u32* words = row(member);
      for (u32 column = block.diagonal ? member + 1 : 0; column < block.columns && edge < block.edges; ++column) {
        own[edge] = static_cast<Index>(member);
        far[edge] = static_cast<Index>(column);
        edge += bit_at(words, block.first_column + column);
      }
    }
  }

  JDMIX_HD void shuffle_edges(const TradedBlock& block, Generator& generator) const {
    Index* own = owner_ + block.own_stubs;
    Index* far = owner_ + block.far_stubs;
    for (u32 edge = 0; block.diagonal && edge < block.edges; ++edge) {
      if (generator.below(2) == 1) interchange(own[edge], far[edge]);
    }
    for (u32 edge = 1; edge < block.edges; ++edge) {
      const u32 other = generator.below(edge + 1);
      interchange(own[edge], own[other]);
      interchange(far[edge], far[other]);
    }
  }

  TradedPool shape_;
  const TradedBlock* blocks_;
  const Member* by_degree_;
  PoolTables tables_;
  Index* owner_;
  u32* rows_;
  u32* first_link_;  ///< By member.
  u32* marked_;      ///< A bit for each name; all clear between trades.
  u32* next_link_;
  u32* links_in_trade_;
  u32* words_in_trade_;
  u32* hand_a_;  ///< What each of the two has and the other has not. Two more rows of scratch follow.
  u32* hand_b_;
};

}  // namespace jdmix
