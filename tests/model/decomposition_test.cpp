#include "jdmix/decomposition.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "jdmix/exact.hpp"
#include "support/reference.hpp"
#include "support/scratch.hpp"

namespace jdmix::test {
namespace {

/// The paper's x: the pairs of a vertex and a class toward which it is heavy.
using Heavy = std::set<std::pair<Vertex, u32>>;

Heavy heavy_cells(const Decomposition& parts) {
  Heavy cells;
  for (const AuxiliaryGraph& part : parts.auxiliary) {
    for (const Edge& edge : part.graph.edges())
      cells.emplace(part.vertices[edge.u], part.columns[edge.v - part.vertices.size()]);
  }
  return cells;
}

/// The x that one swap in one auxiliary graph can lead to.
std::set<Heavy> one_swap_away(const Decomposition& parts) {
  const Heavy cells = heavy_cells(parts);
  std::set<Heavy> found;
  for (const AuxiliaryGraph& part : parts.auxiliary) {
    for (const auto& [a, j] : cells) {
      for (const auto& [b, k] : cells) {
        const bool in_class = std::ranges::count(part.vertices, a) > 0 && std::ranges::count(part.vertices, b) > 0;
        if (!in_class || cells.contains({a, k}) || cells.contains({b, j})) continue;
        Heavy next = cells;
        next.erase({a, j});
        next.erase({b, k});
        next.insert({{a, k}, {b, j}});
        found.insert(next);
      }
    }
  }
  return found;
}

u32 spread(const std::vector<u32>& degrees, usize begin, usize end) {
  if (begin == end) return 0;
  const auto [least, most] = std::minmax_element(&degrees[begin], &degrees[end - 1] + 1);
  return *most - *least;
}

TEST(Spectra, CountNeighborsByClassAndAverageToTheta) {
  const Graph path(5, {{0, 1}, {1, 2}, {2, 3}, {3, 4}});
  using Spectrum = std::vector<SpectrumEntry>;
  EXPECT_EQ(degree_spectra(path),
            (std::vector<Spectrum>{{{1, 1}}, {{0, 1}, {1, 1}}, {{1, 2}}, {{0, 1}, {1, 1}}, {{1, 1}}}));
  EXPECT_DOUBLE_EQ(theta(Jdm(path), 1, 1), 4.0 / 3);  // The diagonal counts twice.
  EXPECT_DOUBLE_EQ(theta(Jdm(path), 1, 0), 2.0 / 3);
  EXPECT_DOUBLE_EQ(theta(Jdm(path), 0, 0), 0);
}

TEST(Definition6, FactorsAreAlmostRegularAndTheirUnionIsTheGraph) {
  std::mt19937_64 random(3);
  for (u32 trial = 0; trial < 60; ++trial) {
    const Input input(with_random_colors(random_graph(10 + trial, 0.3, random), 1 + trial % 2, random));
    const Graph graph(input.vertex_count(),
                      Sampler(input, options_for(Space::kBalanced, Method::kFactor, trial)).sample({0, 1})[0],
                      input.vertices());
    const Decomposition parts = decompose(graph);
    EXPECT_EQ(labelled_union(graph.vertex_count(), parts.factors).edges(), graph.edges());
    for (const FactorGraph& factor : parts.factors) {
      EXPECT_EQ(factor.graph.edges().size(), factor.block.edges);
      EXPECT_EQ(factor.first_side == 0, factor.block.diagonal());
      EXPECT_LE(spread(factor.graph.degrees(), 0, factor.first_side), 1);
      EXPECT_LE(spread(factor.graph.degrees(), factor.first_side, factor.vertices.size()), 1);
    }
    for (const AuxiliaryGraph& part : parts.auxiliary)
      EXPECT_EQ(spread(part.graph.degrees(), 0, part.vertices.size()), 0);
  }
  EXPECT_THAT(error_of([] { std::ignore = decompose(karate()); }), testing::HasSubstr("balanced"));
}

// Part 1 says that the x after a restricted swap is the same or one swap away; part 2, that all of those are
// reached.
TEST(Theorem7, RestrictedSwapsMakeExactlyTheSwapsOfTheAuxiliaryGraphs) {
  usize swaps_seen = 0;
  for (const Jdm& jdm : small_jdms(120, 7, 4)) {
    const ExactChain chain(Input(jdm), Space::kBalanced);
    const auto parts_of = [&](u32 state) {
      return decompose(Graph(jdm.vertex_count(), chain.realization(state).edges(), Input(jdm).vertices()));
    };
    for (u32 state = 0; state < chain.size(); state += 1 + chain.size() / 5) {
      std::set<Heavy> reached;
      for (const auto& move : chain.transitions(state)) reached.insert(heavy_cells(parts_of(move.to)));
      reached.erase(heavy_cells(parts_of(state)));
      ASSERT_EQ(reached, one_swap_away(parts_of(state)));
      swaps_seen += reached.size();
    }
  }
  EXPECT_GT(swaps_seen, 1000);
}

}  // namespace
}  // namespace jdmix::test
