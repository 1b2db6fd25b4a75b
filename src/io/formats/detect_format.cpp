// The content decides where it can, since names lie. METIS, SIF, a JDM and bare degrees look like tables, so only
// their names tell.
#include "io/formats/detect_format.hpp"

#include <algorithm>
#include <array>

#include "io/text/words.hpp"

namespace jdmix {
namespace {

using namespace std::string_view_literals;
using Sign = std::pair<std::string_view, std::string_view>;

constexpr usize kLookAhead = usize{1} << 16;
constexpr usize kNowhere = std::string_view::npos;
constexpr std::string_view kSpace = " \t\r\n";

constexpr std::array kBinaryOpenings{Sign{"\xD0\xCF\x11\xE0", "an Excel workbook"},
                                     Sign{"\x93NUMPY", "a NumPy array"},
                                     Sign{"\x89HDF", "an HDF5 file"},
                                     Sign{"MATLAB 5.0", "a MATLAB file"},
                                     Sign{"MATLAB 7.3", "a MATLAB file"},
                                     Sign{"PAR1\x15", "a Parquet file"},
                                     Sign{"ARROW1\0"sv, "an Arrow file"},
                                     Sign{"X\n\0\0"sv, "a file of R's data"},
                                     Sign{"RDX3\nX\n", "a file of R's data"},
                                     Sign{"\x80\x04\x95", "a Python pickle"},
                                     Sign{"\x80\x05\x95", "a Python pickle"},
                                     Sign{"7z\xBC\xAF", "a 7z archive"},
                                     Sign{"%PDF-", "a PDF document"}};
constexpr std::array kTextOpenings{Sign{"nodedef>", "GUESS's GDF"},
                                   Sign{"leda.graph", "a LEDA graph"},
                                   Sign{"(tlp ", "a Tulip graph"},
                                   Sign{"*node data", "NetDraw's VNA"},
                                   Sign{">>graph6<<", "graph6"},
                                   Sign{">>sparse6<<", "sparse6"},
                                   Sign{"<!doctype html", "a web page (HTML)"},
                                   Sign{"<html", "a web page (HTML)"}};
/// Formats that could pass for a table.
constexpr std::array kForeignSuffixes{Sign{".tgf", "in the Trivial Graph Format"}, Sign{".lgl", "an LGL file"},
                                      Sign{".adjlist", "an adjacency list"}, Sign{".json", "JSON"},
                                      Sign{".jsonl", "JSON"}};

[[noreturn]] void refuse(const TextSource& source, std::string_view what, std::string_view more = {}) {
  fail("{} is {}, which jdmix does not read; save the graph as an edge list, GraphML or GML{}", source.name(),
       what, with_options_spelled(more));
}

std::string_view skip_space(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(kSpace), text.size()));
}

std::string_view first_line(std::string_view text) { return text.substr(0, text.find_first_of("\r\n")); }

/// Skips the lines whose first word starts with one of `marks`.
std::string_view skip_comments(std::string_view text, std::string_view marks) {
  while (std::ranges::any_of(marks, [&](char mark) { return text.starts_with(mark); }))
    text = skip_space(text.substr(first_line(text).size()));
  return text;
}

bool is_json(std::string_view text) {
  const std::string_view inner = skip_space(text.substr(text.empty() ? 0 : 1));
  const bool is_alone = trim(first_line(text)).size() == 1;
  if (text.starts_with('{')) return inner.starts_with('"') || is_alone;
  return text.starts_with('[') &&
         (is_alone || inner.starts_with('[') || inner.starts_with('{') || inner.starts_with('"'));
}

/// Comments that start with "c", and then a line such as "p edge 4 3".
bool is_dimacs(std::string_view text) {
  std::string_view line = first_line(skip_comments(text, "c"));
  return take_word(line) == "p" && !real_number(take_word(line)) && plain_number(take_word(line)) &&
         plain_number(take_word(line));
}

/// "dl", and then a size such as "n=5" or "nr = 3".
bool is_ucinet_dl(std::string_view text) {
  constexpr usize kLongestStart = 40;
  if (!text.starts_with("dl") || text.find_first_of(" \t\r\n,") != 2) return false;
  const std::string_view keyword = skip_space(text.substr(3, kLongestStart));
  return keyword.find('=') != kNowhere &&
         is_among(trim(keyword.substr(0, keyword.find('='))), "n nr nc nm format");
}

