#include "analysis/exact/enumeration.hpp"

#include <algorithm>
#include <unordered_map>

#include "moves/chain_kind.hpp"
#include "sampling/connected.hpp"
#include "support/aligned_buffer.hpp"
#include "support/fail.hpp"

namespace jdmix {
namespace {

using Enumeration = ExactChain::Enumeration;

constexpr u64 kMaxCells = 8192;
constexpr u64 kMaxTransitions = 60'000'000;
constexpr double kMaxProposals = 4e9;

[[noreturn]] void refuse(u64 limit, std::string_view what) {
  fail("this case is too large for an exact analysis: it is past the limit of {} {}", limit, what);
}

void flip(std::string& state, u64 bit) { state[bit / 8] = static_cast<char>(state[bit / 8] ^ 1 << bit % 8); }

class Search {
 public:
  Search(Enumeration& space, Method method) : space_(space), stubs_(space.layout.stubs), method_(method) {
    for (const PoolId pool : stubs_.system.pools.ids()) {
      if (stubs_.can_move(pool)) work_per_state_ += 0.5 * stubs_.pool_stubs(pool) * stubs_.pool_stubs(pool);
    }
    const u64 exchanges = stubs_.system.needs_relabelling ? stubs_.system.vertex_count() : 0;
    work_per_state_ += static_cast<double>(stubs_.stub_count() * (1 + exchanges));
  }

  u32 index_of(const std::string& state) {
    if (const auto known = indices_.find(state); known != indices_.end()) return known->second;
    const auto index = static_cast<u32>(space_.states.size());
    if (index == kMaxExactStates) refuse(kMaxExactStates, "realizations");
    if (index > 0 && index * work_per_state_ > kMaxProposals)
      refuse(static_cast<u64>(kMaxProposals), "swaps to try");
    indices_.emplace(space_.states.emplace_back(state), index);
    return index;
  }

  /// Adds the state's row to the matrix.
  template <class Kind>
  void expand(u32 index) {
    const AlignedBuffer words(space_.layout.state_of(space_.local_edges(index)));
    const ChainTables tables = space_.layout.tables(OnHost());
    const auto rule = Kind::rule_for(tables, words.data());
    row_.clear();
    for (const PoolId pool : stubs_.system.pools.ids()) {
      if (!stubs_.can_move(pool)) continue;
      const double probability = pair_probability(pool);
      for (u32 first = stubs_.pool_begin[pool]; first < stubs_.pool_end[pool]; ++first) {
        for (u32 second = first + 1; second < stubs_.pool_end[pool]; ++second) {
          const auto move = rule.store.propose({first, second});
          if (rule.judge(move).accepted == 0) continue;
          neighbor_ = space_.states[index];
          for (u32 k = 0; k < 2; ++k) {
            flip(neighbor_, space_.first_cell[block_of(move.side[k])] + move.old_edge[k]);
            flip(neighbor_, space_.first_cell[block_of(move.side[k])] + move.new_edge[k]);
          }
          row_.push_back({index_of(neighbor_), probability, move.between_blocks()});
        }
      }
    }
    store_row();
    if (stubs_.system.needs_relabelling) exchange_alike_members(index);
  }

 private:
  /// Exchanges of neighbours in a run give all its permutations.
  void exchange_alike_members(u32 index) {
    const SwapSystem& system = stubs_.system;
    const std::vector<Member> owners = stubs_.owners_of(space_.local_edges(index));
    const auto exchange = [&](GroupId group, u32 member) {
      std::vector<Member> renamed = owners;
      for (u32 stub = 0; stub < renamed.size(); ++stub) {
        if (system.pools[stubs_.pool_of(stubs_.side_of[stub])].group == group && renamed[stub] - member < 2)
          renamed[stub] = Member{2 * member + 1 - renamed[stub]};
      }
      index_of(space_.bits_of(stubs_.local_edges_of(renamed)));
    };
    for (const GroupId group : system.groups.ids()) {
      for (u32 first = 0; const u32 size : system.groups[group].alike_runs()) {
        for (u32 member = first; member + 1 < first + size; ++member) exchange(group, member);
        first += size;
      }
    }
  }

  /// That a step proposes two given stubs of a pool, in either order.
  [[nodiscard]] double pair_probability(PoolId pool) const {
    return 2 / (method_ == Method::kPaper ? static_cast<double>(PaperClock::outcomes(stubs_.system.vertex_count()))
                                          : 1.0 * stubs_.stub_count() * stubs_.pool_stubs(pool));
  }

  /// A swap within a block can be made from either end of its edges, so it appears twice.
  void store_row() {
    SymmetricChain& chain = space_.chain;
    std::ranges::sort(row_, {}, &ExactChain::Transition::to);
    for (usize at = 0; at < row_.size(); ++at) {
      if (at > 0 && row_[at].to == row_[at - 1].to) {
        chain.probabilities.back() += row_[at].probability;
      } else {
        chain.add(row_[at].to, row_[at].probability);
        space_.between_blocks.push_back(row_[at].between_blocks);
      }
    }
    chain.end_row();
    if (chain.targets.size() > kMaxTransitions) refuse(kMaxTransitions, "transitions");
  }

