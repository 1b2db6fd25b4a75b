#include "analysis/diagnose/climb.hpp"

#include <algorithm>
#include <numeric>

#include "moves/adjacency.hpp"
#include "moves/chain_kind.hpp"
#include "support/aligned_buffer.hpp"
#include "support/monitor.hpp"

namespace jdmix {
namespace {

/// The edges (a, w) and (b, r) would become (b, w) and (a, r).
struct Corners {
  Rank a, w, b, r;
};

/// Lists of neighbours, kept beside a replica to price its swaps in triangles.
class Neighborhoods {
 public:
  Neighborhoods(const StubLayout& stubs, std::span<const LocalEdge> edges)
      : first_neighbor_(stubs.system.vertex_count() + 1), sign_(stubs.system.vertex_count()) {
    const std::vector<Member> owners = stubs.owners_of(edges);
    const auto ends_of = [&, tables = stubs.tables(OnHost())](u32 stub) {
      return tables.place_at(stub).ranks_in(owners.data());
    };
    for (u32 stub = 0; stub < stubs.stub_count(); ++stub) ++first_neighbor_[ends_of(stub).u + 1];
    std::partial_sum(first_neighbor_.begin(), first_neighbor_.end(), first_neighbor_.begin());
    lists_ = empty_adjacency(first_neighbor_, memory_);
    for (const u32 stub : stubs.edge_stubs) lists_.add(ends_of(stub).u, ends_of(stub).v);
  }

  std::int64_t triangles_gained(Corners swap) {
    for (const u32 vertex : lists_.of(swap.a)) --sign_[vertex];
    for (const u32 vertex : lists_.of(swap.b)) ++sign_[vertex];
    for (const Rank vertex : {swap.a, swap.w, swap.b, swap.r}) sign_[vertex] = 0;
    std::int64_t gained = 0;
    for (const u32 vertex : lists_.of(swap.w)) gained += sign_[vertex];
    for (const u32 vertex : lists_.of(swap.r)) gained -= sign_[vertex];
    for (const Rank end : {swap.a, swap.b}) {
      for (const u32 vertex : lists_.of(end)) sign_[vertex] = 0;
    }
    work += 4 * lists_.of(swap.a).size() + lists_.of(swap.w).size() + lists_.of(swap.r).size();
    return gained;
  }

  void apply(Corners swap) const {
    *std::ranges::find(lists_.of(swap.a), swap.w) = swap.r;
    *std::ranges::find(lists_.of(swap.b), swap.r) = swap.w;
    *std::ranges::find(lists_.of(swap.w), swap.a) = swap.b;
    *std::ranges::find(lists_.of(swap.r), swap.b) = swap.a;
  }

  u64 work = 0;

 private:
  std::vector<u32> first_neighbor_;
  std::vector<u32> memory_;
  Adjacency lists_{};
  std::vector<int> sign_;
};

/// A constraint on top of that of the space.
template <class Store, class OfSpace>
struct Uphill : OfSpace {
  Store store;
  Neighborhoods* neighborhoods;
  int direction;

  [[nodiscard]] Corners corners_of(const Swap& swap) const {
    const auto [a, w] = store.tables.place_at(static_cast<u32>(swap.stubs.first)).ranks_in(store.owner);
    const auto [b, r] = store.tables.place_at(static_cast<u32>(swap.stubs.second)).ranks_in(store.owner);
    return {a, w, b, r};
  }

  [[nodiscard]] bool confirms(const Store::Move& move) const {
    return direction * neighborhoods->triangles_gained(corners_of(move)) >= 0 && OfSpace::confirms(move);
  }

  template <class Access>
  void record(const Store::Move& move) const {
    OfSpace::template record<Access>(move);
    if (move.template keeps_edges<true>() == 0) neighborhoods->apply(corners_of(move));
  }
};

}  // namespace

std::vector<LocalEdge> climb(const ChainLayout& layout, std::span<const LocalEdge> from, int direction, u64 seed,
                             const std::stop_token& stop) {
  const AlignedBuffer state(layout.state_of(from));
  const ChainTables tables = layout.tables(OnHost());
  const RandomStream stream{seed, direction > 0 ? 0U : 1U, Purpose::kGreedyStart};
  const u64 steps = 50 * from.size();
  const u64 most_work = 2000 * from.size() + 1'000'000;
  Neighborhoods neighborhoods(layout.stubs, from);
  with_chain_kind<SwapProposals>(tables, [&]<class Kind>(Kind) {
    const auto plain = Kind::rule_for(tables, state.data());
    using Store = decltype(plain.store);
    const SwapRule<Store, Uphill<Store, decltype(plain.constraint)>> rule{
        plain.store, {plain.constraint, plain.store, &neighborhoods, direction}};
    for (u64 step = 0; step < steps && neighborhoods.work < most_work; ++step) {
      if (step % 4096 == 0) throw_if_stopped(stop);
      step_in_place(rule, draw_alone(SwapProposals(), tables, stream, step));
    }
  });
  return layout.local_edges_in(state.data());
}

}  // namespace jdmix
