// What a measure is given. A measure is one pass over a sample, written once for a GPU warp and a CPU thread.
// It adds to integer tallies, so the order of its threads cannot matter, and lists the statistics that follow
// from them, for the kinds of graph that they are defined on. To add one, put a file in measures/ that defines
// `measures::FILE_NAME::Measure`.
#pragma once

#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "jdmix/jdm.hpp"
#include "jdmix/options.hpp"
#include "moves/adjacency.hpp"
#include "moves/stubs.hpp"

namespace jdmix {

/// What all samples of a job share. Vertices are numbered by rank, so their degrees never fall.
struct GraphTables {
  const u32* first_neighbor;  ///< One more than the vertices.
  const u32* class_of;
  const u32* input_neighbors;  ///< The input graph's, each vertex's sorted.
  u32 vertex_count;
  u32 class_count;
  bool is_directed;
};

/// One sample, with its vertices numbered by rank. An arc is in the lists of both its ends, so the two vertices of
/// a mutual pair list each other twice.
struct SampleGraph : Adjacency {
  /// Added to an entry of `input_neighbors` that is the head of an arc.
  static constexpr u32 kOutward = u32{1} << 31;

  /// By place in the lists; null unless the graph is directed. Bit 0 is set if the arc leaves the list's vertex.
  /// A measure may use the other bits.
  u8* arcs;
  const u32* class_of;
  const u32* input_neighbors;
  u32 class_count;
  u32* scratch[2];  ///< One word for each vertex, zero when a measure begins.

  [[nodiscard]] JDMIX_HD u32 degree(u32 vertex) const { return end(vertex) - begin(vertex); }
  [[nodiscard]] JDMIX_HD u32 is_outward(u32 place) const { return arcs != nullptr ? arcs[place] & 1U : 0; }
  [[nodiscard]] JDMIX_HD u32 out_degree(u32 vertex) const {
    u32 count = 0;
    for (u32 at = begin(vertex); at < end(vertex); ++at) count += is_outward(at);
    return count;
  }
};

/// The facts that all samples share, which turn tallies into statistics.
struct Census {
  std::vector<VertexClass> classes;
  u64 isolated = 0;
  GraphKind kind = GraphKind::kUndirected;
  Model model = Model::kJdm;

  [[nodiscard]] bool is_directed() const { return kind == GraphKind::kDirected; }
};

struct StatisticColumn {
  std::string name;
  std::function<double(const u64* tallies)> value;  ///< NaN where it is undefined.
};

/// Undefined if the whole is 0.
inline double share_of(double part, double whole) {
  return whole > 0 ? part / whole : std::numeric_limits<double>::quiet_NaN();
}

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
