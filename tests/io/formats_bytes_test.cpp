// Packed files, encodings, and files that jdmix does not read.
#include "io/formats_fixture.hpp"

namespace jdmix::test {
namespace {

constexpr std::array kPackings{"gzip", "bzip2", "xz", "zstd", "zip"};

TEST_F(Formats, PackedFilesAreRead) {
  for (const char* kind : kPackings) EXPECT_EQ(graph(packed(kind, {{"a.txt", "1 2\n2 3\n"}})), "1-2 2-3") << kind;
  EXPECT_EQ(graph(packed("xz", {{"a", "a pp b\n"}}), "a.SIF.xz"), "a-b");
  EXPECT_EQ(graph(packed("zip", {{"data/", ""}, {"data/a.sif", "a pp b\n"}, {"__MACOSX/data/._a.sif", "x"}})),
            "a-b");
  EXPECT_THAT(refusal(gzipped(packed("ustar", {{"a.sif", "a pp b\n"}}))), HasSubstr("tar archive"));
  EXPECT_THAT(refusal(gzipped(gzipped("1 2\n"))), HasSubstr("compressed twice"));
  EXPECT_EQ(graph(gzipped("1 2\n") + std::string(300, '\0')), "1-2");
  EXPECT_THAT(refusal(packed("zip", {{"._a", std::string(usize{65} << 20, ' ')}, {"a", "1 2\n"}})),
              HasSubstr("than the limit"));
  EXPECT_THAT(refusal(packed("zip", {{"README", "See the other."}, {"a.txt", "1 2\n"}})),
              HasSubstr("several files"));
}

TEST_F(Formats, ADamagedPackingIsNeverAnotherGraph) {
  const std::string text = read_file("examples/karate.edges");
  const std::string right = graph(text);
  for (const char* kind : kPackings) {
    const std::string bytes = packed(kind, {{"a.txt", text}});
    for (usize place = 2; place < bytes.size(); place += 3) {
      std::string flipped = bytes;
      // In zstd the checksum is optional, and this writer leaves it out.
      if (kind != "zstd"s) flipped[place] = static_cast<char>(flipped[place] ^ 4);
      for (const std::string& damaged : {bytes.substr(0, place), flipped}) {
        const std::string found = graph(damaged);
        EXPECT_TRUE(found == right || found.find("graph.txt") != std::string::npos)
            << kind << " at " << place << ": " << found;
      }
    }
  }
  EXPECT_THAT(refusal(gzipped(text).substr(0, 200)), HasSubstr("cut short"));
}

TEST_F(Formats, ALaterStreamIsNeverLostInSilence) {
  for (const char* kind : {"gzip", "bzip2", "xz", "zstd"}) {
    const std::string first = packed(kind, {{"a", "1 2\n"}});
    const std::string second = packed(kind, {{"a", "2 3\n"}});
    EXPECT_EQ(graph(first + second), "1-2 2-3") << kind;
    for (const std::string& rest : {std::string(second).replace(0, 1, 1, 'x'), second.substr(0, 1), "2 3\n"s})
      EXPECT_THAT(refusal(first + rest), testing::ContainsRegex("damaged|cut short")) << kind;
  }
}

TEST_F(Formats, TextIsConvertedUnderAnOptionOrAMark) {
  for (const std::string& text :
       {"\xFF\xFE\xE9\0 \0z\0"s, "\xFE\xFF\0\xE9\0 \0z"s, "\xFF\xFE\0\0\xE9\0\0\0 \0\0\0z\0\0\0"s})
    EXPECT_EQ(graph(text), "z-é");
  const ReadOptions latin{.encoding = "windows-1252"};
  expect_question("z \xE9\n", "not UTF-8", "--encoding", latin, "z-é");
  expect_question("z pp \xE9\n", "not UTF-8", "--encoding", latin, "z-é", "a.sif");
  expect_question("*Vertices 2\n1 z\n2 \xE9\n*Edges\n1 2\n", "not UTF-8", "--encoding", latin, "z-é");
  expect_question("<gexf><graph><node id=\"\xE9\"/></graph></gexf>", "not UTF-8", "--encoding", latin, " +é");
  expect_question("z\0 \0\xE9\0"s, "zero bytes", "--encoding UTF-16LE", {.encoding = "UTF-16LE"}, "z-é");
  EXPECT_EQ(graph_with(latin, "\xEF\xBB\xBFz é\n"), "z-é");
  EXPECT_THAT(refusal("\xFF\xFEz\0 \0y"s), HasSubstr("not whole UTF-16"));
  EXPECT_THAT(graph_with({.encoding = "runes"}, "1 2\n"), HasSubstr("no encoding 'runes'"));

  // Letters of two units straddle the pieces in which a long text is converted.
  std::string wide = "\xFF\xFE";
  for (int row = 0; row < 30'000; ++row) wide += "\x3D\xD8\x00\xDE \0z\0\n\0"s;
  EXPECT_EQ(graph(wide), "z-😀");
}

TEST_F(Formats, OtherFormatsAreRefusedByName) {
  const std::vector<std::pair<std::string, std::string>> files{
      {"c small\np edge 2 1\ne 1 2\n", "DIMACS"},
      {"DL N=2\nformat = edgelist1\ndata:\n1 2\n", "DL"},
      {"// mine\nstrict graph G {\na -- b\n}\n", "DOT"},
      {"digraph{a->b}", "DOT"},
      {"[[1, 2], [2, 3]]", "JSON"},
      {"{\n \"nodes\": []\n}", "JSON"},
      {"version https://git-lfs.example/spec/v1\noid sha256:0\nsize 7\n", "Git LFS pointer"},
      {"<!DOCTYPE html>\n<html>", "web page"},
      {"nodedef>name VARCHAR\na\n", "GDF"},
      {"\xD0\xCF\x11\xE0\xA1\xB1", "workbook"},
      {packed("zip", {{"[Content_Types].xml", "<Types/>"}, {"xl/workbook.xml", "<workbook/>"}}), "workbook"}};
  for (const auto& [text, name] : files)
    EXPECT_THAT(refusal(text), AllOf(HasSubstr(name), Not(HasSubstr("format edges"))));
  EXPECT_THAT(refusal("1 a\n2 b\n#\n1 2\n", "a.tgf"), HasSubstr("Trivial Graph Format"));
  EXPECT_EQ(graph("graph dl\ndl p\n"), "dl-graph dl-p");
}

}  // namespace
}  // namespace jdmix::test
