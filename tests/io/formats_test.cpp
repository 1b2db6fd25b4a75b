#include <boost/algorithm/string/replace.hpp>
#include <sstream>

#include "io/formats_fixture.hpp"

namespace jdmix::test {
namespace {

TEST_F(Formats, MatrixMarket) {
  EXPECT_EQ(graph("%MatrixMarket matrix coordinate pattern symmetric\n% note\n4 4 2\n2 1\n3 2\n"), "1-2 2-3 +4");
  EXPECT_EQ(graph("3 3 3\n1 2 0.5\n2 1 0.5\n2 3 0\n", "bare.mtx"), "1-2 +3");
  EXPECT_EQ(graph("%%MatrixMarket matrix coordinate pattern general\n1 2 2\n1 1\n1 2\n"),
            "column 1-row 1 column 2-row 1");
  EXPECT_THAT(refusal("%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n"), HasSubstr("cut short"));
  EXPECT_THAT(refusal("%%MatrixMarket matrix coordinate pattern general\n3 3 1\n1 4\n"), HasSubstr("line 3"));
  EXPECT_EQ(graph("%%MatrixMarket matrix array real general\n2 1\n0\n1\n"), "column 1-row 2 +row 1");
  EXPECT_EQ(graph("%%MatrixMarket matrix array real symmetric\n3 3\n0\n1\n0\n0\n2\n0\n"), "1-2 2-3");
  EXPECT_THAT(refusal("%%MatrixMarket matrix array real general\n2 2\n1\n"), HasSubstr("cut short"));
}

TEST_F(Formats, Metis) {
  EXPECT_EQ(graph("% note\n5 2 0\n3 \n\n 1 4\n3\n\n", "a.graph"), "1-3 3-4 +2 +5");
  EXPECT_EQ(graph("3 2 011 2\n7 7 2 9\n7 7 1 9 3 4\n7 7 2 4\n", "a.graph"), "1-2 2-3");
  EXPECT_THAT(refusal("3 2\n2\n1 3\n", "a.graph"), HasSubstr("not a whole METIS graph"));
  EXPECT_THAT(refusal("2 3\n1 2\n1 2\n2 1\n", "a.graph"), HasSubstr("--input-format csv"));
  EXPECT_EQ(graph("3 2 10 0\n9 2\n9 1 3\n9 2\n", "a.graph"), "1-2 2-3");
}

TEST_F(Formats, Pajek) {
  EXPECT_EQ(graph("% note\n*Vertices 3\n1 \"a b\" 0.1 0.2\n2 c\n3 d\n*Arcs\n*Edges\n1 2 0.5\n"), "a b-c +d");
  EXPECT_EQ(graph("*network x\n*vertices 3\n*Edgeslist\n1 2 3\n*Partition p\n*Vertices 3\n1\n1\n2\n"), "1-2 1-3");
  EXPECT_EQ(graph("*Vertices 3 1\n*Matrix\n1 1\n"), "1-2 1-3");
  EXPECT_EQ(graph("*Vertices 2\n1 same\n2 same\n*Edges\n1 2\n"), "1-2");
  EXPECT_EQ(graph("*Partition p\n*Vertices 2\n1\n2\n*Network n\n*Vertices 3\n*Arcslist\n-1 -2 3\n"), "1-2 1-3");
  EXPECT_THAT(refusal("*Vertices 3\n*Matrix\n0 1 1\n1 0 0\n"), HasSubstr("6 of its 9 cells"));
  EXPECT_THAT(refusal("*Vertices 3\n*Edge\n1 2\n"), AllOf(HasSubstr("line 2"), HasSubstr("no section")));
}

TEST_F(Formats, Gml) {
  EXPECT_EQ(graph("Creator \"x [\"\ngraph\n[ # note\n edge [ source 7 target 5 ] node [ id 5 label \"A&#38;M\" "
                  "graphics [ id 1 ] ]"
                  " node [ id 7 label \"caf&#233; &amp; co\" ] node [ id 9 label \"z\" ] ]"),
            "A&M-café & co +z");
  EXPECT_EQ(graph("graph [ node [ id 01 label \"&nbsp;&Ntilde;&yuml;\" ] node [ id +2 label \"&x;\" ] edge [ "
                  "source 1 target 002 ] ]"),
            "&x;-\u00A0Ñÿ");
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
  EXPECT_THAT(reading_notes(read(opening + body + "</graph></graphml>")),
              ElementsAre("read as GraphML", HasSubstr("is directed")));
  EXPECT_THAT(refusal(opening + body), HasSubstr("not whole XML"));
  EXPECT_THAT(refusal(R"(<?xml version="1.0"?><!DOCTYPE g [<!ENTITY a "aa">]><graphml/>)"),
              HasSubstr("entities are not read"));
  EXPECT_THAT(refusal(R"(<?xml version="1.0"?><svg/>)"), HasSubstr("opens with 'svg'"));
  EXPECT_EQ(graph(R"(<graphml><key id="k" attr.name="name"/><graph><node id="n0"><data key="k">a</data></node>)"
                  R"(<data key="k">the graph's name</data></graph></graphml>)"),
            " +a");
}

TEST_F(Formats, Gexf) {
  const std::string opening = R"(<?xml version="1.0"?><gexf><graph defaultedgetype="directed"><nodes>)";
  const std::string body =
      R"(<node id="0" label="a&amp;"/><node id="1" label="b"><nodes><node id="2" label="c"/></nodes></node>)"
      R"(</nodes><edges><edge source="0" target="1" weight="2"/></edges>)";
  EXPECT_EQ(graph(opening + body + "</graph></gexf>"), "a&-b +c");
  EXPECT_EQ(read(opening + body + "</graph></gexf>").kind(), GraphKind::kDirected);
  EXPECT_THAT(refusal(opening + body), HasSubstr("not whole XML"));
  EXPECT_THAT(refusal(R"(<gexf><graph><edge source="0" target="1"/></graph></gexf>)"),
              HasSubstr("no node has that id"));
}

TEST_F(Formats, Sif) {
  EXPECT_EQ(graph("a pp b c\nd\nb pd c\n", "a.sif"), "a-b a-c b-c +d");
  EXPECT_EQ(graph("Al Cox\tworks with\tDi Fox\n", "a.sif"), "Al Cox-Di Fox");
  EXPECT_EQ(graph("source\tinteraction\ttarget\na\tpp\tb\n", "a.sif"), "a-b");
  EXPECT_THAT(refusal("a pp b\nb pp\n", "a.sif"), HasSubstr("line 2"));
  EXPECT_THAT(refusal("a pp b 0.5\n", "a.sif"), HasSubstr("weight"));
  EXPECT_THAT(refusal("a\tpp\tb\nb pp c\n", "a.sif"), HasSubstr("one or the other"));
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
  const std::vector<std::string> labels{"plain", "a,b",  "say \"hi\"", "two words", " padded ",
                                        "<&>",   "=1+1", "'=x",        "-3",        "#tag",
                                        "東京",  "{x}",  "NA",         "-",         "a\nb"};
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
  EXPECT_THAT(refusal(boost::replace_first_copy(xml, "graphml", "gexf")), HasSubstr("nested past the limit"));
  std::string wide;
  for (usize field = 0; field <= usize{1} << 20; ++field) wide += "0 ";
  EXPECT_THAT(refusal(wide, "a.sif"), HasSubstr("more fields than the limit"));
  EXPECT_THAT(graph_with({.format = "matrix", .header = false, .row_names = false}, wide),
              HasSubstr("more fields than the limit"));
  options_.limits = {.line_bytes = 100, .total_bytes = 5000, .edge_records = 3};
  EXPECT_THAT(refusal("1 2\n2 3\n3 4\n4 5\n5 6\n"), AllOf(HasSubstr("line 4"), HasSubstr("limit of 3")));
  EXPECT_THAT(refusal("1 " + std::string(200, 'x')), HasSubstr("longer than the limit"));
  EXPECT_THAT(refusal("a pp b c d e\n", "a.sif"), HasSubstr("limit of 3"));
  EXPECT_THAT(refusal("0 1 1\n1 0 1\n1 1 0\n"), HasSubstr("limit of 3"));
  for (const char* kind : {"gzip", "bzip2", "xz", "zstd", "zip"})
    EXPECT_THAT(refusal(packed(kind, {{"a", std::string(9000, '\n')}})), HasSubstr("past the limit of 4.9 KiB"));
}

// The fuzzers go much further; their seeds are mangled here in every run.
TEST_F(Formats, MangledFilesAreReadOrRefusedCleanly) {
  std::mt19937_64 random(111);
  u32 refused = 0;
  for (const std::string& format : input_formats()) {
    const std::string original =
        read_file(fs::path("tests/fuzz/seeds") / (format == "adjacency" ? "matrix" : format));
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
