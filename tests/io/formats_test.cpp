#include <fmt/ranges.h>

#include <set>
#include <sstream>

#include "jdmix/files.hpp"
#include "support/reference.hpp"
#include "support/scratch.hpp"

namespace jdmix::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using namespace std::string_literals;

/// Such as "ann-bob bob-cy +dee", with the isolated vertices last.
std::string outline(const Graph& graph) {
  std::set<std::string> edges;
  for (const Edge& edge : graph.edges()) {
    const std::set ends{graph.vertices().label(edge.u), graph.vertices().label(edge.v)};
    edges.insert(fmt::format("{}", fmt::join(ends, "-")));
  }
  std::string text = fmt::format("{}", fmt::join(edges, " "));
  for (Vertex vertex = 0; const u32 degree : graph.degrees()) {
    if (degree == 0) text.append(" +").append(graph.vertices().label(vertex));
    ++vertex;
  }
  return text;
}

class Formats : public WithScratch {
 protected:
  Input read(const std::string& text, const std::string& name = "graph.txt") {
    return read_input(write(name, text), options_);
  }
  std::string graph(const std::string& text, const std::string& name = "graph.txt") {
    return outline(read(text, name).graph().value_or(Graph()));
  }
  std::string refusal(const std::string& text, const std::string& name = "graph.txt") {
    return error_of([&] { read(text, name); });
  }

  ReadOptions options_;
};

TEST_F(Formats, EdgeListsAreReadHoweverTheyWereSaved) {
  for (const std::string& text : {"1 2\n2 3\n"s,
                                  "1\t2\r\n2\t3"s,
                                  "1,2\r2,3\r"s,
                                  "\xEF\xBB\xBF"
                                  "1;2\n2;3\n"s,
                                  "  1   2 \n\n2\t3\n"s,
                                  "# a\n% b\n1 2 # c\n2 3\n"s,
                                  "source,target\n1,2\n2,3\n"s,
                                  "u v\n1 2\n2 3\n"s,
                                  "\"1\",\"2\"\n\"2\",\"3\"\n"s,
                                  "1, 2\n2, 3\n,,\n"s,
                                  "1.000e+00 2.000e+00\n2.0 3.0\n"s,
                                  "1 2 {}\n2 3 {'weight': 1, 'w': 2}\n"s,
                                  "1 2 0,5\n2 3 1,5\n"s,
                                  "1;2;0,5\n2;3;1,5\n"s,
                                  "1 2 7\n2 3\n"s,
                                  ",a,b\n0,1,2\n1,2,3\n"s,
                                  "Id,Weight,Source,Target\n7,1,1,2\n8,1,2,3\n"s,
                                  "sep=;\n1;2\n2;3\n"s,
                                  "My network,\n\nfrom,to\n1,2\n2,3\n"s,
                                  "from,to\n1,2\nfrom,to\n2,3\n"s,
                                  "1|2\n2|3\n"s,
                                  gzipped("1 2\n") + gzipped("2 3\n")}) {
    EXPECT_EQ(graph(text), "1-2 2-3") << text;
  }
}

TEST_F(Formats, NamesAreKept) {
  EXPECT_EQ(graph("source,target\nann,bob\n"), "ann-bob");
  EXPECT_EQ(graph("ann,bob\nbob,cy\n"), "ann-bob bob-cy");
  EXPECT_EQ(graph("gene1,gene2\nann,bob\nbob,cy\n"), "ann-bob bob-cy");
  EXPECT_EQ(graph("node1 node2\nnode2 node3\n"), "node1-node2 node2-node3");
  EXPECT_EQ(graph("New York,Boston\nBoston,San Jose\n"), "Boston-New York Boston-San Jose");
  EXPECT_EQ(graph("Doe, J.\tRoe, A.\n"), "Doe, J.-Roe, A.");
  EXPECT_EQ(graph("\"a \"\"b\"\"\" c\nc 東京\n"), "a \"b\"-c c-東京");
  EXPECT_EQ(graph("007 7\n7 1.10\n"), "007-7 1.10-7");
  EXPECT_EQ(graph("5000000000 7\n7 3\n3 705032704\n"), "3-7 3-705032704 5000000000-7");
  EXPECT_EQ(graph("123456789012345678901234567890 1\n"), "1-123456789012345678901234567890");
  EXPECT_EQ(graph("% bip unweighted\n1 1\n1 2\n"), "left 1-right 1 left 1-right 2");
}

