#include "jdmix/jdm.hpp"

#include <set>

#include "model/construction.hpp"
#include "support/reference.hpp"
#include "support/scratch.hpp"

namespace jdmix::test {
namespace {

using testing::HasSubstr;
using Lines = std::vector<std::array<u64, 3>>;

std::string refusal(const Lines& lines) {
  return error_of([&] { jdm_of(lines); });
}

TEST(Graph, DropsAndCountsLoopsAndRepeats) {
  const Graph graph(4, {{0, 1}, {1, 0}, {1, 1}, {3, 2}, {1, 2}});
  EXPECT_EQ(graph.edges(), (Edges{{0, 1}, {1, 2}, {2, 3}}));
  EXPECT_EQ(graph.dropped_loops(), 1);
  EXPECT_EQ(graph.dropped_repeats(), 1);
  EXPECT_EQ(Jdm(graph), jdm_of({{1, 2, 2}, {2, 2, 1}}));
  EXPECT_THAT(error_of([] { Graph(2, {{0, 2}}); }), HasSubstr("only 2 vertices"));
}

TEST(Jdm, NamesTheConditionThatFails) {
  EXPECT_THAT(refusal({{1, 2, 1}}), HasSubstr("degree 2 has 1 edge end, not a multiple of 2"));
  EXPECT_THAT(refusal({{2, 2, 2}}), HasSubstr("2 vertices allow 1 edge, and 2 are asked"));
  EXPECT_THAT(refusal({{2, 4, 4}}), HasSubstr("2 x 1 vertices allow 2 edges, and 4 are asked"));
  EXPECT_THAT(refusal({{1, 2, 2}, {2, 1, 4}}), HasSubstr("given as 2 and as 4"));
  EXPECT_THAT(refusal({{0, 1, 1}}), HasSubstr("degree 0"));
  EXPECT_THAT(refusal({{1, 1, u64{1} << 40}}), HasSubstr("past the limit"));
  EXPECT_EQ(jdm_of({{1, 2, 2}, {2, 1, 2}}).edge_count(), 2);
}

// Five edges touch at most ten vertices, so trying all graphs of so few edges decides every such matrix.
TEST(Jdm, IsGraphicalExactlyIfSomeGraphHasIt) {
  constexpr u32 kMostEdges = 5;
  constexpr u64 kMostDegree = 4;
  std::set<Lines> realized;
  Edges edges;
  const std::function<void(u32)> grow = [&](u32 used) {
    Lines lines;
    for (const JdmEntry& entry : Jdm(Graph(used, edges)).entries())
      lines.push_back({entry.k, entry.l, entry.count});
    realized.insert(lines);
    for (u32 v = edges.empty() ? 1 : edges.back().v; v <= used + 1 && edges.size() < kMostEdges; ++v) {
      for (u32 u = !edges.empty() && v == edges.back().v ? edges.back().u + 1 : 0; u < v; ++u) {
        edges.push_back({u, v});
        grow(std::max(used, v + 1));
        edges.pop_back();
      }
    }
  };
  grow(0);

  u32 graphical = 0;
  Lines lines;
  const std::function<void(u64, u64, u64)> fill = [&](u64 k, u64 l, u64 left) {
    if (k > kMostDegree) {
      EXPECT_EQ(refusal(lines) == "no error", realized.contains(lines)) << testing::PrintToString(lines);
      graphical += realized.contains(lines) ? 1 : 0;
      return;
    }
    for (u64 count = 0; count <= left; ++count) {
      if (count > 0) lines.push_back({k, l, count});
      l == kMostDegree ? fill(k + 1, k + 1, left - count) : fill(k, l + 1, left - count);
      if (count > 0) lines.pop_back();
    }
  };
  fill(1, 1, kMostEdges);
  EXPECT_GT(graphical, 40);
}

TEST(Balance, AgreesWithItsDefinition) {
  std::mt19937_64 random(1);
  u32 balanced = 0;
  for (u32 trial = 0; trial < 2000; ++trial) {
    const Graph graph = with_random_colors(random_graph(4 + trial % 9, 0.45, random), 1 + trial % 2, random);
    ASSERT_EQ(is_balanced(graph), is_balanced_like(graph, graph.edges()));
    balanced += is_balanced(graph) ? 1 : 0;
  }
  EXPECT_THAT(balanced, testing::AllOf(testing::Gt(200), testing::Lt(1900)));
}

TEST(Construction, MakesEveryAlmostRegularGraphWithItsHeavyVerticesFirst) {
  for (u32 size = 2; size <= 24; ++size) {
    for (u32 count = 0; count <= size * (size - 1) / 2; ++count) {
      Edges edges;
      append_almost_regular(edges, size, count);
      std::vector<u32> degrees(size, 2 * count / size);
      std::fill_n(degrees.begin(), 2 * count % size, 2 * count / size + 1);
      ASSERT_EQ(edges.size(), count);
      ASSERT_EQ(Graph(size, edges).degrees(), degrees) << size << " vertices, " << count << " edges";
    }
  }
}

TEST(Theorem1, EveryGraphicalJdmHasABalancedRealization) {
  std::mt19937_64 random(2);
  for (u32 trial = 0; trial < 1500; ++trial) {
    Graph graph = random_graph(2 + trial % 40, 0.05 + 0.1 * (trial % 10), random);
    if (trial % 3 == 0) graph = with_random_colors(graph, 3, random);
    const Jdm jdm(graph);
    const Graph built = balanced_realization(jdm);
    ASSERT_EQ(Jdm(built), jdm);
    ASSERT_TRUE(is_balanced_like(built, built.edges()));
  }
}

}  // namespace
}  // namespace jdmix::test
