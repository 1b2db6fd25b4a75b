#include "analysis/exact/enumeration.hpp"

#include <algorithm>
#include <unordered_map>

#include "moves/chain_kind.hpp"
#include "nulls/joint_degrees.hpp"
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
    work_per_state_ += stubs_.stub_count();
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
  }

 private:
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
CompiledNull compile_within_limits(const Input& input, Space space, Method method, const Monitor& monitor) {
  const Jdm& jdm = input.jdm();
  u64 cells = 0;
  for (const Block& block : jdm.blocks()) cells += block.edges < jdm.pairs(block) ? jdm.pairs(block) : 0;
  if (cells > kMaxCells) refuse(kMaxCells, "pairs of vertices that may or may not be joined");
  return compile_jdm(input, space, method, monitor);
}

}  // namespace

ExactChain::Enumeration::Enumeration(const Input& given, Space space, Method method, Monitor& monitor)
    : Enumeration(given, compile_within_limits(given, space, method, monitor), method, monitor) {}

ExactChain::Enumeration::Enumeration(Input given, CompiledNull null, Method method, Monitor& monitor)
    : input(std::move(given)),
      layout(StubLayout(std::move(null.system), {}), {}, Stepping::kInPlace),
      start(std::move(null.start)) {
  const StubLayout& stubs = layout.stubs;
  u64 cells = 0;
  for (const PoolBlock& block : stubs.system.blocks)
    first_cell.add(stubs.system.is_complete(block)
                       ? kComplete
                       : std::exchange(cells, cells + stubs.system.edge_set(block).cells()));
  std::string state(ceil_div<u64>(cells, 8), '\0');
  for (usize edge = 0; edge < start.size(); ++edge) {
    const SideId side = stubs.side_of[stubs.edge_stubs[edge]];
    if (const u64 first = first_cell[block_of(side)]; first != kComplete)
      flip(state, first + stubs.sides[side].cell<u64>(start[edge].u, start[edge].v));
  }
  Search search(*this, method);
  search.index_of(state);
  with_chain_kind<void>(layout.tables(OnHost()), [&]<class Kind>(Kind) {
    for (u32 index = 0; index < states.size(); ++index) {
      search.expand<Kind>(index);
      monitor.report({"enumerating", index + 1, states.size()});
    }
  });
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
