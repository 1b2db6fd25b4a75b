// These need published graphs: JDMIX_GRAPHS names a folder with NAME.edges.gz in clean/, directed/ and bipartite/,
// and as-found/ for the files as their publishers give them.
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "analysis/sample_checker.hpp"
#include "jdmix/compare.hpp"
#include "jdmix/diagnose.hpp"
#include "jdmix/files.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace jdmix::test {
namespace {

class RealGraphs : public testing::Test {
 protected:
  void SetUp() override {
    const char* folder = std::getenv("JDMIX_GRAPHS");  // NOLINT(concurrency-mt-unsafe)
    if (folder == nullptr) GTEST_SKIP() << "JDMIX_GRAPHS is not set";
    folder_ = folder;
    if (folder_.filename() == "clean") folder_ = folder_.parent_path();
  }

  [[nodiscard]] Input clean(const std::string& name) const {
    return read_input(folder_ / "clean" / (name + ".edges.gz"));
  }

  static std::vector<NullTest> measure(const Input& input, Options options, std::vector<std::string> statistics,
                                       u64 samples) {
    options.statistics = std::move(statistics);
    return compare(input, options, {samples, false, {}, {}}).statistics;
  }

  static std::vector<NullTest> observed(const Input& input, std::vector<std::string> statistics) {
    Options options = options_for(Space::kAll, Method::kSweep, 0);
    options.steps = 0;
    return measure(input, options, std::move(statistics), 1);
  }

  static nlohmann::json references() {
    return nlohmann::json::parse(read_file("tests/data/graph_statistics.json")).at("graphs");
  }

