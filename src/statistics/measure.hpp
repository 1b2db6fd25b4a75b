// What a measure is given. A measure is one pass over a sample, written once for a GPU warp and a CPU thread.
// It adds to integer tallies, so the order of its threads cannot matter, and lists the statistics that follow
// from them. To add one, put a file in measures/ that defines `measures::FILE_NAME::Measure`.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "jdmix/jdm.hpp"
#include "moves/stubs.hpp"
#include "statistics/adjacency.hpp"

namespace jdmix {

/// What all samples of a job share. Vertices are numbered by rank, so their degrees never fall.
struct GraphTables {
  const u32* first_neighbor;  ///< One more than the vertices.
  const u32* class_of;
  const u32* input_neighbors;  ///< The input graph's, each vertex's sorted.
  u32 vertex_count;
  u32 class_count;
};

/// One sample, with its vertices numbered by rank.
struct SampleGraph : Adjacency {
  const u32* class_of;
  const u32* input_neighbors;
  u32 class_count;
  u32* scratch[2];  ///< One word for each vertex, zero when a measure begins.
};

/// The facts that a JDM fixes, which turn tallies into statistics.
struct Census {
  std::vector<VertexClass> classes;
  u64 isolated = 0;
};

struct StatisticColumn {
  std::string name;
  std::function<double(const u64* tallies)> value;  ///< NaN where it is undefined.
};

struct Statistic {
  enum class Use : u8 {
    kByDefault,  ///< `compare` tests it unless told otherwise.
    kOnRequest,
    kUntestable,  ///< The observed graph is extreme by definition.
    kInternal,    ///< For `diagnose` only.
  };

  std::string name;
  Use use;
  std::vector<StatisticColumn> columns;

  /// A statistic that is one of the tallies.
  static Statistic of_tally(const std::string& name, Use use, u32 tally, u64 plus = 0) {
    return {name, use, {{name, [=](const u64* tallies) { return static_cast<double>(tallies[tally] + plus); }}}};
  }
};

}  // namespace jdmix