TEST_F(Formats, WhatIsDroppedIsCountedAndTold) {
  const Input messy = read("0 1\n1 0\n1 1\n1 2\n2 3\n");
  EXPECT_EQ(messy.jdm(), jdm_of({{1, 2, 2}, {2, 2, 1}}));
  EXPECT_THAT(reading_notes(messy), ElementsAre("dropped 1 loop", "dropped 1 repeated edge"));
  EXPECT_THAT(reading_notes(read("u v\n1 2\n")), ElementsAre("ignored the header 'u v'"));
  const std::string weighted = "ann bob 2.5\nbob cy 1\ncy dee 4\n";
  EXPECT_EQ(graph(weighted), "ann-bob bob-cy cy-dee");
  EXPECT_THAT(reading_notes(read(weighted)), ElementsAre(HasSubstr("ignored edge weights")));
}

TEST_F(Formats, AmbiguousTablesAreRefusedWithTheOptionThatSettlesThem) {
  for (const char* matrix : {"0,1,1\n1,0,0\n1,0,0\n", ",a,b,c\na,0,1,1\nb,1,0,0\nc,1,0,0\n",
                             "0 2.5 0 1\n2.5 0 3 0\n0 3 0 0\n1 0 0 0\n"}) {
    EXPECT_THAT(refusal(matrix), HasSubstr("adjacency matrix"));
  }
  EXPECT_THAT(refusal("Boston Paris\nNew York Boston\n"), AllOf(HasSubstr("line 2"), HasSubstr("double quotes")));
  EXPECT_THAT(refusal("0 1 2 3\n1 2\n"), HasSubstr("adjacency lists"));
  EXPECT_THAT(refusal("#a #b\nc #b\n"), HasSubstr("comments or edges"));
  EXPECT_THAT(refusal("source target\nsource a\n"), HasSubstr("--header"));
  for (const char* missing : {"NA", "#N/A"}) {
    EXPECT_THAT(refusal(fmt::format("1,2\n2,3\n{},3\n3,4\n4,5\n", missing)),
                AllOf(HasSubstr("line 3"), HasSubstr("missing value")));
  }
  const std::string sized = "4 3\n1 2\n2 3\n3 4\n";
  EXPECT_THAT(refusal(sized), HasSubstr("--header"));
  options_.header = true;
  EXPECT_EQ(graph(sized), "1-2 2-3 3-4");
  options_.header = false;
  EXPECT_EQ(graph("source target\nsource a\n"), "a-source source-target");
}

TEST_F(Formats, BadFilesGetTheirCauseAndLine) {
  EXPECT_THAT(refusal("1 2\n\n3\n"), AllOf(HasSubstr("line 3"), HasSubstr("two ends")));
  EXPECT_THAT(refusal("a,b\nb,\"c\n"), AllOf(HasSubstr("line 2"), HasSubstr("never closed")));
  EXPECT_THAT(refusal("a Jos\xE9\n"), HasSubstr("not UTF-8"));
  EXPECT_THAT(refusal("\xFF\xFE"
                      "1\0 \0"s),
              HasSubstr("UTF-16"));
  EXPECT_THAT(refusal("BZh91AY&SY"), HasSubstr("bzip2"));
  EXPECT_THAT(reading_notes(read("")), ElementsAre("the input has no edges"));
  EXPECT_THAT(error_of([&] { std::ignore = read_input(folder_ / "missing"); }), HasSubstr("No such file"));
  const std::string packed = gzipped(read_file("examples/karate.edges"));
  for (usize length = 2; length < packed.size(); length += 7)
    EXPECT_THAT(refusal(packed.substr(0, length)), HasSubstr("cut short"));
}

TEST_F(Formats, MatrixMarket) {
  EXPECT_EQ(graph("%MatrixMarket matrix coordinate pattern symmetric\n% note\n4 4 2\n2 1\n3 2\n"), "1-2 2-3 +4");
  EXPECT_EQ(graph("3 3 3\n1 2 0.5\n2 1 0.5\n2 3 0\n", "bare.mtx"), "1-2 +3");
  EXPECT_EQ(graph("%%MatrixMarket matrix coordinate pattern general\n1 2 2\n1 1\n1 2\n"),
            "column 1-row 1 column 2-row 1");
  EXPECT_THAT(refusal("%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n"), HasSubstr("cut short"));
  EXPECT_THAT(refusal("%%MatrixMarket matrix coordinate pattern general\n3 3 1\n1 4\n"), HasSubstr("line 3"));
  EXPECT_THAT(refusal("%%MatrixMarket matrix array real general\n2 2\n"), HasSubstr("dense array"));
}