  fs::path folder_;
};

TEST_F(RealGraphs, HaveTheStatisticsThatIgraphGives) {
  const auto graphs = references();
  for (const auto& [name, expected] : graphs.items()) {
    usize matched = 0;
    for (const NullTest& test : observed(clean(name), statistic_names())) {
      if (!expected.contains(test.name)) continue;
      const double value = expected.at(test.name);
      EXPECT_NEAR(test.observed.value_or(-1), value, 1e-11 * value) << name << ", " << test.name;
      ++matched;
    }
    EXPECT_EQ(matched, expected.size());
  }
}

TEST_F(RealGraphs, GiveValidSamplesFromSmallReplicas) {
  const auto graphs = references();
  for (const auto& [name, unused] : graphs.items()) {
    const Input input = clean(name);
    for (const Way way : {kAllWays[0], kAllWays[4]}) {
      const Sampler sampler(input, options_for(way.space, way.method, 101));
      EXPECT_LE(sampler.replica_bytes(), 48 * input.jdm().edge_count()) << name << ", " << describe(way);
      const SampleChecker checker(input.jdm(), VertexFacts::of(input), {.space = way.space, .run_length = {}});
      SampleChecker::Scratch scratch;
      sampler.run({{0, 2}}, {}, [&](const Batch& batch) { EXPECT_EQ(checker.fault_in(batch, 0, scratch), ""); });
    }
  }
}

// In `all`, from graph-tool's random_rewire; in `balanced`, from a plain swap chain that uses no decomposition.
TEST_F(RealGraphs, HaveTheReferenceMeansOfTriangles) {
  struct Reference {
    const char* name;
    Way way;
    u64 samples;
    double mean;
    double error;
  };
  for (const Reference& known : {Reference{"karate", kAllWays[4], 100'000, 29.398, 0.014},
                                 Reference{"karate", kAllWays[0], 400'000, 29.391, 0.005},
                                 Reference{"football", kAllWays[4], 20'000, 158.37, 0.11},
                                 Reference{"football", kAllWays[0], 80'000, 152.64, 0.04},
                                 Reference{"ego-facebook", kAllWays[4], 400, 474'080, 22}}) {
    const NullTest test = measure(clean(known.name), options_for(known.way.space, known.way.method, 102),
                                  {"triangles"}, known.samples)[0];
    const double error = test.sd.value_or(0) / std::sqrt(known.samples);
    std::cout << known.name << ", " << describe(known.way) << ": " << test.mean.value_or(0) << " +- " << error
              << "\n";
    EXPECT_NEAR(test.mean.value_or(0), known.mean, 4 * std::hypot(error, known.error));
  }
}

// The references are from long runs of igraph's rewire, and for the directed JDM of a plain swap chain.
TEST_F(RealGraphs, HaveTheReferenceMeansUnderTheOtherModels) {
  struct Reference {
    std::string file;
    Null null;
    std::string statistic, column;
    double mean, error;
    double scale = 1;
  };
  constexpr Null kDegrees{GraphKind::kUndirected, Model::kDegrees};
  constexpr Null kArcs{GraphKind::kDirected, Model::kDegrees};
  constexpr Null kDirectedJdm{GraphKind::kDirected, Model::kJdm};
  constexpr Null kMargins{GraphKind::kBipartite, Model::kDegrees};
  constexpr double kPairsOfWorm = 2345 / 2.0;
  for (const Reference& known :
       {Reference{"clean/karate", kDegrees, "triangles", "triangles", 39.309, 0.032},
        {"clean/football", kDegrees, "triangles", "triangles", 157.53, 0.18},
        {"clean/polblogs", kDegrees, "triangles", "triangles", 66'779, 53},
        {"directed/ecoli", kArcs, "triads", "triads_030T", 7.568, 0.047},
        {"directed/ecoli", kDirectedJdm, "triads", "triads_030T", 16.148, 0.070},
        {"directed/celegans-neural", kArcs, "triads", "triads_030T", 1842.1, 2.2},
        {"directed/celegans-neural", kArcs, "reciprocity", "reciprocity", 55.22, 0.19, kPairsOfWorm},
        {"directed/celegans-neural", kDirectedJdm, "triads", "triads_030T", 1649.7, 1.1},
        {"directed/celegans-neural", kDirectedJdm, "reciprocity", "reciprocity", 150.82, 0.12, kPairsOfWorm},
        {"bipartite/mite", kMargins, "four_cycles", "four_cycles", 90'928, 11},
        {"bipartite/sipoo", kMargins, "four_cycles", "four_cycles", 2093.5, 0.8}}) {
    ReadOptions reading;
    reading.kind = known.null.kind;
    const Input input = read_input(folder_ / (known.file + ".edges.gz"), reading);
    const u64 samples = std::min<u64>(10'000'000 / input.jdm().edge_count(), 10'000);
    const auto tests = measure(input, options_for(known.null, 106), {known.statistic}, samples);
    const NullTest& test = *std::ranges::find(tests, known.column, &NullTest::name);
    const double mean = known.scale * test.mean.value_or(0);
    const double error = known.scale * test.sd.value_or(0) / std::sqrt(samples);
    std::cout << known.file << ", " << describe(known.null) << ", " << known.column << ": " << mean << " +- "
              << error << "\n";
    EXPECT_NEAR(mean, known.mean, 4 * std::hypot(error, known.error));
  }
}

TEST_F(RealGraphs, KeepOnlyTheExactShareOfTheirEdges) {
  for (const auto& [name, share] : {std::pair("football", 0.099444), std::pair("ego-facebook", 0.150759)}) {
    const Input input = clean(name);
    EXPECT_NEAR(input.jdm().mean_overlap() / static_cast<double>(input.jdm().edge_count()), share, 1e-6);
    for (const Way way : {kAllWays[0], kAllWays[4]}) {
      const NullTest test = measure(input, options_for(way.space, way.method, 103), {"overlap"}, 100)[0];
      EXPECT_NEAR(test.mean.value_or(0), input.jdm().mean_overlap(), kMostZ * test.sd.value_or(0) / 10);
    }
  }
}

TEST_F(RealGraphs, FailTheDiagnosisAfterTenBalancedSwapsPerEdge) {
  Options options = options_for(Space::kBalanced, Method::kSwap, 104);
  options.steps_per_edge = 10;
  EXPECT_THAT(diagnose(clean("ego-facebook"), options, {24, 2}).failures,
              testing::Contains(testing::HasSubstr("by their margins")));
}

TEST_F(RealGraphs, AreReadAsTheyArePublished) {
  const std::map<std::string, std::pair<u64, double>> edges_and_triangles{
      {"karate.graphml", {78, 45}},
      {"out.dolphins", {159, 95}},
      {"lesmis.gml", {254, 467}},
      {"football.gml", {613, 810}},
      {"ca-netscience.mtx", {914, 921}},
      {"USAir97.net", {2126, 12'181}},
      {"jazz.graph", {2742, 17'899}},
      {"power-US-Grid.mtx", {6594, 651}},
      {"collaboration_network_of_arxiv_general_relativity_category.txt", {14'484, 48'260}},
      {"polblogs.graph", {16'715, 101'043}},
      {"as-22july06.gml", {48'436, 46'873}},
      {"facebook_combined.txt", {88'234, 1'612'010}},
      {"email-Enron.txt.gz", {183'831, 727'044}}};
  for (const auto& [name, expected] : edges_and_triangles) {
    const Input input = read_input(folder_ / "as-found" / name);
    EXPECT_EQ(input.jdm().edge_count(), expected.first) << name;
    EXPECT_EQ(observed(input, {"triangles"})[0].observed, expected.second) << name;
  }
}

}  // namespace
}  // namespace jdmix::test
