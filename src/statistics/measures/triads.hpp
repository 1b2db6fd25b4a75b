// The triad census of a directed graph, in O(m^1.5) time. Only its triangles are listed. The open triads follow
// from each vertex's numbers of mutual, outward and inward neighbours, and the others from the numbers of dyads.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "statistics/measure.hpp"

namespace jdmix::measures::triads {

/// How one vertex is tied to another.
enum Tie : u8 { kNoTie, kInward, kOutward, kMutual };

/// Davis and Leinhardt's names count the mutual, the asymmetric and the empty dyads.
inline constexpr std::array<std::string_view, 16> kNames{"003",  "012",  "102",  "021D", "021U", "021C",
                                                         "111D", "111U", "030T", "030C", "201",  "120D",
                                                         "120U", "120C", "210",  "300"};

struct Measure {
  /// Triangles by their three ties; pairs of one vertex's ties, by those two; and the mutual dyads.
  static constexpr u32 kPairs = 64;
  static constexpr u32 kMutualDyads = kPairs + 16;
  static u32 tally_count(const Census& /*census*/) { return kMutualDyads + 1; }

  /// From the highest vertex down, so that the ties of a vertex's higher neighbours are known. They are kept above
  /// the bit of the direction, and only once for a mutual pair.
  template <class Team>
  static JDMIX_HD void run(const Team& team, const SampleGraph& graph, u64* tallies) {
    u32* tie_to = graph.scratch[0];
    u32* mutual = graph.scratch[1];
    const u32* neighbors = graph.neighbors;
    for (u32 u = graph.vertex_count; u-- > 0;) {
      const u32 begin = graph.begin(u);
      const u32 end = graph.first_lower[u];
      share_out(team, begin, end,
                [&](u32 at) { InTeam::set(&tie_to[neighbors[at]], kInward + graph.is_outward(at)); });
      share_out(team, begin, end, [&](u32 at) {
        const u32 v = neighbors[at];
        const u32 is_outward = graph.is_outward(at);
        const u32 tie = tie_to[v] == kMutual && is_outward == 0 ? u32{kNoTie} : tie_to[v];
        graph.arcs[at] = static_cast<u8>(tie << 1 | is_outward);
        if (tie == kNoTie) return;
        InTeam::add_often_zero(&mutual[u], bit(tie == kMutual));
        InTeam::add_often_zero(&mutual[v], bit(tie == kMutual));
        for (u32 next = graph.begin(v), last = graph.first_lower[v]; next < last; ++next) {
          const u32 onward = graph.arcs[next] >> 1;
          const u32 closing = tie_to[neighbors[next]];
          if (onward != kNoTie && closing != kNoTie)
            InTeam::add(&tallies[tie << 4 | onward << 2 | closing], u64{1});
        }
      });
      share_out(team, begin, end, [&](u32 at) { tie_to[neighbors[at]] = kNoTie; });
    }
    share_out(team, 0, graph.vertex_count, [&](u32 vertex) {
      const u32 out = graph.out_degree(vertex);
      const u64 ties[] = {0, graph.degree(vertex) - out - mutual[vertex], out - mutual[vertex], mutual[vertex]};
      for (u32 one = kInward; one <= kMutual; ++one) {
        for (u32 other = one; other <= kMutual; ++other) {
          const u64 pairs = one == other ? ties[one] * (ties[one] - 1) / 2 : ties[one] * ties[other];
          InTeam::add_often_zero(&tallies[kPairs + 4 * one + other], pairs);
        }
      }
      InTeam::add_often_zero(&tallies[kMutualDyads], ties[kMutual]);
    });
  }

  static u32 reversed(u32 tie) { return tie == kInward || tie == kOutward ? tie ^ 3 : tie; }

  /// The place in `kNames` of the triad with the ties from u to v, from v to w and from u to w.
  static usize type_of(u32 uv, u32 vw, u32 uw) {
    const std::array<std::array<u32, 2>, 3> ties{{{uv, uw}, {reversed(uv), vw}, {reversed(uw), reversed(vw)}}};
    std::string name = "000";
    for (const u32 tie : {uv, vw, uw}) ++name[tie == kMutual ? 0 : tie == kNoTie ? 2 : 1];
    const auto some_vertex_has = [&](u32 one, u32 other) {
      return std::ranges::any_of(ties,
                                 [&](auto own) { return std::minmax(own[0], own[1]) == std::minmax(one, other); });
    };
    if (name == "030") name += some_vertex_has(kOutward, kOutward) ? "T" : "C";
    if (name == "111") name += some_vertex_has(kMutual, kInward) ? "D" : "U";
    if (name == "021" || name == "120")
      name += some_vertex_has(kOutward, kOutward) ? "D" : some_vertex_has(kInward, kInward) ? "U" : "C";
    return static_cast<usize>(std::ranges::find(kNames, name) - kNames.begin());
  }

