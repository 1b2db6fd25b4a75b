#include <cmath>

#include "model/degree_sequence.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace jdmix::test {
namespace {

using Lists = std::pair<std::vector<u64>, std::vector<u64>>;

/// The number of graphs with each degree sequence.
std::map<Lists, u32> count_by_degrees(GraphKind kind, u32 vertices) {
  std::mt19937_64 unused(0);
  const Edges pairs = random_graph(kind, vertices, 1, unused).edges();
  std::map<Lists, u32> counts;
  for (u32 chosen = 0; chosen < u32{1} << pairs.size(); ++chosen) {
    Edges edges;
    for (usize pair = 0; pair < pairs.size(); ++pair) {
      if ((chosen >> pair & 1) != 0) edges.push_back(pairs[pair]);
    }
    const DegreeSequence degrees = degree_sequence_of(graph_of_kind(kind, vertices, edges));
    ++counts[{degrees.first, degrees.second}];
  }
  return counts;
}

TEST(DegreeSequences, AreRealizedExactlyIfSomeGraphHasThem) {
  struct Shape {
    GraphKind kind;
    u32 vertices, first, second, values;
  };
  for (const Shape shape : {Shape{GraphKind::kUndirected, 5, 5, 0, 6},
                            {GraphKind::kDirected, 4, 4, 4, 4},
                            {GraphKind::kBipartite, 6, 3, 3, 5}}) {
    const auto counts = count_by_degrees(shape.kind, shape.vertices);
    for (u32 code = 0; code < std::pow(shape.values, shape.first + shape.second); code += kSlowdown > 1 ? 7 : 1) {
      DegreeSequence degrees{shape.kind, {}};
      for (u32 place = 0, rest = code; place < shape.first + shape.second; ++place, rest /= shape.values)
        (place < shape.first ? degrees.first : degrees.second).push_back(rest % shape.values);
      const auto known = counts.find({degrees.first, degrees.second});
      if (known == counts.end()) {
        ASSERT_THAT(error_of([&] { Input{degrees}; }), testing::HasSubstr("not graphical")) << code;
        continue;
      }
      const Input input(degrees);
      const DegreeSequence made = degree_sequence_of(input.graph().value_or(Graph()));
      ASSERT_EQ(Lists(made.first, made.second), known->first);
      ASSERT_EQ(has_one_realization(arc_counts_of(input)), known->second == 1) << code;
    }
  }
}

TEST(DegreeSequences, NameTheConditionThatFails) {
  using testing::HasSubstr;
  const auto refusal = [](const DegreeSequence& degrees) { return error_of([&] { Input{degrees}; }); };
  EXPECT_THAT(refusal({GraphKind::kUndirected, {1, 1, 1}}), HasSubstr("their sum is 3"));
  EXPECT_THAT(refusal({GraphKind::kUndirected, {3, 3, 1, 1}}),
              HasSubstr("Gallai: the 2 highest degrees sum to 6"));
  EXPECT_THAT(refusal({GraphKind::kUndirected, {~u64{0}, 1}}), HasSubstr("only 1 other vertices"));
  EXPECT_THAT(refusal({GraphKind::kDirected, {1, 0}, {1, 0}}), HasSubstr("Fulkerson"));
  EXPECT_THAT(refusal({GraphKind::kBipartite, {2, 0}, {2, 0}}), HasSubstr("Gale and Ryser"));
}

TEST(DirectedJdms, AreRealizedByTheConstruction) {
  std::mt19937_64 random(148);
  for (u32 trial = 0; trial < 500; ++trial) {
    Graph graph = random_graph(GraphKind::kDirected, 3 + trial % 12, 0.05 + 0.1 * (trial % 10), random);
    if (trial % 3 == 0) graph = with_random_colors(graph, 2, random);
    const Jdm jdm(Jdm(graph).entries(), true);
    EXPECT_EQ(jdm.blocks(), Jdm(graph).blocks());
    EXPECT_EQ(Jdm(balanced_realization(jdm)), jdm) << trial;
  }
  EXPECT_THAT(error_of([] { Jdm({{2, 1, 2, "", "", "", 1, 0}}, true); }),
              testing::HasSubstr("0 arcs in and 2 arcs out"));
  EXPECT_THAT(error_of([] { Jdm({{2, 2, 1, "", "", "", 1, 1}}, true); }),
              testing::HasSubstr("1 vertices allow 0 edges"));
}

}  // namespace
}  // namespace jdmix::test
