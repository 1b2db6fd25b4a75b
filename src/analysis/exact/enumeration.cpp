#include "analysis/exact/enumeration.hpp"

#include <algorithm>
#include <unordered_map>

#include "sampling/planning.hpp"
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
    for (u32 group = 0; group < stubs_.classes.size(); ++group) {
      vertices_ += stubs_.classes[group].size;
      if (space.layout.can_move(group))
        work_per_state_ += 0.5 * stubs_.class_stubs(group) * stubs_.class_stubs(group);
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
    const AlignedBuffer words(space_.layout.state_of(stubs_.owners_of(space_.local_edges(index))));
    const ChainTables tables = space_.layout.tables(OnHost());
    const typename Kind::State replica(tables.stubs, words.data(), tables.set_words);
    row_.clear();
    for (u32 group = 0; group < stubs_.classes.size(); ++group) {
      if (!space_.layout.can_move(group)) continue;
      const double probability = pair_probability(group);
      for (u32 first = stubs_.class_begin[group]; first < stubs_.class_begin[group + 1]; ++first) {
        for (u32 second = first + 1; second < stubs_.class_begin[group + 1]; ++second) {
          const auto move = replica.propose({first, second});
          if (!is_accepted(replica.judge(move))) continue;
          neighbor_ = space_.states[index];
          for (u32 k = 0; k < 2; ++k) {
            flip(neighbor_, space_.first_cell[move.side[k] / 2] + move.old_edge[k]);
            flip(neighbor_, space_.first_cell[move.side[k] / 2] + move.new_edge[k]);
          }
          row_.push_back({index_of(neighbor_), probability, move.between_blocks});
        }
      }
    }
    store_row();
  }

 private:
  /// That a step proposes two given stubs of a class, in either order.
  [[nodiscard]] double pair_probability(u32 group) const {
    return 2 / (method_ == Method::kPaper ? static_cast<double>(PaperClock::outcomes(vertices_))
                                          : 1.0 * stubs_.stub_count() * stubs_.class_stubs(group));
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
  u64 vertices_ = 0;
  double work_per_state_ = 0;
  std::unordered_map<std::string_view, u32> indices_;
  std::vector<ExactChain::Transition> row_;
  std::string neighbor_;
};

/// Checked before anything of the size of the graph is built.
Partition partition_within_limits(const Input& input) {
  const Jdm& jdm = input.jdm();
  u64 cells = 0;
  for (const Block& block : jdm.blocks()) cells += block.edges < jdm.pairs(block) ? jdm.pairs(block) : 0;
  if (cells > kMaxCells) refuse(kMaxCells, "pairs of vertices that may or may not be joined");
  return Partition::of(input);
}

}  // namespace

ExactChain::Enumeration::Enumeration(const Input& input, Space space, Method method, Monitor& monitor)
    : partition(partition_within_limits(input)),
      layout(input.jdm(), space, {}),
      start(chain_start(input, partition, space, monitor)) {
  const Jdm& jdm = input.jdm();
  u64 cells = 0;
  for (const Block& block : jdm.blocks()) {
    const u64 own = u64{jdm.classes()[block.a].size} * jdm.classes()[block.b].size;
    first_cell.push_back(block.edges == jdm.pairs(block) ? kComplete : std::exchange(cells, cells + own));
  }
  std::string state(ceil_div<u64>(cells, 8), '\0');
  for (usize edge = 0; edge < start.size(); ++edge) {
    const Side& side = layout.stubs.sides[layout.stubs.side_of[layout.stubs.edge_stubs[edge]]];
    if (first_cell[side.block] != kComplete)
      flip(state, first_cell[side.block] + side.cell<u64>(start[edge].u, start[edge].v));
  }
  Search search(*this, method);
  search.index_of(state);
  with_chain_kind(layout.tables(OnHost()), [&]<class Kind>(Kind) {
    for (u32 index = 0; index < states.size(); ++index) {
      if constexpr (std::is_same_v<typename Kind::Proposals, SweepProposals>) search.expand<Kind>(index);
      monitor.report({"enumerating", index + 1, states.size()});
    }
  });
}

std::vector<Edge> ExactChain::Enumeration::local_edges(u32 state) const {
  const StubLayout& stubs = layout.stubs;
  const std::string& bits = states.at(state);
  std::vector<Edge> edges = start;
  for (usize index = 0, next = 0; index < stubs.blocks.size(); next += stubs.blocks[index++].edges) {
    if (first_cell[index] == kComplete) continue;
    const u32 columns = stubs.classes[stubs.blocks[index].b].size;
    for (u32 cell = 0, found = 0; found < stubs.blocks[index].edges; ++cell) {
      const u64 bit = first_cell[index] + cell;
      if ((bits[bit / 8] >> bit % 8 & 1) != 0) edges[next + found++] = {cell / columns, cell % columns};
    }
  }
  return edges;
}

}  // namespace jdmix