  /// Each type's count is a sum of the tallies with these weights, and a constant.
  struct Formula {
    std::array<double, kMutualDyads + 1> weights{};
    double constant = 0;

    void add(const Formula& other, double times) {
      for (usize tally = 0; tally < weights.size(); ++tally) weights[tally] += times * other.weights[tally];
      constant += times * other.constant;
    }
    double operator()(const u64* tallies) const {
      double sum = constant;
      for (usize tally = 0; tally < weights.size(); ++tally)
        sum += weights[tally] * static_cast<double>(tallies[tally]);
      return sum;
    }
  };

  static std::array<Formula, kNames.size()> formulas(double vertices, double arcs) {
    std::array<Formula, kNames.size()> of_type;
    for (u32 uv = kInward; uv <= kMutual; ++uv) {
      for (u32 uw = kInward; uw <= kMutual; ++uw) {
        if (uv <= uw) of_type[type_of(uv, kNoTie, uw)].weights[kPairs + 4 * uv + uw] = 1;
        for (u32 vw = kInward; vw <= kMutual; ++vw) {
          // The pairs of ties at a triangle's three corners are no open triads.
          const u32 tally = uv << 4 | vw << 2 | uw;
          ++of_type[type_of(uv, vw, uw)].weights[tally];
          for (const usize open : {type_of(kNoTie, vw, uw), type_of(uv, kNoTie, uw), type_of(uv, vw, kNoTie)})
            --of_type[open].weights[tally];
        }
      }
    }
    // Each dyad lies in n - 2 triads. The tally counts a mutual one from both its ends.
    Formula& empty = of_type[0];
    Formula& asymmetric = of_type[1];
    Formula& mutual = of_type[2];
    asymmetric.constant = arcs * (vertices - 2);
    asymmetric.weights[kMutualDyads] = -(vertices - 2);
    mutual.weights[kMutualDyads] = (vertices - 2) / 2;
    for (usize type = 3; type < kNames.size(); ++type) {
      mutual.add(of_type[type], '0' - kNames[type][0]);
      asymmetric.add(of_type[type], '0' - kNames[type][1]);
    }
    empty.constant = vertices * (vertices - 1) * (vertices - 2) / 6;
    for (usize type = 1; type < kNames.size(); ++type) empty.add(of_type[type], -1);
    return of_type;
  }

  /// Triangles and transitivity are those of the graph without its directions.
  static std::vector<Statistic> statistics(const Census& census) {
    if (!census.is_directed()) return {};
    auto vertices = static_cast<double>(census.isolated);
    double arcs = 0;
    for (const VertexClass& group : census.classes) {
      vertices += group.size;
      arcs += 1.0 * group.size * group.out_degree;
    }
    constexpr auto kUse = Statistic::Use::kByDefault;
    Statistic triads{"triads", kUse, {}};
    Formula triangles;
    Formula open;
    for (usize type = 0; const Formula& formula : formulas(vertices, arcs)) {
      const std::string_view name = kNames[type++];
      triads.columns.push_back({"triads_" + std::string(name), formula});
      if (name[2] < '2') (name[2] == '0' ? triangles : open).add(formula, 1);
    }
    const auto transitivity = [=](const u64* tallies) {
      return share_of(3 * triangles(tallies), 3 * triangles(tallies) + open(tallies));
    };
    const auto reciprocity = [=](const u64* tallies) {
      return share_of(static_cast<double>(tallies[kMutualDyads]), arcs);
    };
    return {{"triangles", kUse, {{"triangles", triangles}}},
            {"transitivity", kUse, {{"transitivity", transitivity}}},
            {"reciprocity", kUse, {{"reciprocity", reciprocity}}},
            triads};
  }
};

}  // namespace jdmix::measures::triads
