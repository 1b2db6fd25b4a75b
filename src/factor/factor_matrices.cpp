// The auxiliary matrices of a FactorLayout: the form of their rows, their rounds and their start.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "factor/factor_layout.hpp"
#include "mixing/factor_rates.hpp"
#include "mixing/tolerance.hpp"
#include "support/fail.hpp"
#include "support/machine.hpp"

namespace jdmix {
namespace {

/// A way to sample a matrix, and about how many instructions it takes.
struct Form {
  AuxiliaryMatrix matrix;
  double rounds = 0;
  double cost = 0;
};

double cost_of_bit_trade(u32 width, double difference) {
  return (std::log2(difference + 1) + 5) * (16.0 * width + 12);
}

/// The choice shapes the samples, so it must not depend on the device.
Form choose_form(u32 size, u32 stubs, std::span<const u32> column_sums, double relaxations, const Tuning& tuning) {
  const auto columns = static_cast<u32>(column_sums.size());
  const auto ones = static_cast<u32>(std::accumulate(column_sums.begin(), column_sums.end(), u64{0}) / size);
  Form bits{};
  bits.matrix.rows = size;
  bits.matrix.columns = columns * tuning.column_spacing;
  bits.matrix.width = ceil_div(bits.matrix.columns, 32U);
  bits.matrix.is_shuffled = ones == 1 || ones + 1 == columns;
  Form lists = bits;
  lists.matrix.is_list = true;
  lists.matrix.width = ones;
  if (bits.matrix.is_shuffled) return ones == 1 ? lists : bits;

  const double difference = mean_difference(size, column_sums);
  bits.rounds = bit_trade_rounds(difference, relaxations);
  bits.cost = bits.rounds * size * cost_of_bit_trade(bits.matrix.width, difference);
  lists.rounds = list_trade_rounds(difference, ones, relaxations);
  lists.cost = lists.rounds * size * (2.5 * ones * ones + 8.0 * ones + 16);
  Form transposed{};
  transposed.matrix.is_transposed = true;
  transposed.matrix.rows = transposed.matrix.columns = columns;
  transposed.matrix.width = ceil_div(size, 32U);
  transposed.rounds = column_trade_rounds(columns, relaxations);
  transposed.cost = transposed.rounds * columns * cost_of_bit_trade(transposed.matrix.width, size);

  const bool may_list = ones <= kMaxListLength;
  if (tuning.rows == Tuning::Rows::kTransposed) return transposed;
  if (tuning.rows != Tuning::Rows::kCheapest)
    return tuning.rows == Tuning::Rows::kLists && may_list ? lists : bits;
  const bool is_too_sparse = bits.matrix.columns > u64{tuning.heavy_cells_per_stub} * (stubs / size);
  const Form& by_rows = may_list && (is_too_sparse || lists.cost < bits.cost) ? lists : bits;
  // A few long trades keep a few threads of a GPU busy, where many short ones would fill a block.
  constexpr double kLeastGain = 4;
  return !is_too_sparse && kLeastGain * transposed.cost < by_rows.cost ? transposed : by_rows;
}

u32 strands_for(const AuxiliaryMatrix& matrix, const Tuning& tuning) {
  const u32 pairs_each = std::max(tuning.words_per_strand / std::max(matrix.width, 2U), 1U);
  return std::clamp(ceil_div(matrix.rows / 2, pairs_each), 1U, kMaxStrands);
}

}  // namespace

u64 FactorLayout::matrix_words() const {
  return matrices_.empty() ? 0 : matrices_.back().first_word + matrices_.back().row_words();
}

void FactorLayout::plan_matrices(std::span<const Member> owners, const Targets& targets, Effort effort,
                                 const Tuning& tuning) {
  const SwapSystem& system = stubs.system;
  IdVector<PoolId, std::vector<SideId>> column_sides(system.pools.size());
  for (const SideId side : system.sides()) {
    auto& known = column_sides[stubs.pool_of(side)];
    if (stubs.side_pools[side].column == known.size()) known.push_back(side);
  }
  HeavyFinder find_heavy(stubs, owners);
  for (const PoolId pool : system.pools.ids()) {
    if (column_sides[pool].empty() || stubs.has_one_stub_each(pool)) continue;
    const u32 size = system.size_of(pool);
    std::vector<u32> column_sums;
    for (const SideId side : column_sides[pool]) column_sums.push_back(system.block_at(side).stubs() % size);

    auto [matrix, rounds, cost] =
        choose_form(size, stubs.pool_stubs(pool), column_sums, effort.relaxations, tuning);
    matrix.strands = strands_for(matrix, tuning);
    if (rounds * static_cast<double>(matrix.row_words()) > 16 * affordable_work(stubs.edge_count())) {
      fail("the {} vertices of {} mix too slowly: each sample would need {:.3g} rounds of trades", size,
           system.pool_names[pool], rounds);
    }
    matrix.rounds = static_cast<u32>(effort.fraction * rounds);
    matrix.first_word = matrix_words();
    matrix.first_column = column_count();
    matrices_.push_back(matrix);
    require_memory(sizeof(u32) * matrix.row_words(), "an auxiliary matrix");
    start_rows_.resize(matrix_words());
    column_targets_.resize(usize{matrix.first_column} + matrix.columns);

    std::vector<u8> listed(size);
    for (u32 column = 0; const SideId side : column_sides[pool]) {
      column_targets_[matrix.first_column + column] = targets[side];
      for (const u32 vertex : find_heavy(side)) {
        const auto [row, place] = matrix.is_transposed ? std::pair(column, vertex) : std::pair(vertex, column);
        u32* words = &start_rows_[matrix.first_word + u64{row} * matrix.width];
        if (matrix.is_list) {
          words[listed[vertex]++] = column;
        } else {
          words[place / 32] |= u32{1} << place % 32;
        }
      }
      column += matrix.is_transposed ? 1 : tuning.column_spacing;
    }
  }
}

}  // namespace jdmix
