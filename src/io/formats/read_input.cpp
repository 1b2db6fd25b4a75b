#include <fmt/ranges.h>

#include <array>

#include "io/formats/readers.hpp"
#include "io/text/words.hpp"

namespace jdmix {
namespace {

struct Format {
  std::string_view name;
  Input (*read)(TextSource&, const ReadOptions&);
};

constexpr std::array kFormats{Format{"edges", read_edge_list},
                              Format{"csv", read_edge_list},
                              Format{"mtx", read_matrix_market},
                              Format{"metis", read_metis},
                              Format{"pajek", read_pajek},
                              Format{"gml", read_gml},
                              Format{"graphml", read_graphml},
                              Format{"jdm", read_jdm_lines},
                              Format{"jdm-networkx", read_networkx_jdm},
                              Format{"jdm-igraph", read_igraph_jdm},
                              Format{"jdm-graph-tool", read_graph_tool_jdm}};

/// The content decides where it can, since names lie. METIS and a JDM look like edge lists, so only their names
/// tell.
std::string_view detect_format(TextSource& source, std::filesystem::path path) {
  constexpr usize kLookAhead = usize{1} << 16;
  const std::string start = lowercase(source.peek(kLookAhead).substr(0, kLookAhead));
  const auto skip_space = [&](usize from) {
    return std::min(start.find_first_not_of(" \t\r\n", from), start.size());
  };
  const auto text_at = [&](usize at) { return std::string_view(start).substr(at); };
  usize at = skip_space(0);
  if (text_at(at).starts_with('%') && text_at(at).substr(0, 16).find("matrixmarket") != std::string_view::npos)
    return "mtx";
  if (text_at(at).starts_with("# jdmix jdm")) return "jdm";
  for (const std::string_view opening : {"<?xml", "<graphml", "<!--", "<!doctype", "<gexf", "<html"}) {
    if (text_at(at).starts_with(opening)) return "graphml";
  }
  while (text_at(at).starts_with('%') || text_at(at).starts_with('#'))
    at = skip_space(start.find_first_of("\r\n", at));
  if (text_at(at).starts_with("*vertices") || text_at(at).starts_with("*network")) return "pajek";
  if (text_at(at).starts_with('{') && text_at(skip_space(at + 1)).starts_with('"')) {
    fail("{} is JSON; for the JDM of NetworkX, say --input-format jdm-networkx", source.name());
  }
  for (usize word = start.find("graph", at); word != std::string::npos; word = start.find("graph", word + 1)) {
    const bool opens_line =
        word == at || std::string_view(" \t\r\n").find(start[word - 1]) != std::string_view::npos;
    if (opens_line && text_at(skip_space(word + 5)).starts_with('[')) return "gml";
  }

  if (lowercase(path.extension().string()) == ".gz") path.replace_extension();
  if (lowercase(path.extension().string()) == ".txt") path.replace_extension();  // Notepad adds it.
  const std::string extension = lowercase(path.extension().string());
  if (extension == ".graph" || extension == ".metis") return "metis";
  for (const std::string_view name : {"jdm", "mtx", "gml", "graphml"}) {
    if (extension.size() == name.size() + 1 && extension.ends_with(name)) return name;
  }
  return "edges";
}

Input add_colors(Input input, const ReadOptions& options) {
  const auto& plain = input.graph();
  if (!plain) fail("--colors needs a graph; a JDM has no vertices, so its colours go in its own lines");
  Graph graph = *plain;
  TextSource source(options.colors, options.limits);
  graph.set_colors(read_colors(source, graph));
  Input colored(std::move(graph));
  colored.ignored = std::move(input.ignored);
  return colored;
}

}  // namespace

std::vector<std::string> input_formats() {
  std::vector<std::string> names;
  names.reserve(kFormats.size());
  for (const Format& format : kFormats) names.emplace_back(format.name);
  return names;
}

Input read_input(const std::filesystem::path& path, const ReadOptions& options) {
  TextSource source(path, options.limits);
  const std::string_view name = options.format.empty() ? detect_format(source, path) : options.format;
  for (const Format& format : kFormats) {
    if (format.name != name) continue;
    Input input = format.read(source, options);
    return options.colors.empty() ? std::move(input) : add_colors(std::move(input), options);
  }
  fail("there is no input format '{}'; choose from {}", name, fmt::join(input_formats(), ", "));
}

std::vector<std::string> reading_notes(const Input& input) {
  std::vector<std::string> notes;
  if (const auto& graph = input.graph()) {
    for (const auto& [count, kind] :
         {std::pair(graph->dropped_loops(), "loop"), std::pair(graph->dropped_repeats(), "repeated edge")}) {
      if (count > 0) notes.push_back(fmt::format("dropped {} {}{}", count, kind, count == 1 ? "" : "s"));
    }
  }
  if (input.jdm().edge_count() == 0) notes.emplace_back("the input has no edges");
  for (const std::string& what : input.ignored) notes.push_back("ignored " + what);
  return notes;
}

}  // namespace jdmix
