#include <fmt/compile.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>

#include "io/text/table.hpp"
#include "jdmix/files.hpp"

namespace jdmix {
namespace {

/// Collects text, and passes it on in large pieces.
class Printer {
 public:
  explicit Printer(std::ostream& out) : out_(out) {}

  template <class Format, class... Args>
  void operator()(const Format& format, const Args&... args) {
    fmt::format_to(fmt::appender(text_), format, args...);
    if (text_.size() > (usize{1} << 16)) flush();
  }

  void flush() {
    out_.write(text_.data(), static_cast<std::streamsize>(text_.size()));
    text_.clear();
  }

 private:
  std::ostream& out_;
  fmt::memory_buffer text_;
};

/// ASCII with numeric entities, which suits both XML and GML.
std::string with_entities(const std::string& text) {
  std::string escaped;
  for (const char32_t letter : boost::locale::conv::utf_to_utf<char32_t>(text)) {
    const bool is_plain =
        letter >= ' ' && letter <= '~' && std::u32string_view(U"&<>\"").find(letter) == std::u32string_view::npos;
    escaped +=
        is_plain ? std::string(1, static_cast<char>(letter)) : fmt::format("&#{};", static_cast<u32>(letter));
  }
  return escaped;
}

bool is_control(char letter) { return static_cast<unsigned char>(letter) < ' '; }

void write_graphml(Printer& print, const std::vector<std::string>& labels, const std::vector<Edge>& edges,
                   const VertexTable& vertices) {
  print(FMT_COMPILE(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n"));
  print(FMT_COMPILE("<key id=\"name\" for=\"node\" attr.name=\"name\" attr.type=\"string\"/>\n"));
  if (!vertices.colors.empty())
    print(FMT_COMPILE("<key id=\"color\" for=\"node\" attr.name=\"color\" attr.type=\"string\"/>\n"));
  print(FMT_COMPILE("<graph edgedefault=\"undirected\">\n"));
  // NetworkX takes its labels from the ids, and igraph from the names.
  for (usize vertex = 0; vertex < labels.size(); ++vertex) {
    print(FMT_COMPILE("<node id=\"{0}\"><data key=\"name\">{0}</data>"), labels[vertex]);
    if (!vertices.colors.empty()) {
      print(FMT_COMPILE("<data key=\"color\">{}</data>"),
            with_entities(vertices.color_names[vertices.colors[vertex]]));
    }
    print(FMT_COMPILE("</node>\n"));
  }
  for (const Edge& edge : edges)
    print(FMT_COMPILE("<edge source=\"{}\" target=\"{}\"/>\n"), labels[edge.u], labels[edge.v]);
  print(FMT_COMPILE("</graph>\n</graphml>\n"));
}

void write_gml(Printer& print, const std::vector<std::string>& labels, const std::vector<Edge>& edges) {
  print(FMT_COMPILE("graph [\n  directed 0\n"));
  for (usize vertex = 0; vertex < labels.size(); ++vertex)
    print(FMT_COMPILE("  node [ id {} label \"{}\" ]\n"), vertex, labels[vertex]);
  for (const Edge& edge : edges) print(FMT_COMPILE("  edge [ source {} target {} ]\n"), edge.u, edge.v);
  print(FMT_COMPILE("]\n"));
}

void write_matrix_market(Printer& print, u32 vertex_count, const std::vector<Edge>& edges) {
  print(FMT_COMPILE("%%MatrixMarket matrix coordinate pattern symmetric\n{0} {0} {1}\n"), vertex_count,
        edges.size());
  for (const Edge& edge : edges)
    print(FMT_COMPILE("{} {}\n"), std::max(edge.u, edge.v) + 1, std::min(edge.u, edge.v) + 1);
}

}  // namespace

std::vector<std::string> graph_formats() { return {"edges", "csv", "graphml", "gml", "mtx"}; }

bool holds_labels(std::string_view format, const VertexTable& vertices) {
  if (format == "mtx") return false;
  return std::ranges::all_of(vertices.labels, [&](const std::string& label) {
    // Other tools read no quotes in an edge list, and XML has no way to write most control characters.
    if (format == "edges") return blank_separated_field(label) == label && csv_field(label) == label;
    return !label.empty() && (format != "graphml" || std::ranges::none_of(label, is_control));
  });
}

void write_graph(std::ostream& out, u32 vertex_count, const std::vector<Edge>& edges, const VertexTable& vertices,
                 std::string_view format) {
  if (std::ranges::count(graph_formats(), format) == 0) {
    fail("there is no graph format '{}'; choose from {}", format, fmt::join(graph_formats(), ", "));
  }
  const bool uses_labels = holds_labels(format, vertices) && !vertices.labels.empty();
  std::vector<std::string> labels(format == "mtx" ? 0 : vertex_count);
  for (Vertex vertex = 0; vertex < labels.size(); ++vertex) {
    labels[vertex] = uses_labels ? vertices.labels[vertex] : std::to_string(vertex);
    if (uses_labels && format != "edges")
      labels[vertex] = format == "csv" ? csv_field(labels[vertex]) : with_entities(labels[vertex]);
  }
  Printer print(out);
  if (format == "graphml") {
    write_graphml(print, labels, edges, vertices);
  } else if (format == "gml") {
    write_gml(print, labels, edges);
  } else if (format == "mtx") {
    write_matrix_market(print, vertex_count, edges);
  } else {
    if (format == "csv") print(FMT_COMPILE("source,target\n"));
    for (const Edge& edge : edges)
      print(FMT_COMPILE("{}{}{}\n"), labels[edge.u], format == "csv" ? ',' : ' ', labels[edge.v]);
  }
  print.flush();
}

}  // namespace jdmix