TEST_F(Formats, Metis) {
  EXPECT_EQ(graph("% note\n5 2 0\n3 \n\n 1 4\n3\n\n", "a.graph"), "1-3 3-4 +2 +5");
  EXPECT_EQ(graph("3 2 011 2\n7 7 2 9\n7 7 1 9 3 4\n7 7 2 4\n", "a.graph"), "1-2 2-3");
  EXPECT_THAT(refusal("3 2\n2\n1 3\n", "a.graph"), HasSubstr("not a whole METIS graph"));
  EXPECT_THAT(refusal("2 3\n1 2\n1 2\n2 1\n", "a.graph"), HasSubstr("--input-format edges"));
}

TEST_F(Formats, Pajek) {
  EXPECT_EQ(graph("% note\n*Vertices 3\n1 \"a b\" 0.1 0.2\n2 c\n3 d\n*Arcs\n*Edges\n1 2 0.5\n"), "a b-c +d");
  EXPECT_EQ(graph("*network x\n*vertices 3\n*Edgeslist\n1 2 3\n*Partition p\n*Vertices 3\n1\n1\n2\n"), "1-2 1-3");
  EXPECT_EQ(graph("*Vertices 3 1\n*Matrix\n1 1\n"), "1-2 1-3");
  EXPECT_EQ(graph("*Vertices 2\n1 same\n2 same\n*Edges\n1 2\n"), "1-2");
}

TEST_F(Formats, Gml) {
  EXPECT_EQ(graph("Creator \"x [\"\ngraph\n[ # note\n edge [ source 7 target 5 ] node [ id 5 label \"A&#38;M\" "
                  "graphics [ id 1 ] ]"
                  " node [ id 7 label \"caf&#233; &amp; co\" ] node [ id 9 label \"z\" ] ]"),
            "A&M-café & co +z");
  EXPECT_THAT(refusal("graph [ node [ id 1 ]\nedge [ source 1 target 2 ] ]"), HasSubstr("no node has that id"));
  EXPECT_THAT(refusal("graph [ node [ id 1 ]\nnode [ id 2 ]"), AllOf(HasSubstr("line 2"), HasSubstr("cut short")));
}

TEST_F(Formats, Graphml) {
  const std::string opening =
      R"(<?xml version="1.0"?><graphml><key id="d0" for="node" attr.name="name"/><graph edgedefault="directed">)";
  const std::string body =
      R"(<node id="n0"><data key="d0">a&lt;</data></node><node id="n1"><data key="d0">b</data><data key="y"><y:node/></data></node>)"
      R"(<edge source="n0" target="n1"/>)";
  EXPECT_EQ(graph(opening + body + "</graph></graphml>"), "a<-b");
  EXPECT_THAT(reading_notes(read(opening + body + "</graph></graphml>")), ElementsAre("ignored edge directions"));
  EXPECT_THAT(refusal(opening + body), HasSubstr("not whole XML"));
  EXPECT_THAT(refusal(R"(<?xml version="1.0"?><!DOCTYPE g [<!ENTITY a "aa">]><graphml/>)"),
              HasSubstr("entities are not read"));
  EXPECT_THAT(refusal(R"(<?xml version="1.0"?><gexf/>)"), HasSubstr("not GraphML"));
}

TEST_F(Formats, Jdms) {
  const Jdm path = jdm_of({{1, 2, 2}, {2, 2, 1}});
  for (const char* text :
       {"1 2 2\n2 2 1\n", "# note\n1 2 2.0 # more\n2 1 2e0\n2 2 1#x\n", "k,l,count\n1,2,2\n2,2,1\n3,3,0\n"}) {
    EXPECT_EQ(read(text, "a.jdm").jdm(), path) << text;
  }
  EXPECT_THAT(refusal("1 2 2\n2 1 4\n", "a.jdm"), AllOf(HasSubstr("line 2"), HasSubstr("symmetric")));
  EXPECT_THAT(refusal("1 2 2\n2 2\n", "a.jdm"), AllOf(HasSubstr("line 2"), HasSubstr("k l count")));
  EXPECT_THAT(refusal("1 2 0.25\n", "a.jdm"), HasSubstr("normalized"));
  EXPECT_THAT(refusal(R"({"1": {"2": 2}})"), HasSubstr("jdm-networkx"));
  options_.format = "jdm-networkx";
  EXPECT_EQ(read(R"({"1":{"2":2},"2":{"1":2.0,"2":2}})").jdm(), path);
  EXPECT_THAT(refusal(R"({"1":{"2":4},"2":{"1":2}})"), HasSubstr("not symmetric"));
  EXPECT_THAT(refusal(R"({"2":{"2":3}})"), HasSubstr("must be even"));
  options_.format = "jdm-igraph";
  EXPECT_EQ(read("0 2\n2 1\n").jdm(), path);
  EXPECT_EQ(read("0,2,0\n2,1,0\n0,0,0\n").jdm(), path);
  EXPECT_THAT(refusal("0 0.4\n0.4 0.2\n"), HasSubstr("normalized"));
  options_.format = "jdm-graph-tool";
  EXPECT_EQ(read("0 0 0\n0 0 2\n0 2 2\n").jdm(), path);
}

