// The kind of a graph, from a file to an export and back.
#include "io/formats_fixture.hpp"
#include "jdmix/ensemble.hpp"
#include "support/models.hpp"

namespace jdmix::test {
namespace {

class Kinds : public Formats {
 protected:
  /// Such as "directed: a>b", with the edges in their stored order; or the message of a refusal.
  std::string shape(const std::string& text, const std::string& file = "graph.txt",
                    std::optional<GraphKind> kind = {}) {
    options_.kind = kind;
    std::string found;
    const std::string error = error_of([&] { found = shape_of(read(text, file).graph().value_or(Graph())); });
    return error == "no error" ? found : error;
  }

  static std::string shape_of(const Graph& graph) {
    std::set<std::string> edges;
    for (const auto [u, v] : graph.edges())
      edges.insert(graph.vertices().label(u) + ">" + graph.vertices().label(v));
    return fmt::format("{}: {}", name(graph.kind()), fmt::join(edges, " "));
  }

  std::string notes(const std::string& text, const std::string& file = "graph.txt") {
    options_.kind.reset();
    return fmt::format("{}", fmt::join(reading_notes(read(text, file)), "; "));
  }
};

TEST_F(Kinds, AreKeptWhereAFileDeclaresArcs) {
  const std::string nodes = R"(<node id="1"/><node id="2"/><node id="3"/>)";
  const std::string arcs = R"(<edge source="2" target="1"/><edge source="2" target="3"/>)";
  for (
      const std::string& text :
      {"# Directed graph\n2 1\n2 3\n"s, "% asym unweighted\n2 1\n2 3\n"s,
       "*Vertices 3\n*Arcs\n2 1\n2 3\n*Edges\n"s, "*Vertices 3\n*Matrix\n0 0 0\n1 0 1\n0 0 0\n"s,
       ",1,2,3\n1,0,0,0\n2,1,0,1\n3,0,0,0\n"s,
       "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n2 1\n2 3\n"s,
       "graph [ directed 1 node [ id 1 ] node [ id 2 ] node [ id 3 ] edge [ source 2 target 1 ] edge [ source 2 target 3 ] ]"s,
       fmt::format(R"(<graphml><graph edgedefault="directed">{}{}</graph></graphml>)", nodes, arcs),
       fmt::format(R"(<gexf><graph defaultedgetype="directed">{}{}</graph></gexf>)", nodes, arcs)}) {
    EXPECT_EQ(shape(text), "directed: 2>1 2>3") << text;
    EXPECT_EQ(shape(text, "graph.txt", GraphKind::kUndirected), "undirected: 1>2 2>3") << text;
  }
  EXPECT_EQ(shape("*Vertices 3\n*Arcs\n2 1\n*Edges\n2 3\n"), "directed: 2>1 2>3 3>2");
}

TEST_F(Kinds, AreUndirectedWithANoteWhereArcsSayNothing) {
  const std::string mutual = "# Directed graph\n1 2\n2 1\n3 2\n2 3\n";
  EXPECT_EQ(shape(mutual), "undirected: 1>2 2>3");
  EXPECT_THAT(notes(mutual), AllOf(HasSubstr("every arc is mutual"), Not(HasSubstr("dropped"))));
  EXPECT_EQ(shape(mutual, "graph.txt", GraphKind::kDirected), "directed: 1>2 2>1 2>3 3>2");
  const std::string triangle = ",a,b,c\na,0,1,1\nb,0,0,1\nc,0,0,0\n";
  EXPECT_EQ(shape(triangle), "undirected: a>b a>c b>c");
  EXPECT_THAT(notes(triangle), HasSubstr("triangular"));
  EXPECT_EQ(shape(triangle, "graph.txt", GraphKind::kDirected), "directed: a>b a>c b>c");
  EXPECT_THAT(notes("1 2\n2 1\n2 3\n"),
              AllOf(HasSubstr("1 of its 2 pairs stand both ways"), HasSubstr("--kind directed")));
  EXPECT_THAT(notes("1 2\n1 2\n3 2\n"), Not(HasSubstr("both ways")));
}

TEST_F(Kinds, AreBipartiteWithTheLeftEndFirst) {
  EXPECT_EQ(shape("x a\nx b\ny a\n", "graph.txt", GraphKind::kBipartite), "bipartite: x>a x>b y>a");
  EXPECT_EQ(shape("site_id,species_id\n1,1\n1,2\n2,1\n", "graph.csv", GraphKind::kBipartite),
            "bipartite: left 1>right 1 left 1>right 2 left 2>right 1");
  const auto with_sides = [](const std::string& attribute, const std::string& more) {
    return fmt::format(
        "graph [ node [ id 1 {0} 1 ] node [ id 2 {0} 0 ] node [ id 3 {0} 1 ] edge [ source 1 target 2 ] edge [ "
        "source 2 target 3 ] {1} ]",
        attribute, more);
  };
  for (const char* attribute : {"bipartite", "type"}) {
    EXPECT_EQ(shape(with_sides(attribute, "")), "bipartite: 2>1 2>3");
    EXPECT_EQ(shape(with_sides(attribute, ""), "graph.txt", GraphKind::kUndirected), "undirected: 1>2 2>3");
    EXPECT_THAT(shape(with_sides(attribute, "directed 1")), HasSubstr("no null model keeps both"));
  }
  const std::string odd_cycle = with_sides("bipartite", "edge [ source 1 target 3 ]");
  EXPECT_THAT(notes(odd_cycle), HasSubstr("ignored the two sides"));
  EXPECT_THAT(shape(odd_cycle, "graph.txt", GraphKind::kBipartite), HasSubstr("lies within one side"));
}

TEST_F(Kinds, ComeWithBareDegrees) {
  const auto degrees = [&](const std::string& text, std::optional<GraphKind> kind) {
    options_.kind = kind;
    const DegreeSequence found = degree_sequence_of(read(text, "list.degrees").graph().value_or(Graph()));
    return fmt::format("{} {}", found.first, found.second);
  };
  for (const char* text : {"2\n1\n1\n", "degree\r\n2.0\r\n1.0\r\n1.0\r\n", "[2, 1, 1]", "# a path\n2 1 1\n"})
    EXPECT_EQ(degrees(text, {}), "[2, 1, 1] []") << text;
  EXPECT_EQ(degrees("0 2\n1 0\n1 0\n", GraphKind::kDirected), "[0, 1, 1] [2, 0, 0]");
  EXPECT_EQ(degrees("out_degree,in_degree\n2,0\n0,1\n0,1\n", GraphKind::kDirected), "[0, 1, 1] [2, 0, 0]");
  EXPECT_EQ(degrees("2 1\n1 1 1\n", GraphKind::kBipartite), "[2, 1] [1, 1, 1]");
  EXPECT_THAT(shape("0 2\n1 0\n1 0\n", "list.degrees"), HasSubstr("neither one column nor one row"));
  EXPECT_THAT(shape("2\n-1\n", "list.degrees"), HasSubstr("line 2"));
  for (const char* text : {"1\n#N/A\n1\n", "NA\n1\n1\n", "1\n\"\"\n1\n", "1,,1\n"})
    EXPECT_THAT(shape(text, "list.degrees"), HasSubstr("a degree is missing")) << text;
}

TEST_F(Kinds, ComeWithADirectedJdm) {
  const Jdm path = read("0:1 1:1 1\n1:1 1:1 1\n1:1 1:0 1\n", "path.jdm").jdm();
  EXPECT_EQ(path, Jdm(graph_of_kind(GraphKind::kDirected, 4, {{0, 1}, {1, 2}, {2, 3}})));
  std::ostringstream text;
  write_jdm(text, path);
  EXPECT_EQ(read(text.str()).jdm(), path);
  EXPECT_THAT(refusal("0:1 1 1\n", "mixed.jdm"), HasSubstr("each is in:out"));
}

TEST_F(Kinds, SurviveAFolderAMergeAndAnExport) {
  std::mt19937_64 random(149);
  for (const Null null : kOtherNulls) {
    const Input input(random_graph(null.kind, 11, 0.7, random));
    const fs::path root = folder_ / describe(null);
    const auto run = [&](const char* name, SampleRange samples, Null of) {
      return write_ensemble(input, options_for(of, 8), root / name, {samples, true, true, {}});
    };
    run("whole", {0, 6}, null);
    run("first", {0, 2}, null);
    run("rest", {2, 4}, null);
    merge_ensembles({root / "first", root / "rest"}, root / "merged");
    EXPECT_EQ(folder_contents(root / "merged"), folder_contents(root / "whole"));
    EXPECT_TRUE(verify_ensemble(root / "merged").passed());
    EXPECT_EQ(run("whole", {0, 6}, null).samples_made, 0);
    EXPECT_THAT(error_of([&] { run("whole", {0, 6}, {null.kind, null.model, true}); }),
                HasSubstr("whether samples are connected"));

    const Graph sample = graph_of_kind(null.kind, 11, Sampler(input, options_for(null, 8)).sample({3, 1})[0]);
    for (const std::string& format : graph_formats()) {
      const fs::path file = root / format / ("sample." + format);
      export_samples(Ensemble(root / "merged"), {{3, 1}}, format, file);
      ReadOptions reading;
      if (format == "csv" || (format == "edges" && !sample.is_directed())) reading.kind = null.kind;
      const Graph back = read_input(file, reading).graph().value_or(Graph());
      EXPECT_EQ(back.kind(), null.kind) << format;
      EXPECT_EQ(back.edges(), sample.edges()) << describe(null) << ", " << format;
    }
  }
}

}  // namespace
}  // namespace jdmix::test
