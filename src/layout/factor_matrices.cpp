// The auxiliary matrices of a FactorLayout: the form of their rows, their rounds and their start.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "layout/factor_layout.hpp"
#include "layout/mixing_rates.hpp"
#include "support/fail.hpp"
#include "support/machine.hpp"

namespace jdmix {
namespace {

/// Chooses between bit rows and lists by the instructions that each would take. The choice shapes the samples,
/// so it must not depend on the device.
AuxiliaryMatrix choose_form(const VertexClass& group, std::span<const u32> column_sums, double relaxations,
                            const Tuning& tuning, double& rounds) {
  AuxiliaryMatrix matrix{};
  matrix.rows = group.size;
  matrix.columns = static_cast<u32>(column_sums.size()) * tuning.column_spacing;
  const auto ones = static_cast<u32>(std::accumulate(column_sums.begin(), column_sums.end(), u64{0}) / group.size);
  const u32 bit_width = ceil_div(matrix.columns, 32U);
  matrix.is_shuffled = ones == 1 || ones + 1 == column_sums.size();
  matrix.is_list = ones == 1;
  rounds = 0;
  if (!matrix.is_shuffled) {
    const double difference = mean_difference(group.size, column_sums);
    const double bit_rounds = bit_trade_rounds(difference, relaxations);
    const double list_rounds = list_trade_rounds(difference, ones, relaxations);
    const double bit_cost = bit_rounds * (std::log2(difference + 1) + 5) * (16.0 * bit_width + 12);
    const double list_cost = list_rounds * (2.5 * ones * ones + 8.0 * ones + 16);
    const bool is_too_sparse = matrix.columns > u64{tuning.heavy_cells_per_stub} * group.degree;
    const bool prefers_list = tuning.rows == Tuning::Rows::kCheapest ? is_too_sparse || list_cost < bit_cost
                                                                     : tuning.rows == Tuning::Rows::kLists;
    matrix.is_list = prefers_list && ones <= kMaxListLength;
    rounds = matrix.is_list ? list_rounds : bit_rounds;
  }
  matrix.width = matrix.is_list ? ones : bit_width;
  const u32 strands_wanted = matrix.is_shuffled ? 1 : group.size / 2 / tuning.pairs_per_strand;
  matrix.strands = 1;
  while (matrix.strands < kMaxStrands && 4 * matrix.strands <= strands_wanted) matrix.strands *= 4;
  return matrix;
}

}  // namespace

u64 FactorLayout::matrix_words() const {
  return matrices_.empty() ? 0 : matrices_.back().first_word + matrices_.back().words();
}

void FactorLayout::plan_matrices(std::span<const u32> owners, std::span<const u32> side_targets, Effort effort,
                                 const Tuning& tuning) {
  std::vector<std::vector<u32>> column_sides(stubs.classes.size());
  for (u32 side = 0; side < stubs.sides.size(); ++side) {
    auto& known = column_sides[stubs.class_of(side)];
    if (stubs.side_classes[side].column == known.size()) known.push_back(side);
  }
  HeavyFinder find_heavy(stubs);
  for (u32 index = 0; index < stubs.classes.size(); ++index) {
    if (column_sides[index].empty() || stubs.classes[index].degree == 1) continue;
    const VertexClass& group = stubs.classes[index];
    std::vector<u32> column_sums;
    for (const u32 side : column_sides[index]) column_sums.push_back(stubs.blocks[side / 2].stubs() % group.size);

    double rounds = 0;
    AuxiliaryMatrix matrix = choose_form(group, column_sums, effort.relaxations, tuning, rounds);
    if (rounds * static_cast<double>(matrix.row_words()) > 16 * affordable_work(stubs.edge_count())) {
      fail("the {} vertices of degree {} mix too slowly: each sample would need {:.3g} rounds of trades",
           group.size, group.degree, rounds);
    }
    matrix.rounds = static_cast<u32>(effort.fraction * rounds);
    matrix.first_word = matrix_words();
    matrix.first_column = column_count();
    matrices_.push_back(matrix);
    require_memory(sizeof(u32) * matrix.words(), "an auxiliary matrix");
    start_rows_.resize(matrix_words());
    column_targets_.resize(usize{matrix.first_column} + matrix.columns);

    std::vector<u8> listed(group.size);
    for (u32 column = 0; const u32 side : column_sides[index]) {
      column_targets_[matrix.first_column + column] = side_targets[side];
      const u32 floor = stubs.blocks[side / 2].stubs() / group.size;
      for (const u32 vertex : find_heavy(stubs.owners_in(owners, side), floor)) {
        u32* row = &start_rows_[matrix.first_word + u64{vertex} * matrix.width];
        if (matrix.is_list) {
          row[listed[vertex]++] = column;
        } else {
          row[column / 32] |= u32{1} << column % 32;
        }
      }
      column += tuning.column_spacing;
    }
  }
}

}  // namespace jdmix
