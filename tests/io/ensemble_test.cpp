#include "jdmix/ensemble.hpp"

#include "analysis/sample_checker.hpp"
#include "io/ensemble/disk.hpp"
#include "jdmix/files.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace jdmix::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kSecondShard = "edges-000000000000010.npy";

class Folders : public WithScratch {
 protected:
  Folders() { options_.statistics = {"triangles", "clustering"}; }

  /// In shards of ten samples.
  WriteSummary run(const std::string& name, SampleRange samples = {0, 35}, bool resume = false,
                   const Observer& observer = {}) {
    return write_ensemble(input_, options_, folder_ / name, {samples, true, resume, {}, u64{10} * 78 * 4},
                          observer);
  }

  std::vector<std::string> faults(const std::string& name) { return verify_ensemble(folder_ / name).faults; }

  Input input_{karate()};
  Options options_ = options_for(Space::kAll, Method::kSweep, 121);
};

TEST_F(Folders, HoldTheSamplersSamples) {
  run("out", {7, 20});
  EXPECT_THAT(folder_contents(folder_ / "out"),
              ElementsAre(testing::Key("edges-000000000000007.npy"), testing::Key(kSecondShard),
                          testing::Key("edges-000000000000020.npy"), testing::Key("input.jdm"),
                          testing::Key("manifest.json"), testing::Key("stats.csv"), testing::Key("vertices.csv")));
  EXPECT_TRUE(faults("out").empty());
  const Ensemble ensemble(folder_ / "out");
  std::vector<Edges> stored;
  ensemble.read({8, 18}, [&](const Batch& batch) {
    for (u64 index = 0; index < batch.samples.count; ++index) stored.push_back(batch.edges_of(index));
  });
  EXPECT_EQ(stored, Sampler(input_, options_).sample({8, 18}));
  EXPECT_EQ(ensemble.statistics()[2], count_triangles(34, stored[0]));
  EXPECT_THAT(error_of([&] { ensemble.require_samples({20, 8}); }), HasSubstr("holds the samples 7 to 26"));
}

TEST_F(Folders, AreNeverOverwritten) {
  write("mine/notes.txt", "precious");
  run("out");
  const auto before = folder_contents(folder_ / "out");
  EXPECT_THAT(error_of([&] { run("out"); }), HasSubstr("not empty"));
  EXPECT_THAT(error_of([&] { run("mine", {0, 5}, true); }), HasSubstr("no run to resume"));
  EXPECT_THAT(error_of([&] { run("mine/notes.txt"); }), HasSubstr("is a file"));
  EXPECT_EQ(folder_contents(folder_ / "out"), before);
  EXPECT_THAT(folder_contents(folder_ / "mine"), ElementsAre(testing::Pair("notes.txt", "precious")));
}

TEST_F(Folders, HaveOneWriterAtATime) {
  run("out");
  const FolderLock other(folder_ / "out");
  EXPECT_THAT(error_of([&] { run("out", {0, 35}, true); }), HasSubstr("another process"));
}

TEST_F(Folders, AreNotStartedWithoutRoom) {
  EXPECT_THAT(error_of<MachineError>([&] { run("out", {0, 100'000'000'000'000}); }), HasSubstr("of disk space"));
  EXPECT_FALSE(fs::exists(folder_ / "out"));
}

