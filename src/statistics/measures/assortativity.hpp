// Newman's degree correlation over the edges. For an arc it is that of the tail's out-degree and the head's
// in-degree.
#pragma once

#include <cmath>

#include "statistics/measure.hpp"

namespace jdmix::measures::assortativity {

struct Measure {
  /// The sum of the products, which is at most 2 m² and so fits.
  static u32 tally_count(const Census& /*census*/) { return 1; }

  template <class Team>
  static JDMIX_HD void run(const Team& team, const SampleGraph& graph, u64* tallies) {
    u32* as_tail = graph.scratch[0];
    u32* as_head = graph.scratch[1];
    share_out(team, 0, graph.vertex_count, [&](u32 vertex) {
      const u32 out = graph.arcs != nullptr ? graph.out_degree(vertex) : 0;
      as_tail[vertex] = graph.arcs != nullptr ? out : graph.degree(vertex);
      as_head[vertex] = graph.degree(vertex) - out;
    });
    share_out(team, 0, graph.vertex_count, [&](u32 u) {
      u64 sum = 0;
      for (u32 at = graph.begin(u), last = graph.first_lower[u]; at < last; ++at) {
        const u32 v = graph.neighbors[at];
        sum += graph.is_outward(at) != 0 ? u64{as_tail[u]} * as_head[v] : u64{as_tail[v]} * as_head[u];
      }
      InTeam::add_often_zero(tallies, sum);
    });
  }

  /// The moments of a degree, over the stubs that it counts.
  struct Moments {
    double stubs = 0;
    double sum = 0;
    double squares = 0;

    void add(double degree, double vertices) {
      stubs += vertices * degree;
      sum += vertices * degree * degree;
      squares += vertices * degree * degree * degree;
    }
    [[nodiscard]] double mean() const { return sum / stubs; }
    [[nodiscard]] double variance() const { return squares / stubs - mean() * mean(); }
  };

  /// A JDM fixes it.
  static std::vector<Statistic> statistics(const Census& census) {
    if (census.model == Model::kJdm) return {};
    Moments tails;
    Moments heads;
    for (const VertexClass& group : census.classes) {
      tails.add(census.is_directed() ? group.out_degree : group.degree, group.size);
      heads.add(group.degree - group.out_degree, group.size);
    }
    const double edges = tails.stubs / (census.is_directed() ? 1 : 2);
    const auto value = [=](const u64* tallies) {
      return share_of(static_cast<double>(*tallies) / edges - tails.mean() * heads.mean(),
                      std::sqrt(tails.variance() * heads.variance()));
    };
    return {{"assortativity", Statistic::Use::kByDefault, {{"assortativity", value}}}};
  }
};

}  // namespace jdmix::measures::assortativity
