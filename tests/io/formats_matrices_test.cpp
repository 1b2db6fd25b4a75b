// Adjacency and incidence matrices.
#include "io/formats_fixture.hpp"

namespace jdmix::test {
namespace {

TEST_F(Formats, AdjacencyMatricesAreReadWithOrWithoutNames) {
  for (const char* text :
       {"0,1,1,0\n1,0,0,0\n1,0,0,0\n0,0,0,0\n", "0 2.5 1e-3 0\n2.5 0 0 0\n1e-3 0 0 0\n0.0 0 0 0\n",
        "0,1,1,0\n0,0,0,0\n0,0,0,0\n0,0,0,0\n", "id,1,2,3,4\n1,0,1,1,0\n2,1,0,0,0\n3,1,0,0,0\n4,0,0,0,0\n",
        "1,2,3,4\n0,1,1,0\n1,0,0,0\n1,0,0,0\n0,0,0,0\n", "1,0,1,1,0\n2,1,0,0,0\n3,1,0,0,0\n4,0,0,0,0\n",
        ",X1,X2,X3,X4\n1,0,1,1,0\n2,1,0,0,0\n3,1,0,0,0\n4,0,0,0,0\n"}) {
    EXPECT_EQ(graph(text), "1-2 1-3 +4") << text;
  }
  for (const char* text :
       {",a,b,c\na,0,1,1\nb,1,0,0\nc,1,0,0\n", "a,b,c\n0,1,1\n1,0,0\n1,0,0\n", "a,0,1,1\nb,1,0,0\nc,1,0,0\n",
        "\"a\" \"b\" \"c\"\n\"a\" 0 1 1\n\"b\" 1 0 0\n\"c\" 1 0 0\n", "who;c;a;b\na;0,5;0;2\nb;0;2;0\nc;0;0,5;0\n",
        "Friends\n,a,b,c\na,-,1,1\nb,1,-,\nc,1,,-\n",
        ",a,b,c\na,NA,TRUE,TRUE\nb,TRUE,NA,FALSE\nc,TRUE,FALSE,NA\n"}) {
    EXPECT_EQ(graph(text), "a-b a-c") << text;
  }
  EXPECT_EQ(graph(",Al.Cox,Di.Fox\nAl Cox,0,1\nDi Fox,1,0\n"), "Al Cox-Di Fox");
  EXPECT_THAT(reading_notes(read("0 1 1\n1 0 0\n1 0 0\n")),
              ElementsAre("read as an adjacency matrix of 3 rows and 3 columns, with no names"));
  EXPECT_EQ(read("0 1 1\n1 0 0\n0 1 0\n").kind(), GraphKind::kDirected);
}

TEST_F(Formats, IncidenceMatricesHaveTwoSides) {
  for (const char* text :
       {",x,y,z\na,1,0,1\nb,0,1,1\n", "site\tx\ty\tz\na\t4\t0\t2\nb\t0\t9\t1\n", "x y z\na 1 0 3\nb 0 1 1\n"})
    EXPECT_EQ(graph(text), "a-x a-z b-y b-z") << text;
  EXPECT_EQ(graph("1 0 0 1\n0 1 1 0\n"), "column 1-row 1 column 2-row 2 column 3-row 2 column 4-row 1");
  EXPECT_EQ(graph(",x,y,z\n7,1,0,0\n8,0,1,0\n9,1,0,1\n"), "7-x 8-y 9-x 9-z");
}

TEST_F(Formats, TheSidesOfABipartiteFileAreColorsSoThatSamplesKeepThem) {
  const auto colors_of = [&](const std::string& text) {
    const Jdm jdm = read(text).jdm();
    for (const JdmEntry& entry : jdm.entries()) EXPECT_NE(entry.color_k.front(), entry.color_l.front()) << text;
    return jdm.color_names();
  };
  const std::string matrix = ",x,y\na,1,1\nb,1,1\n";
  for (const std::string& text :
       {matrix, "*Vertices 4 2\n*Edges\n1 3\n1 4\n2 3\n2 4\n"s, "% bip\n1 1\n1 2\n2 1\n2 2\n"s,
        "%%MatrixMarket matrix coordinate pattern general\n2 3 2\n1 1\n2 2\n"s}) {
    EXPECT_THAT(colors_of(text), ElementsAre("left", "right"));
  }
  EXPECT_THAT(reading_notes(read("*Vertices 3 2\n*Edges\n1 2\n1 3\n")),
              ElementsAre("read as Pajek", HasSubstr("within one")));
  options_.colors = write("colors.txt", "a red\nb blue\nx red\ny red\n");
  EXPECT_THAT(colors_of(matrix), ElementsAre("left blue", "left red", "right red"));
}

TEST_F(Formats, UncertainMatricesAreAskedAbout) {
  expect_question("1 2 3\n2 3 1\n3 1 2\n", "matrix or an edge list", "--columns", {.columns = {"1", "2"}},
                  "1-2 1-3 2-3");
  expect_question("0 2 5\n3 0 0\n0 0 0\n", "matrix or an edge list", "--input-format matrix", {.format = "matrix"},
                  "1-2 1-3");
  expect_question("1 1 0\n0 0 1\n0 0 0\n", "neither symmetric", "--input-format incidence",
                  {.format = "incidence"}, "column 1-row 1 column 2-row 1 column 3-row 2 +row 3");
  expect_question(",fox,owl,hare\nhare,1,1,0\ngrass,0,0,1\n", "same names", "--input-format adjacency",
                  {.format = "adjacency"}, "fox-hare grass-hare hare-owl");
  expect_question(",A,B,C\nann,0,1,1\nbob,1,0,0\ncy,1,0,0\n", "different names", "--input-format adjacency",
                  {.format = "adjacency"}, "ann-bob ann-cy");
  expect_question(",A,B,C\na,0,1,1\nb,0,0,0\nc,0,0,0\n", "but for capitals", "--input-format adjacency",
                  {.format = "adjacency"}, "a-b a-c");
  EXPECT_THAT(refusal("x,y\n1,0\n0,1\n1,1\n1,0\n0,1\n"), HasSubstr("matrix or an edge list"));
  expect_question(",a,b,c\na,0,1,NA\nb,1,0,1\nc,NA,1,0\n", "line 2", "--missing skip", {.skip_missing = true},
                  "a-b b-c");
  EXPECT_EQ(graph_with({.format = "incidence", .header = true, .row_names = true}, "0,5,6\n9,1,0\n8,2,2\n"),
            "5-8 5-9 6-8");
}

TEST_F(Formats, BadMatricesGetTheirCause) {
  EXPECT_THAT(refusal("a,b,c,d\n0,1,1,0\n1,0,0,0\n"), HasSubstr("cut short"));
  EXPECT_THAT(refusal("0 1 1 0\n1 0 0 0\n1 0 0 1\n0 0\n"), AllOf(HasSubstr("line 4"), HasSubstr("2 fields")));
  EXPECT_THAT(refusal(",a,b\na,0,x\nb,1,0\n"),
              AllOf(HasSubstr("line 2"), HasSubstr("'x' of the matrix is not a number")));
  EXPECT_THAT(refusal(",x,y,z\na,1,0,1\na,0,1,1\n"), HasSubstr("repeated"));
  EXPECT_THAT(refusal(",x,y,Total\na,1,0,1\nb,1,1,2\n"), HasSubstr("totals"));
  EXPECT_THAT(refusal(",x,y,All\na,1,0,1\nb,1,1,2\nAll,2,1,3\n"), HasSubstr("totals"));
  EXPECT_THAT(graph_with({.format = "matrix"}, "0 2 x 3\n2 0 1 0\n1 1 0 0\n3 0 0 0\n"),
              HasSubstr("could name its columns"));
  EXPECT_THAT(graph_with({.format = "matrix"}, "0 1 1\n1 x 0\n"), HasSubstr("not a number"));
  EXPECT_THAT(graph_with({.format = "adjacency"}, "0 1 1\n1 0 0\n"), HasSubstr("is square"));
}

}  // namespace
}  // namespace jdmix::test
