// `--resume` and `merge` join the samples of any two runs of one version. So a change that alters these checksums
// must raise the version in CMakeLists.txt, and only then replace them.
#include <cmath>

#include "io/ensemble/disk.hpp"
#include "jdmix/compare.hpp"
#include "support/models.hpp"
#include "support/planted.hpp"
#include "support/scratch.hpp"

namespace jdmix::test {
namespace {

using Checksums = std::map<std::string, std::string>;

constexpr std::string_view kPinnedVersion = "0.2.0";

Checksums pinned_checksums() {
  return {{"all, paper", "4c3b0321f2012d9e"},
          {"all, paper, by hand", "72a128d0a9abeeb0"},
          {"all, paper, from a hub", "84e89dfdb1f947bb"},
          {"all, swap", "53fd4d36184a894a"},
          {"all, swap, by hand", "65b2530506602681"},
          {"all, swap, from a hub", "d030fa1baf3cb2ea"},
          {"all, sweep", "3f4fc84846a0d7ad"},
          {"all, sweep, by hand", "cec54cbbfd67443d"},
          {"all, sweep, from a hub", "8c47d5bf5a5beadd"},
          {"balanced, factor", "be0624a206d2feec"},
          {"balanced, paper", "811044f238167c61"},
          {"balanced, paper, by hand", "a29d6ffbc539b9ef"},
          {"balanced, swap", "f7bed4faae65ce29"},
          {"balanced, swap, by hand", "56ef3b4a923454ef"},
          {"balanced, sweep", "26a5cdcba3fee078"},
          {"balanced, sweep, by hand", "a7fbdef653559a11"}};
}

/// Between them they have stars, dense and complete blocks, colours, rare rows, and classes that trade.
std::vector<Graph> pinned_graphs() {
  std::mt19937_64 random(71);
  return {karate(), heavy_tailed_graph(300, 3, random),
          with_random_colors(random_graph(30, 0.8, random), 2, random), rare_rows(12, 4, 2).graph,
          nearly_complete(12).graph};
}

Checksums checksums_of_this_build() {
  std::map<std::string, std::string> bytes;
  for (const Graph& graph : pinned_graphs()) {
    const Input input(graph);
    const auto append_to = [&](const std::string& name) {
      return [&bytes, name](const Batch& batch) { bytes[name] += as_text(batch.edges); };
    };
    for (const Way way : kAllWays) {
      Options options = options_for(way.space, way.method, 0x1234'5678'9ABC'DEF0);
      Sampler(input, options).run({{31, 2}}, {}, append_to(describe(way)));
      CompareOptions from_a_hub;
      from_a_hub.samples = 2;
      from_a_hub.hub = true;
      from_a_hub.receive = append_to(describe(way) + ", from a hub");
      if (way.space == Space::kAll) std::ignore = compare(input, options, from_a_hub);
      if (way.method == Method::kFactor) continue;
      options.steps = way.method == Method::kPaper ? static_cast<Steps>(std::pow(graph.vertex_count(), 4)) : 1000;
      Sampler(input, options).run({{31, 2}}, {}, append_to(describe(way) + ", by hand"));
    }
  }
  for (auto& [name, text] : bytes) text = checksum_of(text);
  return bytes;
}

TEST(PinnedBytes, AreThoseOfThisVersion) {
  EXPECT_EQ(version(), kPinnedVersion);
  EXPECT_EQ(checksums_of_this_build(), pinned_checksums());
}

TEST(PinnedBytes, AreThoseOfThisVersionUnderTheOtherModels) {
  Checksums checksums;
  const auto add = [&](const Graph& graph, Null null) {
    std::string& checksum = checksums[describe(null)];
    Sampler(Input(graph), options_for(null, 72)).run({{31, 1}}, {}, [&](const Batch& batch) {
      checksum = checksum_of(checksum + std::string(as_text(batch.edges)));
    });
  };
  for (const Null null : kOtherNulls) {
    for (u64 number = 0; number < 6; ++number) {
      std::mt19937_64 random(number);
      add(random_graph(null.kind, 20 + 30 * static_cast<u32>(number),
                       0.9 / static_cast<double>(1 + number * number), random),
          null);
    }
  }
  for (const Model model : {Model::kJdm, Model::kDegrees}) {
    for (u64 number = 0; number < 6; ++number)
      add(barely_connected_graph(GraphKind::kUndirected, number).graph, {GraphKind::kUndirected, model, true});
  }
  EXPECT_EQ(checksums, (Checksums{{"bipartite_degrees", "30423b631f2559b4"},
                                  {"bipartite_jdm", "4d318aeba99272d0"},
                                  {"connected_undirected_degrees", "82013aa35541dd98"},
                                  {"connected_undirected_jdm", "443d674936700c48"},
                                  {"directed_degrees", "cb95ddb69e809d79"},
                                  {"directed_jdm", "2fad8c98972911ed"},
                                  {"undirected_degrees", "30dcf951ac005330"}}));
}

}  // namespace
}  // namespace jdmix::test
