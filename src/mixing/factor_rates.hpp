// How long the parts of `factor` run. docs/run-length.md gives the evidence for these rates.
#pragma once

#include <span>

#include "support/types.hpp"

namespace jdmix {

/// The mean number of ones that a row of an auxiliary matrix has and another has not.
double mean_difference(u32 rows, std::span<const u32> column_sums);

/// The rounds of trades between bit rows.
double bit_trade_rounds(double difference, double relaxations);

/// The rounds of trades between lists, where an entry also waits whenever it is lined up with a common one.
double list_trade_rounds(double difference, u32 length, double relaxations);

/// The rounds of trades between the columns, whatever their sums.
double column_trade_rounds(u32 columns, double relaxations);

/// The share of a bias that one sweep of a block leaves. A density is the highest degree on one side, divided by
/// the number of vertices that it could be joined to.
double left_by_block_sweep(double density_a, double density_b, bool diagonal);

/// The sweeps of one pool of a block by itself.
double block_sweeps(double left_by_each, double relaxations);

}  // namespace jdmix
