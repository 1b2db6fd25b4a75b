// The evidence for the automatic run lengths: on small cases, the exact distance from uniform at the chosen
// length. Each test prints the largest distance that it found.
#include <gmock/gmock.h>

#include <algorithm>
#include <functional>
#include <iostream>
#include <set>

#include "analysis/moments.hpp"
#include "cpu/routines.hpp"
#include "jdmix/exact.hpp"
#include "mixing/factor_rates.hpp"
#include "mixing/tolerance.hpp"
#include "nulls/joint_degrees.hpp"
#include "sampling/planning.hpp"
#include "sampling/run_length.hpp"
#include "support/aligned_buffer.hpp"
#include "support/exact_law.hpp"
#include "support/reference.hpp"

namespace jdmix::test {
namespace {

// A statistic's bias can be sqrt(states) times the distance, so the distance must be well inside the tolerance.
constexpr double kMostDistance = 1e-4;

class RunLengths : public testing::Test {
 protected:
  void record(double distance) {
    worst_ = std::max(worst_, distance);
    ++cases_;
  }

  void expect_mixed(u32 fewest_cases) const {
    std::cout << cases_ << " cases, largest distance " << worst_ << "\n";
    EXPECT_GE(cases_, fewest_cases);
    EXPECT_LT(worst_, kMostDistance);
  }

  /// Returns false if the case is too large.
  bool record_sweeps(const ChainLayout& layout, const std::vector<u32>& start, usize most_states, u64 steps = 0) {
    const auto distance =
        distance_after(layout, start, steps > 0 ? steps : layout.schedule.step_count(), most_states);
    if (distance) record(*distance);
    return distance.has_value();
  }

  void record_trades(u32 rows, const std::vector<u32>& column_sums, bool as_lists);
  void record_column_trades(u32 rows, const std::vector<u32>& column_sums);

