#include "mixing/own_degrees.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "mixing/tolerance.hpp"
#include "model/degree_sequence.hpp"

namespace jdmix {
namespace {

/// The members of one pool that have one degree. Two such runs are joined with the odds of their fitnesses'
/// product.
struct DegreeRun {
  double degree;
  double size;
  double fitness;
};
using DegreeRuns = std::vector<DegreeRun>;

class Table {
 public:
  Table(usize rows, usize columns) : columns_(columns), values_(rows * columns) {}

  double& operator()(usize row, usize column) { return values_[row * columns_ + column]; }
  double operator()(usize row, usize column) const { return values_[row * columns_ + column]; }

 private:
  usize columns_;
  std::vector<double> values_;
};

/// Also gives the run of each degree.
DegreeRuns runs_of(const Pool& pool, double stubs, std::vector<u32>& run_of) {
  run_of.assign(std::ranges::max(pool.degrees) + 1, 0);
  for (const u32 degree : pool.degrees) ++run_of[degree];
  DegreeRuns runs;
  for (u32 degree = 1; degree < run_of.size(); ++degree) {
    const u32 size = std::exchange(run_of[degree], static_cast<u32>(runs.size()));
    if (size > 0) runs.push_back({1.0 * degree, 1.0 * size, degree / std::sqrt(stubs)});
  }
  return runs;
}

/// The block as a matrix of independent cells, whose row and column sums are right on average. A diagonal block
/// has each edge in both its triangles.
struct MeanField {
  DegreeRuns rows;
  DegreeRuns columns;
  Table cells;  ///< Between each two runs, less the loops.

  [[nodiscard]] double density(usize row, usize column) const {
    const double odds = rows[row].fitness * columns[column].fitness;
    return odds / (1 + odds);
  }

  /// One step of Newton's method for each run of one pool. Returns by how many edges they missed before it.
  double improve(bool of_rows) {
    DegreeRuns& runs = of_rows ? rows : columns;
    double miss = 0;
    for (usize own = 0; own < runs.size(); ++own) {
      double lacking = runs[own].degree * runs[own].size;
      double variance = 1e-9;
      for (usize other = 0; other < (of_rows ? columns : rows).size(); ++other) {
        const auto [row, column] = of_rows ? std::pair(own, other) : std::pair(other, own);
        const double chance = density(row, column);
        lacking -= cells(row, column) * chance;
        variance += cells(row, column) * chance * (1 - chance);
      }
      const double step = std::clamp(lacking / variance, -1.0, 1.0);
      runs[own].fitness *= (2 + step) / (2 - step);  // Nearly exp(step), and the same on every machine.
      miss += std::abs(lacking);
    }
    return miss;
  }
};

std::optional<MeanField> fit_mean_field(const SwapSystem& system) {
  constexpr u32 kMostSteps = 100;
  constexpr double kEdgesMissed = 0.05;
  const PoolBlock& block = system.blocks.front();
  const Pool& a = system.pools[block.a];
  const Pool& b = system.pools[block.b];
  std::vector<u32> row_of;
  std::vector<u32> column_of;
  const DegreeRuns rows = runs_of(a, block.stubs(), row_of);
  const DegreeRuns columns = runs_of(b, block.stubs(), column_of);
  MeanField field{rows, columns, Table(rows.size(), columns.size())};
  for (usize row = 0; row < rows.size(); ++row) {
    for (usize column = 0; column < columns.size(); ++column)
      field.cells(row, column) = rows[row].size * columns[column].size;
  }
  for (usize member = 0; member < a.degrees.size(); ++member) {
    if (a.degrees[member] > 0 && b.degrees[member] > 0)
      --field.cells(row_of[a.degrees[member]], column_of[b.degrees[member]]);
  }
  for (u32 step = 0; step < kMostSteps; ++step) {
    const double of_rows = field.improve(true);
    if (of_rows + field.improve(false) < kEdgesMissed) return field;
  }
  return std::nullopt;
}

/// Runs of nearly one fitness, taken together so that there are few.
struct Bins {
  explicit Bins(const DegreeRuns& runs) {
    constexpr double kWidth = 1.25;
    for (double first = 0; const DegreeRun& run : runs) {
      if (run.fitness > first * kWidth || run.fitness < first / kWidth) {
        first = run.fitness;
        sizes.push_back(0);
      }
      sizes.back() += run.size;
      bin_of.push_back(sizes.size() - 1);
    }
  }