/// Such as "strict digraph name {".
bool is_dot(std::string_view text) {
  if (text.starts_with("/*") && text.find("*/") != kNowhere) text = skip_space(text.substr(text.find("*/") + 2));
  if (text.starts_with("strict ")) text = skip_space(text.substr(6));
  const std::string_view line = first_line(text);
  return is_among(line.substr(0, line.find_first_of(" \t{")), "graph digraph") &&
         (line.find('{') != kNowhere || skip_space(text.substr(line.size())).starts_with('{')) &&
         line.find("{}") == kNowhere && line.find("{'") == kNowhere;
}

bool is_gml(std::string_view text) {
  for (usize word = text.find("graph"); word != kNowhere; word = text.find("graph", word + 1)) {
    const bool opens_word = word == 0 || kSpace.find(text[word - 1]) != kNowhere;
    if (opens_word && skip_space(text.substr(word + 5)).starts_with('[')) return true;
  }
  return false;
}

void refuse_foreign(const TextSource& source, std::string_view text) {
  if (text.starts_with("version https://git-lfs"))
    fail("{} is a Git LFS pointer, not the file itself; fetch that with git lfs pull", source.name());
  if (first_line(text).find("/annex/objects/") != kNowhere)
    fail("{} is a git-annex pointer, not the file itself; fetch that with git annex get", source.name());
  for (const auto& [opening, what] : kTextOpenings) {
    if (text.starts_with(opening)) refuse(source, what);
  }
  if (is_json(text))
    refuse(source, "JSON",
           text.starts_with('{') ? ". For the JDM of NetworkX, say `--input-format jdm-networkx`" : "");
  if (is_dimacs(text)) refuse(source, "in the DIMACS format");
  if (is_ucinet_dl(text)) refuse(source, "in UCINET's DL format");
  if (is_dot(skip_comments(text, "/")) || is_dot(text)) refuse(source, "in Graphviz's DOT format");
}

}  // namespace

void require_text(TextSource& source) {
  const std::string_view start = source.peek(kLookAhead).substr(0, kLookAhead);
  if (start.empty()) fail("{} is empty", source.name());
  for (const auto& [opening, what] : kBinaryOpenings) {
    if (start.starts_with(opening)) refuse(source, what);
  }
  constexpr usize kTarMarkPlace = 257;
  if (start.find('\0') < kTarMarkPlace && start.find("ustar", kTarMarkPlace) == kTarMarkPlace)
    fail("{} is a tar archive; unpack it, and name the file with the graph", source.name());
  if (start.starts_with("\x1F\x8B")) fail("{} is compressed twice; unpack it once", source.name());
  if (start.find('\0') != kNowhere)
    fail("{} holds zero bytes, so it is not UTF-8 text; if it is UTF-16, say `--encoding UTF-16LE`",
         source.name());
}

std::optional<std::string_view> detect_format(TextSource& source) {
  const std::string start = lowercase(source.peek(kLookAhead).substr(0, kLookAhead));
  const std::string_view top = skip_space(start);
  if (top.starts_with('%') && top.substr(0, 16).find("matrixmarket") != kNowhere) return "mtx";
  if (top.starts_with("# jdmix jdm")) return "jdm";
  const std::string_view text = skip_comments(top, "%#");
  refuse_foreign(source, text);
  for (const std::string_view opening : {"<?xml", "<graphml", "<!--", "<!doctype", "<gexf"}) {
    if (top.starts_with(opening)) return top.find("<gexf") < top.find("<graphml") ? "gexf" : "graphml";
  }
  std::string_view line = first_line(text);
  if (is_among(take_word(line), "*vertices *network *partition *vector *permutation *cluster *hierarchy"))
    return "pajek";
  if (is_gml(text)) return "gml";

  const std::string& suffix = source.suffix();
  if (suffix == ".graph") return "metis";
  for (const std::string_view name : {"jdm", "degrees", "mtx", "metis", "gml", "graphml", "gexf", "sif"}) {
    if (suffix.size() == name.size() + 1 && suffix.ends_with(name)) return name;
  }
  for (const auto& [foreign, what] : kForeignSuffixes) {
    if (suffix == foreign) refuse(source, what);
  }
  return std::nullopt;
}

}  // namespace jdmix