  double worst_ = 0;
  u32 cases_ = 0;
};

/// Every outcome of one trade between the rows that start at `a` and `b`, all equally likely.
std::vector<State> outcomes_of_trade(const State& state, u32 a, u32 b, u32 length, u32 shift, bool as_lists) {
  const auto holds = [&](u32 row, u32 column) {
    return std::count(&state[row], &state[row] + length, column) > 0;
  };
  std::vector<State> outcomes;
  if (as_lists) {
    outcomes.push_back(state);
    for (u32 entry = 0; entry < length; ++entry) {
      const u32 other = b + (entry + shift) % length;
      if (holds(b, state[a + entry]) || holds(a, state[other])) continue;
      for (usize index = 0, count = outcomes.size(); index < count; ++index) {
        State& swapped = outcomes.emplace_back(outcomes[index]);
        std::swap(swapped[a + entry], swapped[other]);
      }
    }
    return outcomes;
  }
  State places;
  State columns;
  for (u32 entry = 0; entry < length; ++entry) {
    if (!holds(b, state[a + entry])) places.push_back(a + entry);
    if (!holds(a, state[b + entry])) places.push_back(b + entry);
  }
  for (const u32 place : places) columns.push_back(state[place]);
  std::ranges::sort(columns);
  std::set<State> distinct;
  do {
    State dealt = state;
    for (usize index = 0; index < places.size(); ++index) dealt[places[index]] = columns[index];
    for (const u32 row : {a, b}) std::sort(&dealt[row], &dealt[row] + length);
    distinct.insert(dealt);
  } while (std::ranges::next_permutation(columns).found);
  return {distinct.begin(), distinct.end()};
}

void RunLengths::record_trades(u32 rows, const std::vector<u32>& column_sums, bool as_lists) {
  const u32 length = std::accumulate(column_sums.begin(), column_sums.end(), 0U) / rows;
  State start(usize{rows} * length);
  for (u32 column = 0, dealt = 0; column < column_sums.size(); ++column) {
    for (u32 left = column_sums[column]; left > 0; --left, ++dealt)
      start[dealt % rows * length + dealt / rows] = column;
  }
  const u32 circle = (rows - 1) | 1;
  const u32 shifts = as_lists ? length : 1;
  const auto moves_of = [&](const State& state, u32 /*phase*/) {
    Moves moves;
    for (u32 choice = 0; choice < circle * shifts; ++choice) {
      const u32 centre = choice / shifts;
      Moves partial{{state, 1.0 / (circle * shifts)}};
      for (u32 distance = rows % 2; distance < rows / 2 + rows % 2; ++distance) {
        const u32 other = distance == 0 ? circle : (centre + circle - distance) % circle;
        Moves longer;
        for (const auto& [before, probability] : partial) {
          const auto outcomes = outcomes_of_trade(before, (centre + distance) % circle * length, other * length,
                                                  length, choice % shifts, as_lists);
          for (const State& after : outcomes)
            longer.emplace_back(after, probability / static_cast<double>(outcomes.size()));
        }
        partial = longer;
      }
      moves.insert(moves.end(), partial.begin(), partial.end());
    }
    return moves;
  };
  HiddenChain chain;
  if (!chain.explore(start, 1, as_lists ? 3000 : 400, moves_of)) return;
  const double difference = mean_difference(rows, column_sums);
  const double relaxations = relaxations_for(0.001, 1);
  const auto rounds = static_cast<u32>(as_lists ? list_trade_rounds(difference, length, relaxations)
                                                : bit_trade_rounds(difference, relaxations));
  for (u32 round = 0; round < rounds; ++round) chain.step(0);
  record(chain.distance([&](State state) {
    for (u32 row = 0; row < state.size(); row += length) std::sort(&state[row], &state[row] + length);
    return state;
  }));
}

/// A state has a mask of the rows for each column.
void RunLengths::record_column_trades(u32 rows, const std::vector<u32>& column_sums) {
  const auto columns = static_cast<u32>(column_sums.size());
  State start(columns);
  for (u32 column = 0, dealt = 0; column < columns; ++column) {
    for (u32 left = column_sums[column]; left > 0; --left) start[column] |= 1U << dealt++ % rows;
  }
  const u32 circle = (columns - 1) | 1;
  const auto traded = [&](const Moves& before, u32 a, u32 b) {
    Moves after;
    for (const auto& [state, probability] : before) {
      std::vector<u32> deals;
      for (u32 mask = 0; mask < 1U << rows; ++mask) {
        const bool keeps_rows = ((mask ^ state[a]) & ~(state[a] ^ state[b])) == 0;
        if (keeps_rows && count_ones(mask) == column_sums[a]) deals.push_back(mask);
      }
      for (const u32 mask : deals) {
        State& dealt = after.emplace_back(state, probability / static_cast<double>(deals.size())).first;
        dealt[b] ^= std::exchange(dealt[a], mask) ^ mask;
      }
    }
    return after;
  };
  const auto moves_of = [&](const State& state, u32 /*phase*/) {
    Moves moves;
    for (u32 centre = 0; centre < circle; ++centre) {
      Moves partial{{state, 1.0 / circle}};
      for (u32 distance = columns % 2; distance < columns / 2 + columns % 2; ++distance)
        partial = traded(partial, (centre + distance) % circle,
                         distance == 0 ? circle : (centre + circle - distance) % circle);
      moves.insert(moves.end(), partial.begin(), partial.end());
    }
    return moves;
  };
  HiddenChain chain;
  if (!chain.explore(start, 1, 400, moves_of)) return;
  for (auto left = static_cast<u32>(column_trade_rounds(columns, relaxations_for(0.001, 1))); left > 0; --left)
    chain.step(0);
  record(chain.distance(std::identity()));
}

TEST_F(RunLengths, OfTradesLeaveNoDistance) {
  for (u32 rows = 2; rows <= 6; ++rows) {
    std::vector<u32> sums;
    const std::function<void(u32)> extend = [&](u32 total) {
      const u32 ones = total / rows;
      if (total % rows == 0 && ones >= 2 && ones + 2 <= sums.size() && ones <= 3) {
        record_trades(rows, sums, false);
        record_column_trades(rows, sums);
        if (total <= 12) record_trades(rows, sums, true);
      }
      for (u32 next = sums.empty() ? 1 : sums.back(); next < rows && sums.size() < (rows < 5 ? 6 : 4); ++next) {
        sums.push_back(next);
        extend(total + next);
        sums.pop_back();
      }
    };
    extend(0);
  }
  record_trades(12, {1, 1, 11, 11}, false);
  record_column_trades(7, {1, 1, 6, 6});
  expect_mixed(30);
}

/// The plan for one block, which is diagonal if `size_b` is 0. Each vertex has leaves enough to give its class one
/// degree, whatever it has in the block.
std::shared_ptr<const FactorLayout> layout_of_block(u64 size_a, u64 size_b, u64 edges) {
  const u64 degree = std::max(size_a, size_b) + 2;
  std::vector<JdmEntry> entries{{degree, degree, edges, "a", size_b == 0 ? "a" : "b"},
                                {1, degree, degree * size_a - (size_b == 0 ? 2 : 1) * edges, "leaf", "a"}};
  if (size_b > 0) entries.push_back({1, degree, degree * size_b - edges, "leaf", "b"});
  return std::get<FactorRun>(
             prepare(Input(Jdm(entries)), options_for(Space::kBalanced, Method::kFactor, 0)).job.run)
      .layout;
}

// With equal degrees on each side, a block in equilibrium shares exactly its density with any start.
TEST(BlockSweeps, ForgetTheirStartAtLeastAtTheAssumedRate) {
  struct Shape {
    u64 size_a, size_b, edges;
  };
  for (const auto [size_a, size_b, edges] : {Shape{8, 8, 32},
                                             {40, 40, 800},
                                             {40, 40, 400},
                                             {40, 40, 160},
                                             {400, 4, 800},
                                             {300, 6, 600},
                                             {200, 20, 2000},
                                             {9, 0, 18},
                                             {41, 0, 410},
                                             {66, 0, 330}}) {
    const auto layout = layout_of_block(size_a, size_b, edges);
    const ChainLayout& chain = layout->block_chain();
    const ChainTables tables = chain.tables(OnHost());
    const u64 stubs = size_b == 0 ? 2 * edges : edges;
    const double density =
        static_cast<double>(stubs) / static_cast<double>(size_a * (size_b == 0 ? size_a - 1 : size_b));
    const auto cells_of = [&](const u32* state) {
      const auto local = chain.local_edges_in(state);
      std::vector<u32> cells;
      cells.reserve(local.size());
      for (const LocalEdge& edge : local) cells.push_back(chain.stubs.sides.front().cell<u32>(edge.u, edge.v));
      return cells;
    };
    std::vector<bool> at_start(size_a * std::max(size_a, size_b));
    for (const u32 cell : cells_of(layout->block_chain_start().data())) at_start[cell] = true;

    std::array<std::vector<double>, 5> left;
    const AlignedBuffer<u32> scratch(chain.open_pool_words());
    for (u64 replica = 0; replica < 2000 / kSlowdown; ++replica) {
      const AlignedBuffer state(layout->block_chain_start());
      ChainTally unused;
      for (u64 sweep = 0; sweep < left.size(); ++sweep) {
        available_routines().front().run_chain(tables, state.data(), scratch.data(),
                                               {43, replica, Purpose::kBlockSweep},
                                               {sweep * stubs, (sweep + 1) * stubs}, unused, {});
        const auto shared =
            std::ranges::count_if(cells_of(state.data()), [&](u32 cell) { return at_start[cell]; });
        left[sweep].push_back((static_cast<double>(shared) / static_cast<double>(edges) - density) /
                              (1 - density));
      }
    }
    for (double assumed = 1; const std::vector<double>& measured : left) {
      assumed *= left_by_block_sweep(density, density, size_b == 0);
      const double error = std::sqrt(variance_of(measured) / static_cast<double>(measured.size()));
      EXPECT_LT(mean_of(measured), assumed + kMostZ * error) << size_a << " x " << size_b << ", " << edges;
    }
  }
}

TEST_F(RunLengths, OfSingleBlocksLeaveNoDistance) {
  const auto record_block = [&](u64 size_a, u64 size_b, u64 edges) {
    const auto layout = layout_of_block(size_a, size_b, edges);
    if (layout->block_chain().schedule.proposal_count() > 0)
      record_sweeps(layout->block_chain(), layout->block_chain_start(), 12'000);
  };
  for (u64 size_a = 2; size_a <= 7; ++size_a) {
    for (u64 edges = 1; edges <= std::min<u64>(5, size_a * (size_a - 1) / 2); ++edges)
      record_block(size_a, 0, edges);
    for (u64 size_b = 2; size_b <= size_a; ++size_b) {
      for (u64 edges = size_a + 1; edges <= std::min<u64>(8, size_a * size_b); ++edges)
        record_block(size_a, size_b, edges);
    }
  }
  expect_mixed(25);
}

TEST_F(RunLengths, OfBalancedSweepsLeaveNoDistance) {
  for (const Jdm& jdm : small_jdms(150, 8, 41)) {
    const Job job = prepare(Input(jdm), options_for(Space::kBalanced, Method::kSweep, 0)).job;
    record_sweeps(*job.chain().layout, job.chain().start, 1200);
  }
  expect_mixed(50);
}

TEST_F(RunLengths, OfItinerariesLeaveNoDistanceFromAnyStart) {
  for (const Jdm& jdm : small_jdms(300 / kSlowdown, 9, 41)) {
    const ExactChain space(Input(jdm), Space::kAll);
    for (u32 turn = 0; turn < 4 && space.size() <= 1000; ++turn) {
      const Job job = prepare(Input(space.realization(turn * (space.size() - 1) / 3)),
                              options_for(Space::kAll, Method::kSweep, 0), Monitor(),
                              {.tuning = turn % 2 == 0 ? Tuning{} : kEagerTrades})
                          .job;
      if (!record_sweeps(*job.chain().layout, job.chain().start, 3000)) break;
    }
  }
  expect_mixed(300 / kSlowdown / 2);
}

TEST_F(RunLengths, ThatDiagnoseAdvisesLeaveNoDistance) {
  for (const Jdm& jdm : small_jdms(150, 8, 44)) {
    Options options = options_for(Space::kAll, Method::kSweep, 0);
    options.steps = sufficient_steps(swap_system_of(jdm, options.space), resolve(options));
    const Job job = prepare(Input(jdm), options).job;
    record_sweeps(*job.chain().layout, job.chain().start, 1200, static_cast<u64>(job.chain().steps));
  }
  expect_mixed(50);
}

TEST_F(RunLengths, OfReversibleChainsLeaveNoDistance) {
  u64 seed = 0;
  for (const Jdm& jdm : small_jdms(200, 8, 42)) {
    for (const Way way : kAllWays) {
      if (way.method != Method::kSwap && way.method != Method::kPaper) continue;
      const ExactChain chain(Input(jdm), way.space, way.method);
      double sum = 0;
      for (const double probability : chain.law_after(
               Sampler(Input(jdm), options_for(way.space, way.method, ++seed)).plan().run_length.steps)) {
        sum += std::abs(probability - 1.0 / chain.size());
      }
      record(sum / 2);
    }
  }
  expect_mixed(800);
}

}  // namespace
}  // namespace jdmix::test