TEST_F(Formats, Colors) {
  options_.colors = write("colors.csv", "vertex,group\na,dark red\nb,blue\nc,dark red\nabsent,blue\n");
  const Input input = read("a b\nb c\n");
  EXPECT_THAT(input.jdm().color_names(), ElementsAre("blue", "dark red"));
  EXPECT_THAT(refusal("a b\nb dee\n"), HasSubstr("no colour for the vertex 'dee'"));
  options_.colors = write("twice.txt", "a x\na y\nb x\n");
  EXPECT_THAT(refusal("a b\n"), HasSubstr("two colours"));

  options_.colors.clear();
  std::ostringstream text;
  write_jdm(text, input.jdm());
  EXPECT_EQ(read(text.str()).jdm(), input.jdm());
}

TEST_F(Formats, WhatIsWrittenIsReadBack) {
  const std::vector<std::string> labels{"plain", "a,b", "say \"hi\"", "two words", " padded ", "<&>", "=1+1",
                                        "'=x",   "-3",  "#tag",       "東京",      "{x}",      "a\nb"};
  Edges edges;
  for (u32 vertex = 1; vertex < labels.size(); ++vertex) edges.push_back({vertex - 1, vertex});
  for (const std::string& format : graph_formats()) {
    for (const usize count : {labels.size(), labels.size() - 1}) {
      const Graph written(count, {edges.begin(), edges.begin() + static_cast<int>(count) - 1},
                          {{labels.begin(), labels.begin() + static_cast<int>(count)}, {}, {}});
      std::ostringstream text;
      const GraphWriter writer(written.vertex_count(), written.vertices(), format);
      writer.write(text, written.edges());
      if (writer.holds_labels()) {
        EXPECT_EQ(graph(text.str()), outline(written)) << format;
      } else {
        EXPECT_EQ(read(text.str()).graph().value_or(Graph()).edges(), written.edges()) << format;
      }
      EXPECT_EQ(text.str().find("\n=1"), std::string::npos) << "a spreadsheet would run this";
    }
  }
  for (const std::string& format : jdm_formats()) {
    std::ostringstream text;
    write_jdm(text, Jdm(karate()), options_.format = format);
    EXPECT_EQ(read(text.str()).jdm(), Jdm(karate())) << format;
  }
}

TEST_F(Formats, InputPastALimitIsRefused) {
  EXPECT_THAT(refusal("*Vertices 99999999999\n"), HasSubstr("past the limit"));
  EXPECT_THAT(refusal("3 3 99999999999\n", "a.mtx"), HasSubstr("past the limit"));
  EXPECT_THAT(refusal("1 1 1e15\n", "a.jdm"), HasSubstr("past the limit"));
  std::string gml = "graph [";
  std::string xml = "<graphml>";
  for (int depth = 0; depth < 100; ++depth) gml += " a [", xml += "<a>";
  EXPECT_THAT(refusal(gml), HasSubstr("nested past the limit"));
  EXPECT_THAT(refusal(xml), HasSubstr("nested past the limit"));
  options_.limits = {.line_bytes = 100, .total_bytes = 5000, .edge_records = 3};
  EXPECT_THAT(refusal("1 2\n2 3\n3 4\n4 5\n5 6\n"), AllOf(HasSubstr("line 4"), HasSubstr("limit of 3")));
  EXPECT_THAT(refusal("1 " + std::string(200, 'x')), HasSubstr("longer than the limit"));
  EXPECT_THAT(refusal(gzipped(std::string(9000, '\n'))), HasSubstr("past the limit of 4.9 KiB"));
}

// The fuzzers go much further; their seeds are mangled here in every run.
TEST_F(Formats, MangledFilesAreReadOrRefusedCleanly) {
  std::mt19937_64 random(111);
  u32 refused = 0;
  for (const std::string& format : input_formats()) {
    const std::string original = read_file(fs::path("tests/fuzz/seeds") / (format == "csv" ? "edges" : format));
    options_.format = format;
    ASSERT_EQ(refusal(original), "no error") << format;
    for (u32 trial = 0; trial < 150; ++trial) {
      std::string text = original;
      text.replace(random() % text.size(), random() % 4, original.substr(random() % text.size(), random() % 4));
      refused += refusal(text) == "no error" ? 0 : 1;
    }
  }
  EXPECT_GT(refused, 300);
}

}  // namespace
}  // namespace jdmix::test
