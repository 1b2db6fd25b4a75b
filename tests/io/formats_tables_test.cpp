// Edge lists, and tables of colours.
#include "io/formats_fixture.hpp"

namespace jdmix::test {
namespace {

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
                                  "1 2 0.7\n2 3\n"s,
                                  ",a,b\n0,1,2\n1,2,3\n"s,
                                  "Id,Weight,Source,Target\n7,1,1,2\n8,1,2,3\n"s,
                                  "sep=;\n1;2\n2;3\n"s,
                                  "My network,\n\nfrom,to\n1,2\n2,3\n"s,
                                  "from,to\n1,2\nfrom,to\n2,3\n"s,
                                  "1|2\n2|3\n"s,
                                  "\uFEFF1,2\n\uFEFF2,3\n"s,
                                  "from to\n1 1 2\n2 2 3\n"s,
                                  "\"from\",\"to\"\n\"7\",1,2\n\"4\",2,3\n"s,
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

TEST_F(Formats, VerticesAreOrderedByNumberAndThenByTheBytesOfTheirNames) {
  EXPECT_THAT(read("é,z\nz,longer name 2\nlonger name 10,long\n10,9\n").vertices().labels,
              ElementsAre("9", "10", "long", "longer name 10", "longer name 2", "z", "é"));
}

TEST_F(Formats, TheReadingAndWhatIsDroppedAreTold) {
  const Input messy = read("0 1\n1 0\n1 1\n1 2\n2 3\n");
  EXPECT_EQ(messy.jdm(), jdm_of({{1, 2, 2}, {2, 2, 1}}));
  EXPECT_THAT(reading_notes(messy),
              ElementsAre("read as an edge list, split at each blank: columns 1 and 2, with no header",
                          HasSubstr("both ways"), "dropped 1 loop", "dropped 1 repeated edge"));
  EXPECT_THAT(read("id,u,v\n7,1,2\n").reading, HasSubstr("comma: columns 2 and 3, with the header 'u' and 'v'"));
  const std::string weighted = "ann bob 2.5\nbob cy 1\ncy dee 4\n";
  EXPECT_EQ(graph(weighted), "ann-bob bob-cy cy-dee");
  EXPECT_THAT(reading_notes(read(weighted)), Contains(HasSubstr("ignored edge weights")));
}

TEST_F(Formats, AHeaderNamesTheEndsByWholeWords) {
  for (const char* text :
       {"Source Type,Source,Target Type,Target\nfirm,ann,bank,bob\nfirm,bob,bank,cy\n",
        "tool,from_id,total,to_id\nx,ann,1,bob\ny,bob,2,cy\n",
        "Source,Target,Start,End\nann,bob,1,2\nbob,cy,3,4\n",
        "a,b,start,end\nann,bob,1990,1991\nbob,cy,1991,1994\n",
        "head\trelation\ttail\nann\tlikes\tbob\nbob\tlikes\tcy\n",
        "#Record\tInteractor A\tInteractor B\tMethod\n7\tann\tbob\tx\n8\tbob\tcy\tx\n",
        "\"from\" \"to\"\n\"1\" \"ann\" \"bob\"\n\"2\" \"bob\" \"cy\"\n",
        "\"\",\"V1\",\"V2\"\n\"1\",\"ann\",\"bob\"\n\"2\",\"bob\",\"cy\"\n", "V1,V2\nann,bob\nbob,cy\n",
        "0,1\nann,bob\nbob,cy\n", "person,friend\nann,bob\nbob,cy\n",
        "Friends, as of May, in town\nsource,target\nann,bob\nbob,cy\n",
        ",,\n,Source,Target\n,ann,bob\n,bob,cy\n"}) {
    EXPECT_EQ(graph(text), "ann-bob bob-cy") << text;
  }
  EXPECT_EQ(graph("a,b\nb,c\n"), "a-b b-c");
  EXPECT_EQ(graph("source,target,weight\nsource,sink,2\n"), "sink-source");
}

TEST_F(Formats, TheSuffixAndTheHeaderDecideTheSeparator) {
  EXPECT_EQ(graph("Al B Cox,Room 3\nDi E Fox,Room 3\n", "a.csv"), "Al B Cox-Room 3 Di E Fox-Room 3");
  EXPECT_EQ(graph("Source,Target\nBank of Ea,Fund 2\nBank of Oo,Fund 2\n"), "Bank of Ea-Fund 2 Bank of Oo-Fund 2");
  EXPECT_EQ(graph("From;To\nDoe, J;Roe, A\nRoe, A;Poe, E\n", "a.csv"), "Doe, J-Roe, A Poe, E-Roe, A");
  EXPECT_EQ(graph("a|1,b|2\nb|2,c|3\n", "a.csv"), "a|1-b|2 b|2-c|3");
  EXPECT_EQ(graph("1 2\n2 3\n", "a.csv"), "1-2 2-3");
  EXPECT_EQ(graph("(0, 0) (0, 1) {}\n(0, 1) (1, 1) {'w': 2}\n"), "(0, 0)-(0, 1) (0, 1)-(1, 1)");
  EXPECT_EQ(graph(R"("say \"a b\"" "c")"), "c-say \"a b\"");
  expect_question("0,0 0,1\n0,1 1,1\n", "several ways", "--separator blank", {.separator = "blank"},
                  "0,0-0,1 0,1-1,1");
  EXPECT_THAT(refusal("(1, 2)\n(2, 3)\n"), HasSubstr("brackets"));
}

TEST_F(Formats, UncertainColumnsAreAskedFor) {
  const ReadOptions last_two{.columns = {"2", "3"}};
  expect_question("ann likes bob\nbob knows cy\ncy likes ann\n", "  'ann' 'likes' 'bob'\n", "--columns 1,3",
                  {.columns = {"1", "3"}}, "ann-bob ann-cy bob-cy");
  expect_question("1,7,8\n2,8,9\n3,9,7\n", "number the rows", "--columns 2,3", last_two, "7-8 7-9 8-9");
  expect_question("20 1 2\n20 2 3\n40 3 4\n40 4 1\n", "column 3 could", "--columns 2,3", last_two,
                  "1-2 1-4 2-3 3-4");
  expect_question("n,var1,var2\n9,1,2\n9,2,3\n", "not certain", "--columns", last_two, "1-2 2-3");
  expect_question("0,70,0.5,80\n1,80,0.2,90\n2,70,0.1,90\n", "number the rows", "--columns 2,4",
                  {.columns = {"2", "4"}}, "70-80 70-90 80-90");
  EXPECT_THAT(refusal("x,1,2,3\ny,2,3,1\nx,3,1,2\n"), AllOf(HasSubstr("--columns"), Not(HasSubstr("shared by"))));
  expect_question("2020-01-01,1,2\n2020-01-01,2,3\n", "not certain", "--columns 2,3", last_two, "1-2 2-3");
  expect_question("year,giver,taker\n1999,1,2\n1999,2,3\n", "not certain", "--columns",
                  {.columns = {"Giver", "taker"}}, "1-2 2-3");
  expect_question("who,firm,from,to\nann,x,1990,1995\nbob,x,1995,1999\n", "not certain", "--columns",
                  {.columns = {"who", "firm"}}, "ann-x bob-x");
  expect_question("1 pp 2\n1 pp 3\n", "not certain", "--columns", {.columns = {"1", "3"}}, "1-2 1-3");
  expect_question("from to\nx ann bob\ny bob cy\n", "not certain", "--columns 2,3", last_two, "ann-bob bob-cy");
  EXPECT_THAT(refusal("from,to\nDoe, J,Roe, A\nDoe, J,Poe, E\n"), HasSubstr("not certain"));
  expect_question("site_id,bird_id\n1,1\n1,2\n2,2\n", "--kind bipartite", "--columns 1,2", {.columns = {"1", "2"}},
                  "1-2");
  EXPECT_EQ(graph("% bip\nsite_id,bird_id\n1,1\n1,2\n"), "left 1-right 1 left 1-right 2");
  EXPECT_THAT(graph_with({.columns = {"from", "too"}}, "from,to\n1,2\n"), HasSubstr("no single column"));
  EXPECT_THAT(graph_with({.columns = {"0", "1"}}, "1,2\n"), HasSubstr("numbered from 1"));
  EXPECT_THAT(graph_with({.columns = {"1"}}, "1,2\n"), HasSubstr("two ends"));
}

TEST_F(Formats, AnUncertainFirstRowIsAskedAbout) {
  const ReadOptions header{.header = true};
  const ReadOptions none{.header = false};
  expect_question("giver taker\nann bob\nbob cy\n", "header or an edge", "--header yes", header, "ann-bob bob-cy");
  expect_question("dee,eve\nann,bob\nbob,cy\n", "header or an edge", "--header no", none,
                  "ann-bob bob-cy dee-eve");
  expect_question("source target\nsource a\n", "line 2", "--header no", none, "a-source source-target");
  expect_question("4 3\n1 2\n2 3\n3 4\n", "numbers of vertices", "--header yes", header, "1-2 2-3 3-4");
  expect_question("9 9 3\n1 2\n2 3\n3 4\n", "numbers of vertices", "--header yes", header, "1-2 2-3 3-4");
  expect_question("Saved,today\nfrom,to\nann,bob\n", "title", "--header yes", header, "ann-bob");
  EXPECT_THAT(refusal("0,1\n5,2\n3,4\n7,2\n1,9\n4,8\n2,6\n0,3\n8,5\n6,7\n9,4\n"), HasSubstr("pandas"));
  for (const char* text : {"0,1\n1,2\n1,3\n1,4\n1,5\n2,3\n2,4\n2,5\n3,4\n3,5\n4,5\n", "0,1\n70,80\n80,90\n",
                           "0 1\nann bob\nbob cy\n"})
    EXPECT_THAT(refusal(text), HasSubstr("pandas")) << text;
  EXPECT_EQ(graph("0,1\n1,2\n2,3\n"), "0-1 1-2 2-3");
}

TEST_F(Formats, RowsThatMayBeNoEdgesAreNamed) {
  for (const std::string missing : {"NA", "#N/A", "nan", "NULL", "?"}) {
    const std::string text = "from,to\nann,bob\n" + missing + ",cy\n";
    expect_question(text, "line 3", "--missing skip", {.skip_missing = true}, "ann-bob +cy");
    EXPECT_THAT(graph_with({.skip_missing = false}, text), HasSubstr(missing));
  }
  EXPECT_EQ(graph("\"from\",\"to\"\n\"NA\",\"ZA\"\n"), "NA-ZA");
  expect_question("from,to,weight\nann,bob,2\ncy,,1\n", "line 3", "--missing skip", {.skip_missing = true},
                  "ann-bob +cy");
  expect_question("1 2\n2 3\n3 4\n4 5\ntotal 4\n", "line 5", "--missing keep", {.skip_missing = false},
                  "1-2 2-3 3-4 4-5 4-total");
  for (const char* text : {"from,to,weight\na,b,2\na,c,0\n", "a b 2\na c 0.0\n", "Freq,from,to\n2,a,b\n0,a,c\n",
                           "a b {'weight': 2}\na c {'weight': 0}\n"}) {
    expect_question(text, "weight 0", "--zero-weights skip", {.skip_zero_weights = true}, "a-b +c");
    EXPECT_EQ(graph_with({.skip_zero_weights = false}, text), "a-b a-c");
  }
  EXPECT_EQ(graph("from,to,time\na,b,0\na,c,1\n"), "a-b a-c");
  expect_question("from,to\nann,bob\n#rain,bob\n", "line 3", "--comments no", {.comments = false},
                  "#rain-bob ann-bob");
  expect_question("#a #b\nc #b\n", "line 1", "--comments yes", {.comments = true}, "#b-c");
  EXPECT_EQ(graph("from,to\n# tags\n#rain,#sun\n#sun,bob\n"), "#rain-#sun #sun-bob");
  EXPECT_EQ(graph("#my graph\nann bob\n# bob cy\n"), "ann-bob");
  EXPECT_EQ(graph("1 2\n#2 3\n"), "1-2");
}

TEST_F(Formats, PairsThatAreMarkedAsNoEdgesAreNamed) {
  for (const char* text : {"from,to,friend\na,b,TRUE\na,c,FALSE\n", "from,to,weight\na,b,2\na,c,NA\n",
                           "from,to,wave,tie\na,b,1,1\na,c,1,0\n"})
    expect_question(text, "line 3", "--zero-weights skip", {.skip_zero_weights = true}, "a-b +c");
  EXPECT_EQ(graph("from,to,directed\na,b,FALSE\na,c,FALSE\n"), "a-b a-c");
  EXPECT_EQ(graph("from,to,age\na,b,30\na,c,NA\n"), "a-b a-c");
}

TEST_F(Formats, WhatWouldSplitMergeOrAddVerticesIsNamed) {
  for (const char* text : {"1 2;\n2 3;\n", "1 2,\n2 3,\n", "source,target;;\na,b;;\nb,c;;\n", "{1, 2}\n{2, 3}\n"})
    EXPECT_THAT(refusal(text), HasSubstr("every row ends with")) << text;
  expect_question("a b;\n", "every row ends with", "--separator blank", {.separator = "blank"}, "a-b;");
  for (const std::string twin : {"bob\u00A0", "Bob", "bob."})
    EXPECT_THAT(read("from,to\nann,bob\n" + twin + ",cy\n").ignored,
                ElementsAre(AllOf(HasSubstr(twin), HasSubstr("look alike"))));
  EXPECT_THAT(refusal("from,to\n5,1.23457E+11\n"), HasSubstr("lost digits"));
  EXPECT_EQ(graph("from,to\n5,1e+05\n"), "100000-5");
  expect_question("from,to\na,b\nb,c\nTotal,2\n", "last row", "--missing keep", {.skip_missing = false},
                  "2-Total a-b b-c");
  expect_question("Id,Label\n1,Ann\n2,Bo\n", "list vertices", "--columns", {.columns = {"1", "2"}}, "1-Ann 2-Bo");
  expect_question("child,parent\n2,1,5\n3,1,4\n4,2,5\n", "not certain", "--columns", {.columns = {"1", "2"}},
                  "1-2 1-3 2-4");
  expect_question("  0 1\n0 5 6\n1 5 7\n2 6 7\n", "header or an edge", "--header yes",
                  {.header = true, .columns = {"2", "3"}}, "5-6 5-7 6-7");
}

TEST_F(Formats, BadTablesGetTheirCauseAndLine) {
  EXPECT_THAT(refusal("1 2\n\n3\n"), AllOf(HasSubstr("line 3"), HasSubstr("two ends")));
  EXPECT_THAT(refusal("a,b\nb,\"c\nd,e\n"), AllOf(HasSubstr("line 2"), HasSubstr("never closed")));
  for (const char* text :
       {"Boston Paris\nNew York Boston\n", "0 1 2 3\n1 2\n", "a b 1\nc  2\n", "from,to\nDoe, J,Roe\na,b\n"})
    EXPECT_THAT(refusal(text), AllOf(HasSubstr("fields"), HasSubstr("double quotes"), Not(HasSubstr("--"))))
        << text;
  EXPECT_THAT(refusal("1: 2\n2: 3\n"), HasSubstr("adjacency list"));
  EXPECT_EQ(graph_with({.format = "edges"}, "0 1 2 3\n1 2\n"), "0-1 1-2");
  for (const char* text : {"", "\n \n", "# nothing\n", "source,target\n"})
    EXPECT_THAT(refusal(text), HasSubstr("is empty"));
  EXPECT_THAT(error_of([&] { std::ignore = read_input(folder_ / "missing"); }), HasSubstr("No such file"));
}

TEST_F(Formats, ColorsComeFromAnyColumn) {
  const auto colors_of = [&](const std::string& table, const std::string& column) {
    options_.colors = write("nodes.csv", table);
    options_.color_column = column;
    std::string colors;
    const std::string error = error_of([&] {
      const VertexTable vertices = read("1 2\n2 3\n").vertices();
      for (const u32 color : vertices.colors) colors += vertices.color_names[color];
    });
    return colors.empty() ? error : colors;
  };
  const std::string gephi = "Id,Label,team\n1,Ann,r\n2,Bo,b\n3,Cy,r\n";
  EXPECT_EQ(colors_of(gephi, "team"), "rbr");
  EXPECT_EQ(colors_of(gephi, "3"), "rbr");
  EXPECT_THAT(colors_of(gephi, ""), HasSubstr("--color-column"));
  EXPECT_THAT(colors_of(gephi, "club"), HasSubstr("no single column"));
  EXPECT_EQ(colors_of("\"\",\"name\",\"team\"\n\"1\",3,\"r\"\n\"2\",1,\"b\"\n\"3\",2,\"g\"\n", "team"), "bgr");
  EXPECT_EQ(colors_of("team,node\nr,1\nb,2\nb,3\n", "team"), "rbb");
  EXPECT_EQ(colors_of("1,r\n2,R\n3,r\n", ""), "rRr");
  EXPECT_THAT(read("1 2\n2 3\n").ignored, ElementsAre(HasSubstr("'R' and 'r' look alike")));
  EXPECT_THAT(colors_of("1,r\n2,NA\n3,r\n", ""), AllOf(HasSubstr("line 2"), HasSubstr("missing")));
}

}  // namespace
}  // namespace jdmix::test