TEST_F(Folders, GiveTheFinishedShardsOfAnUnfinishedRun) {
  run("whole");
  const auto cut_short_at = [&](const std::string& name, const char* shard) {
    const auto block = [&](const Note& note) {
      if (note.starts_with("device")) fs::create_directories(folder_ / name / shard);
    };
    EXPECT_THROW(run(name, {0, 35}, false, {{}, block, {}}), MachineError);
  };
  cut_short_at("cut", "edges-000000000000030.npy.part");
  fs::remove(folder_ / "cut" / kSecondShard);
  std::vector<Note> notes;
  const Ensemble cut(folder_ / "cut", {{}, [&](const Note& note) { notes.push_back(note); }, {}});
  EXPECT_FALSE(cut.is_finished());
  EXPECT_THAT(notes, ElementsAre(testing::Field(&Note::level, Note::Level::kWarning)));
  EXPECT_THAT(notes.at(0), HasSubstr("20 of 35"));
  EXPECT_THAT(cut.ranges(), ElementsAre(SampleRange{0, 10}, SampleRange{20, 10}));

  const Ensemble whole(folder_ / "whole");
  std::vector<double> statistics = whole.statistics();
  statistics.resize(60);
  statistics.erase(statistics.begin() + 20, statistics.begin() + 40);
  EXPECT_EQ(cut.statistics(), statistics);
  export_samples(cut, {}, "csv", folder_ / "of-cut");
  export_samples(whole, cut.ranges(), "csv", folder_ / "of-whole");
  EXPECT_EQ(folder_contents(folder_ / "of-cut").size(), 20);
  EXPECT_EQ(folder_contents(folder_ / "of-cut"), folder_contents(folder_ / "of-whole"));
  EXPECT_THAT(faults("cut"), ElementsAre(HasSubstr("unfinished")));

  cut_short_at("empty", "edges-000000000000000.npy.part");
  EXPECT_THAT(error_of([&] { Ensemble(folder_ / "empty"); }), HasSubstr("0 of 35"));
}

TEST_F(Folders, ResumeToTheBytesOfAnUnbrokenRun) {
  run("whole", {0, 35}, true);
  fs::create_directories(folder_ / "broken");
  const auto block_third_shard = [&](const std::string& note) {
    if (note.starts_with("device")) fs::create_directories(folder_ / "broken" / "edges-000000000000020.npy.part");
  };
  EXPECT_THROW(run("broken", {0, 35}, false, {{}, block_third_shard, {}}), MachineError);
  EXPECT_THAT(faults("broken"), ElementsAre(AllOf(HasSubstr("unfinished"), HasSubstr("20 of 35"))));
  fs::remove(folder_ / "broken" / "edges-000000000000020.npy.part");
  fs::remove(folder_ / "broken" / kSecondShard);

  options_.seed.reset();
  EXPECT_EQ(run("broken", {0, 35}, true).samples_made, 25);
  EXPECT_EQ(folder_contents(folder_ / "broken"), folder_contents(folder_ / "whole"));
  EXPECT_EQ(run("broken", {0, 35}, true).samples_made, 0);
  EXPECT_EQ(folder_contents(folder_ / "broken"), folder_contents(folder_ / "whole"));
}

TEST_F(Folders, DoNotResumeAnotherRun) {
  run("out");
  const auto refusal = [&](const std::function<void()>& change) {
    const Options options = options_;
    change();
    std::string message = error_of([&] { run("out", {0, 35}, true); });
    options_ = options;
    return message;
  };
  EXPECT_THAT(refusal([&] { options_.seed = 1; }), HasSubstr("the seed (121 and 1)"));
  EXPECT_THAT(refusal([&] { options_.method = Method::kSwap; }), HasSubstr("the method"));
  EXPECT_THAT(refusal([&] { options_.space = Space::kBalanced; }), HasSubstr("the space"));
  EXPECT_THAT(refusal([&] { options_.tolerance = 0.1; }), HasSubstr("the tolerance"));
  EXPECT_THAT(refusal([&] { options_.steps = 5; }), HasSubstr("the run length"));
  EXPECT_THAT(refusal([&] { options_.statistics.clear(); }), HasSubstr("the statistics"));
  EXPECT_THAT(error_of([&] { run("out", {0, 36}, true); }), HasSubstr("the sample numbers"));
  EXPECT_THAT(refusal([&] { input_ = Input(Graph(34, Sampler(input_, options_).sample({0, 1})[0])); }),
              HasSubstr("the input"));
}