  std::vector<double> sizes;
  std::vector<usize> bin_of;
};

/// An edge (k, l) can swap with an edge (b, r) if (k, r) and (b, l) are free.
double least_chance_in(const MeanField& field, double stubs) {
  const Bins rows(field.rows);
  const Bins columns(field.columns);
  const usize height = rows.sizes.size();
  const usize width = columns.sizes.size();
  Table edges(height, width);
  Table gaps(height, width);
  for (usize row = 0; row < field.rows.size(); ++row) {
    for (usize column = 0; column < field.columns.size(); ++column) {
      const double odds = field.rows[row].fitness * field.columns[column].fitness;
      const double empty = field.cells(row, column) / (1 + odds);
      gaps(rows.bin_of[row], columns.bin_of[column]) += empty;
      edges(rows.bin_of[row], columns.bin_of[column]) += empty * odds;
    }
  }
  const auto free = [&](usize row, usize column) {
    return gaps(row, column) / (rows.sizes[row] * columns.sizes[column]);
  };

  double least = 1;
  std::vector<double> offered(height);  // By each bin of rows: its edges that k could take.
  for (usize k = 0; k < height; ++k) {
    const auto others_in_row = [&](usize b) { return b == k ? 1 - 1 / rows.sizes[k] : 1; };
    for (usize b = 0; b < height; ++b) {
      offered[b] = 0;
      for (usize r = 0; r < width; ++r) offered[b] += edges(b, r) * free(k, r);
    }
    for (usize l = 0; l < width; ++l) {
      if (gaps(k, l) == 0) continue;
      double partners = 0;
      for (usize b = 0; b < height; ++b)
        partners += (offered[b] - edges(b, l) * free(k, l) / columns.sizes[l]) * others_in_row(b) * free(b, l);
      // Where over half the cells are edges it is the gaps that must move, and they are the faster for it.
      const double empty_share = gaps(k, l) / (gaps(k, l) + edges(k, l));
      least = std::min(least, partners / stubs * std::max(1.0, 0.5 / empty_share));
    }
  }
  return least;
}

}  // namespace

bool is_frozen(const SwapSystem& system) {
  return has_one_realization({system.pools.front().degrees, system.pools.back().degrees});
}

double least_chance_of_move(const SwapSystem& system) {
  const double stubs = system.blocks.front().stubs();
  const auto field = fit_mean_field(system);
  return std::clamp(field ? least_chance_in(*field, stubs) : 0, 1 / (stubs + 1), 1 - 1 / (stubs + 1));
}

u32 trade_scales(u32 members) {
  u32 scales = 1;
  for (u64 window = 2; window < members; window *= 4) ++scales;
  return scales;
}

Itinerary plan_own_degrees(const SwapSystem& system, const ItineraryOptions& options) {
  const PoolBlock& block = system.blocks.front();
  const double relaxations = relaxations_for(options.tolerance, block.edges);
  const usize pools = system.pools.size();
  Itinerary itinerary{{}, IdVector<SideId, u32>(2), IdVector<PoolId, u32>(pools), IdVector<PoolId, u32>(pools)};
  if (is_frozen(system)) return itinerary;
  const auto set_passes = [&](PoolId pool, u32 passes) {
    itinerary.pool_passes[pool] = passes;
    for (const SideId side : system.sides()) {
      if (system.pool_of(side) == pool) itinerary.side_passes[side] = passes;
    }
  };

  // A pass of one pool gives each edge a proposal, or two if both its ends lie there. One more pays for the start.
  if (const double chance = least_chance_of_move(system); chance >= options.trade_below / 4) {
    const double each = -std::log1p(-chance) * (block.diagonal() ? 2 : 1);
    set_passes(block.b, 1 + static_cast<u32>(std::ceil(relaxations / each)));
    itinerary.visits.push_back({block.b, 0, 0, 1});
    return itinerary;
  }
  constexpr u32 kTurnsPerRelaxation = 4;
  const auto visits = static_cast<u32>(std::ceil(relaxations));
  for (u32 visit = 0; visit < visits; ++visit) {
    for (const PoolId pool : system.pools.ids()) {
      const std::vector<u32>& degrees = system.pools[pool].degrees;
      const auto traders = static_cast<u32>(std::ssize(degrees) - std::ranges::count(degrees, 0));
      const u32 rounds = traders > 1 ? kTurnsPerRelaxation * trade_scales(traders) : 0;
      itinerary.visits.push_back({pool, rounds, visit, visits});
      itinerary.pool_trade_rounds[pool] += rounds;
      set_passes(pool, kTurnsPerRelaxation * visits);
    }
  }
  return itinerary;
}

}  // namespace jdmix