  Enumeration& space_;
  const StubLayout& stubs_;
  Method method_;
  double work_per_state_ = 0;
  std::unordered_map<std::string_view, u32> indices_;
  std::vector<ExactChain::Transition> row_;
  std::string neighbor_;
};

/// Checked before anything of the size of the graph is built.
std::unique_ptr<NullModel> null_within_limits(const Input& input, const Options& options) {
  auto null = null_model_of(input, options.space, options.model);
  const Jdm& jdm = input.jdm();
  u64 cells = 0;
  for (const Block& block : jdm.blocks()) cells += block.edges < jdm.pairs(block) ? jdm.pairs(block) : 0;
  if (options.model == Model::kDegrees)
    cells = jdm.vertex_count() * jdm.vertex_count() / (jdm.is_directed() ? 1 : 2);
  if (cells > kMaxCells) refuse(kMaxCells, "pairs of vertices that may or may not be joined");
  if (options.connected) require_connectable(input);
  return null;
}

bool reaches_every_state(const SymmetricChain& chain) {
  std::vector<u32> above(chain.size());
  u32 parts = chain.size();
  for (u32 state = 0; state < chain.size(); ++state) {
    for (int entry = chain.row_begin[state]; entry < chain.row_begin[state + 1]; ++entry)
      parts -= UnionFind{above.data()}.join(state, static_cast<u32>(chain.targets[entry]));
  }
  return parts == 1;
}

}  // namespace

ExactChain::Enumeration::Enumeration(Input given, const Options& options, Monitor& monitor)
    : input(std::move(given)),
      null(null_within_limits(input, options)),
      start(null->compile(Method::kSwap, monitor).start),
      layout(StubLayout(null->system(), {}), {}, Stepping::kInPlace) {
  const StubLayout& stubs = layout.stubs;
  u64 cells = 0;
  for (const PoolBlock& block : stubs.system.blocks)
    first_cell.add(stubs.system.is_complete(block)
                       ? kComplete
                       : std::exchange(cells, cells + stubs.system.edge_set(block).cells()));
  first_cell.add(cells);
  Search search(*this, options.method.value_or(Method::kSwap));
  search.index_of(bits_of(start));
  with_chain_kind<void>(layout.tables(OnHost()), [&]<class Kind>(Kind) {
    for (u32 index = 0; index < states.size(); ++index) {
      search.expand<Kind>(index);
      monitor.report({"enumerating", index + 1, states.size()});
    }
  });
  if (options.connected) keep_connected_states();
  if (options.connected || stubs.system.needs_relabelling) is_irreducible = reaches_every_state(chain);
}

/// A swap to another state is then refused.
void ExactChain::Enumeration::keep_connected_states() {
  constexpr u32 kDropped = ~u32{0};
  std::vector<u32> new_index(states.size(), kDropped);
  std::deque<std::string> kept;
  for (u32 state = 0; state < states.size(); ++state) {
    if (count_components(input.vertex_count(), null->global_edges(local_edges(state))) > 1) continue;
    new_index[state] = static_cast<u32>(kept.size());
    kept.push_back(states[state]);
  }
  if (kept.empty()) fail("no connected graph has this JDM");
  const SymmetricChain whole = std::exchange(chain, {});
  const std::vector<bool> whole_between_blocks = std::exchange(between_blocks, {});
  for (u32 state = 0; state < states.size(); ++state) {
    if (new_index[state] == kDropped) continue;
    for (int entry = whole.row_begin[state]; entry < whole.row_begin[state + 1]; ++entry) {
      if (new_index[whole.targets[entry]] == kDropped) continue;
      chain.add(new_index[whole.targets[entry]], whole.probabilities[entry]);
      between_blocks.push_back(whole_between_blocks[entry]);
    }
    chain.end_row();
  }
  states = std::move(kept);
}

std::string ExactChain::Enumeration::bits_of(std::span<const LocalEdge> edges) const {
  const StubLayout& stubs = layout.stubs;
  std::string bits(ceil_div<u64>(first_cell.back(), 8), '\0');
  for (usize edge = 0; edge < edges.size(); ++edge) {
    const SideId side = stubs.side_of[stubs.edge_stubs[edge]];
    if (const u64 first = first_cell[block_of(side)]; first != kComplete)
      flip(bits, first + stubs.sides[side].cell<u64>(edges[edge].u, edges[edge].v));
  }
  return bits;
}

std::vector<LocalEdge> ExactChain::Enumeration::local_edges(u32 state) const {
  const SwapSystem& system = layout.stubs.system;
  const std::string& bits = states.at(state);
  std::vector<LocalEdge> edges = start;
  for (usize next = 0; const BlockId id : system.blocks.ids()) {
    const PoolBlock& block = system.blocks[id];
    const u32 columns = system.size_of(block.b);
    for (u32 cell = 0, found = 0; first_cell[id] != kComplete && found < block.edges; ++cell) {
      const u64 bit = first_cell[id] + cell;
      if ((bits[bit / 8] >> bit % 8 & 1) != 0)
        edges[next + found++] = {Member{cell / columns}, Member{cell % columns}};
    }
    next += block.edges;
  }
  return edges;
}

}  // namespace jdmix