TEST_F(Folders, VerifyNamesTheFileAndTheSample) {
  run("out");
  const std::string shard = read_file(folder_ / "out" / kSecondShard);
  const std::string path = std::string("out/") + kSecondShard;
  std::string flipped = shard;
  flipped[128 + 3 * 78 * 4 + 10] ^= 1;
  write(path, flipped);
  EXPECT_THAT(faults("out"), ElementsAre(HasSubstr("010.npy does not match its checksum"),
                                         HasSubstr("010.npy, sample 13: vertex")));
  write(path, shard.substr(0, 1000));
  EXPECT_THAT(faults("out"), ElementsAre(AllOf(HasSubstr(kSecondShard), HasSubstr("cut short"))));
  fs::remove(folder_ / path);
  EXPECT_THAT(faults("out"), ElementsAre(AllOf(HasSubstr(kSecondShard), HasSubstr("No such file"))));
  write(path, shard);

  for (const std::string name : {"input.jdm", "vertices.csv", "stats.csv", "manifest.json"}) {
    const std::string original = read_file(folder_ / "out" / name);
    std::string changed = original;
    changed[original.find("12")] ^= 2;
    write("out/" + name, changed);
    EXPECT_THAT(faults("out"), Contains(HasSubstr(name)));
    write("out/" + name, original);
  }
  write("out/edges-x.npy", shard);
  EXPECT_THAT(faults("out"), ElementsAre(HasSubstr("not part of this ensemble")));
}

TEST(SampleChecker, SeesWhatTheOtherModelsKeep) {
  const auto fault = [](const Graph& graph, Null null, const Edges& edges) {
    const Input input(graph);
    const Plan plan{.run_length = {}, .kind = null.kind, .model = null.model, .connected = null.connected};
    SampleChecker::Scratch scratch;
    return SampleChecker(input.jdm(), VertexFacts::of(input), plan)
        .fault_in({{0, 1}, edges.size(), 4, std::as_bytes(std::span(edges)), {}, {}}, 0, scratch);
  };
  constexpr Null kArcs{GraphKind::kDirected, Model::kDegrees};
  const Graph path = graph_of_kind(kArcs.kind, 4, {{0, 1}, {1, 2}, {2, 3}});
  const Edges split{{0, 3}, {1, 2}, {2, 1}};
  EXPECT_EQ(fault(path, kArcs, split), "");
  EXPECT_EQ(fault(path, {kArcs.kind, Model::kJdm}, split), "it has another JDM");
  EXPECT_EQ(fault(path, {kArcs.kind, Model::kDegrees, true}, split), "it is not connected");
  EXPECT_THAT(fault(path, kArcs, {{1, 0}, {1, 2}, {2, 3}}), HasSubstr("too many edges"));
  EXPECT_THAT(fault(path, kArcs, {{0, 2}, {1, 1}, {2, 3}}), HasSubstr("loop"));
  constexpr Null kMargins{GraphKind::kBipartite, Model::kDegrees};
  const Graph pairs = graph_of_kind(kMargins.kind, 4, {{0, 2}, {1, 3}});
  EXPECT_EQ(fault(pairs, kMargins, {{0, 3}, {1, 2}}), "");
  EXPECT_THAT(fault(pairs, kMargins, {{0, 1}, {2, 3}}), HasSubstr("left to right"));
}

TEST(SampleChecker, SeesEachKindOfFault) {
  const Graph cycles(7, {{0, 2}, {2, 3}, {1, 3}, {4, 5}, {5, 6}, {4, 6}});
  const auto fault_in = [&](const Edges& edges, Space space = Space::kAll) {
    SampleChecker::Scratch scratch;
    return SampleChecker(Jdm(cycles), {{}, cycles.degrees()}, {.space = space, .run_length = {}})
        .fault_in({{0, 1}, 6, 4, std::as_bytes(std::span(edges)), {}, {}}, 0, scratch);
  };
  const Edges short_path{{0, 2}, {1, 2}, {3, 4}, {4, 5}, {5, 6}, {3, 6}};
  EXPECT_EQ(fault_in(cycles.edges(), Space::kBalanced), "");
  EXPECT_EQ(fault_in(short_path), "");
  EXPECT_EQ(fault_in(short_path, Space::kBalanced), "it is not balanced");
  EXPECT_EQ(fault_in({{0, 1}, {2, 3}, {3, 4}, {4, 5}, {5, 6}, {2, 6}}), "it has another JDM");
  EXPECT_THAT(fault_in({{0, 2}, {2, 3}, {3, 4}, {1, 4}, {5, 6}, {6, 5}}), HasSubstr("repeated"));
  EXPECT_THAT(fault_in({{0, 2}, {2, 3}, {3, 4}, {4, 5}, {1, 5}, {6, 6}}), HasSubstr("loop"));
  EXPECT_THAT(fault_in({{0, 2}, {2, 3}, {3, 4}, {4, 5}, {1, 5}, {6, 7}}), HasSubstr("does not exist"));
}

