// Triangles and the clustering coefficients, in O(m^1.5) time. Tally i counts the corners of triangles in class i.
#pragma once

#include <map>

#include "statistics/measure.hpp"

namespace jdmix::measures::triangles {

struct Measure {
  static u32 tally_count(const Census& census) { return static_cast<u32>(census.classes.size()); }

  /// Finds each triangle from its lowest vertex, where few edges lead higher.
  template <class Team>
  static JDMIX_HD void run(const Team& team, const SampleGraph& graph, u64* tallies) {
    u32* marked_by = graph.scratch[0];
    u32* corners = graph.scratch[1];
    const u32* neighbors = graph.neighbors;
    for (u32 u = 0; u < graph.vertex_count; ++u) {
      const u32 begin = graph.begin(u);
      const u32 end = graph.first_lower[u];
      if (end - begin < 2) continue;
      share_out(team, begin, end, [&](u32 at) { marked_by[neighbors[at]] = u + 1; });
      share_out(team, begin, end, [&](u32 at) {
        const u32 v = neighbors[at];
        u32 found = 0;
        for (u32 next = graph.begin(v), last = graph.first_lower[v]; next < last; ++next) {
          const u32 w = neighbors[next];
          const u32 closes = marked_by[w] == u + 1 ? 1 : 0;
          InTeam::add_often_zero(&corners[w], closes);
          found += closes;
        }
        InTeam::add_often_zero(&corners[v], found);
        InTeam::add_often_zero(&corners[u], found);
      });
    }
    share_out(team, 0, graph.vertex_count,
              [&](u32 vertex) { InTeam::add_often_zero(&tallies[graph.class_of[vertex]], u64{corners[vertex]}); });
  }

  /// A vertex of degree below 2 has the local clustering 0, as in NetworkX.
  static std::vector<Statistic> statistics(const Census& census) {
    if (census.is_directed()) return {};
    struct Degree {
      u32 first_class = 0;
      u32 end_class = 0;
      double vertices = 0;
      double pairs = 0;  ///< Of the neighbours of one vertex.

      [[nodiscard]] double corners(const u64* tallies) const {
        u64 sum = 0;
        for (u32 index = first_class; index < end_class; ++index) sum += tallies[index];
        return static_cast<double>(sum);
      }
    };
    std::map<u32, Degree> degrees;
    auto vertices = static_cast<double>(census.isolated);
    double paths = 0;
    const auto classes = static_cast<u32>(census.classes.size());
    for (u32 index = 0; index < classes; ++index) {
      const VertexClass& group = census.classes[index];
      vertices += group.size;
      if (group.degree < 2) continue;
      Degree& own = degrees.try_emplace(group.degree, Degree{index, 0, 0, group.degree * (group.degree - 1.0) / 2})
                        .first->second;
      own.end_class = index + 1;
      own.vertices += group.size;
      paths += group.size * own.pairs;
    }

    const Degree all{0, classes};
    const auto mean_clustering = [=](const u64* tallies) {
      double sum = 0;
      for (const auto& [degree, own] : degrees) sum += own.corners(tallies) / own.pairs;
      return share_of(sum, vertices);
    };
    constexpr auto kUse = Statistic::Use::kByDefault;
    const auto of_clustering = census.kind == GraphKind::kBipartite ? Statistic::Use::kOnRequest : kUse;
    Statistic by_degree{"clustering_by_degree", of_clustering, {}};
    for (const auto& entry : degrees) {
      const Degree own = entry.second;
      by_degree.columns.push_back({"clustering_k" + std::to_string(entry.first), [=](const u64* tallies) {
                                     return own.corners(tallies) / (own.vertices * own.pairs);
                                   }});
    }
    return {{"triangles", kUse, {{"triangles", [=](const u64* tallies) { return all.corners(tallies) / 3; }}}},
            {"transitivity",
             of_clustering,
             {{"transitivity", [=](const u64* tallies) { return share_of(all.corners(tallies), paths); }}}},
            {"clustering", of_clustering, {{"clustering", mean_clustering}}},
            by_degree};
  }
};

}  // namespace jdmix::measures::triangles
