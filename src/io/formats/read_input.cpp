#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "io/formats/detect_format.hpp"
#include "io/formats/readers.hpp"
#include "io/text/lookalikes.hpp"
#include "support/monitor.hpp"

namespace jdmix {
namespace {

struct Format {
  std::string_view name;
  Input (*read)(TextSource&, const ReadOptions&);
  std::string_view title = {};  ///< A table says itself how it was read.
};

constexpr std::array kFormats{Format{"edges", read_table},
                              Format{"csv", read_table},
                              Format{"matrix", read_table},
                              Format{"adjacency", read_table},
                              Format{"incidence", read_table},
                              Format{"mtx", read_matrix_market, "Matrix Market"},
                              Format{"metis", read_metis, "METIS"},
                              Format{"pajek", read_pajek, "Pajek"},
                              Format{"gml", read_gml, "GML"},
                              Format{"graphml", read_graphml, "GraphML"},
                              Format{"gexf", read_gexf, "GEXF"},
                              Format{"sif", read_sif, "SIF"},
                              Format{"degrees", read_degrees, "a list of degrees"},
                              Format{"jdm", read_jdm_lines, "a JDM"},
                              Format{"jdm-networkx", read_networkx_jdm, "a JDM of NetworkX"},
                              Format{"jdm-igraph", read_igraph_jdm, "a JDM of igraph"},
                              Format{"jdm-graph-tool", read_graph_tool_jdm, "a JDM of graph-tool"}};

Input read_without_colors(const std::filesystem::path& path, const ReadOptions& options) {
  if (!options.format.empty() && std::ranges::count(kFormats, options.format, &Format::name) == 0)
    fail("there is no input format '{}'; choose from {}", options.format, fmt::join(input_formats(), ", "));
  TextSource source(path, options.limits, options.encoding);
  require_text(source);
  const std::string_view name = options.format.empty() ? detect_format(source).value_or("csv") : options.format;
  const Format& format = *std::ranges::find(kFormats, name, &Format::name);
  if (!options.columns.empty() && format.read != read_table) {
    fail("`--columns` is for a table, and {} is read as {}; if it is a table, say `--input-format csv`",
         source.name(), format.title);
  }
  Input input = format.read(source, options);
  if (options.kind && input.kind() != options.kind)
    fail("{} holds a JDM that is {}, which `--kind` cannot change", source.name(), jdmix::name(input.kind()));
  if (!format.title.empty()) input.reading = format.title;
  return input;
}

}  // namespace

std::vector<std::string> input_formats() {
  std::vector<std::string> names;
  names.reserve(kFormats.size());
  for (const Format& format : kFormats) names.emplace_back(format.name);
  return names;
}

Input read_input(const std::filesystem::path& path, const ReadOptions& options) {
  if (options.colors.empty() && !options.color_column.empty())
    fail("`--color-column` chooses a column of the file that `--colors` names, so it needs that option too");
  Input input = read_without_colors(path, options);
  if (options.colors.empty()) return input;
  const auto& graph = input.graph();
  if (!graph) fail("`--colors` needs a graph; a JDM has no vertices, so its colours go in its own lines");
  TextSource source(options.colors, options.limits, options.encoding);
  require_text(source);
  input = input.with_colors(read_colors(source, *graph, options));
  if (const auto note = note_on_lookalikes(input.jdm().color_names())) input.ignored.push_back(*note);
  return input;
}

void report_reading(const Input& input, const Observer& observer) {
  const Monitor monitor(observer);
  if (!input.reading.empty()) monitor.note("read as " + input.reading);
  if (input.kind() == GraphKind::kDirected) monitor.note("the graph is directed, and so is every sample");
  if (const auto& graph = input.graph(); graph && graph->kind() == GraphKind::kBipartite) {
    const u32 left = graph->vertices().left_vertices;
    monitor.note(fmt::format("the graph is bipartite, with sides of {} and {} vertices, and so is every sample",
                             left, input.vertex_count() - left));
  }
  for (const std::string& remark : input.remarks) monitor.warn(remark);
  if (const auto& graph = input.graph()) {
    for (const auto& [count, kind] :
         {std::pair(graph->dropped_loops(), "loop"), std::pair(graph->dropped_repeats(), "repeated edge")}) {
      if (count > 0) monitor.warn(fmt::format("dropped {} {}{}", count, kind, count == 1 ? "" : "s"));
    }
  }
  if (input.jdm().edge_count() == 0) monitor.warn("the input has no edges");
  for (const std::string& what : input.ignored) monitor.warn("ignored " + what);
}

std::vector<std::string> reading_notes(const Input& input) {
  std::vector<std::string> notes;
  report_reading(input, {{}, [&](const Note& note) { notes.push_back(note); }, {}});
  return notes;
}

}  // namespace jdmix