TEST_F(Folders, MergeIntoTheFolderOfASingleRun) {
  run("whole");
  run("a", {0, 13});
  run("b", {13, 9});
  run("c", {22, 13});
  EXPECT_TRUE(merge_ensembles({folder_ / "c", folder_ / "a", folder_ / "b"}, folder_ / "merged").empty());
  EXPECT_EQ(folder_contents(folder_ / "merged"), folder_contents(folder_ / "whole"));
  EXPECT_THAT(merge_ensembles({folder_ / "a", folder_ / "c"}, folder_ / "gappy"), ElementsAre(SampleRange{13, 9}));
  EXPECT_TRUE(faults("gappy").empty());
  EXPECT_THAT(error_of([&] { merge_ensembles({folder_ / "b", folder_ / "whole"}, folder_ / "no"); }),
              HasSubstr("overlap"));
  options_.seed = 5;
  run("d", {35, 1});
  EXPECT_THAT(error_of([&] { merge_ensembles({folder_ / "c", folder_ / "d"}, folder_ / "no"); }),
              HasSubstr("the seed"));
  EXPECT_FALSE(fs::exists(folder_ / "no"));
}

TEST_F(Folders, ExportWithTheirLabels) {
  const std::vector<std::string> labels{"=cmd()", "a,b", "東京", "", "alone"};
  Graph square(5, {{0, 1}, {1, 2}, {2, 3}, {0, 3}}, {labels, {}, {}});
  square.set_colors({"@x", "y z", "@x", "y z", "y z"});
  input_ = Input(square);
  run("out", {0, 12});
  const Ensemble ensemble(folder_ / "out");
  EXPECT_EQ(ensemble.vertices().labels, labels);
  EXPECT_EQ(ensemble.vertices().color_names, square.vertices().color_names);
  EXPECT_THAT(read_file(folder_ / "out/vertices.csv"), HasSubstr("0,'=cmd(),2,'@x\n"));

  EXPECT_THAT(export_samples(ensemble, {{9, 2}}, "mtx", folder_ / "many"),
              ElementsAre(folder_ / "many/sample-09.mtx", folder_ / "many/sample-10.mtx"));
  EXPECT_EQ(read_file(folder_ / "many/vertices.csv"), read_file(folder_ / "out/vertices.csv"));
  export_samples(ensemble, {{3, 1}}, "gml", folder_ / "one.gml");
  EXPECT_EQ(read_input(folder_ / "one.gml").graph().value_or(Graph()).edges(), square.edges());
  EXPECT_THAT(error_of([&] { export_samples(ensemble, {{3, 1}}, "gml", folder_ / "one.gml"); }),
              HasSubstr("not be overwritten"));
}

// Every release must open this folder. Never make it again.
TEST_F(Folders, OfFormatVersion1Open) {
  const fs::path stored = "tests/data/ensemble-v1";
  EXPECT_TRUE(verify_ensemble(stored).passed());
  const Ensemble ensemble(stored);
  EXPECT_THAT(ensemble.ranges(), ElementsAre(SampleRange{5, 3}));
  EXPECT_EQ(ensemble.plan().seed, 1);
  EXPECT_THAT(ensemble.vertices().color_names, ElementsAre("Mr. Hi", "Officer"));
  ensemble.read({5, 1}, [&](const Batch& batch) {
    EXPECT_EQ(count_triangles(34, batch.edges_of(0)), ensemble.statistics()[0]);
  });

  fs::copy(stored, folder_ / "newer");
  std::string manifest = read_file(stored / "manifest.json");
  write("newer/manifest.json",
        manifest.replace(manifest.find("\"format_version\": 1"), 19, "\"format_version\": 3"));
  EXPECT_THAT(error_of([&] { faults("newer"); }), HasSubstr("use a newer jdmix"));
}

}  // namespace
}  // namespace jdmix::test
