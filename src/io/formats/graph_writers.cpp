#include <fmt/compile.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>

#include "io/text/row_splitter.hpp"
#include "io/text/words.hpp"
#include "jdmix/files.hpp"
#include "support/fail.hpp"

namespace jdmix {
namespace {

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

/// Quotes tell a vertex "NA" from a missing value.
std::string csv_end(const std::string& label) {
  return is_missing_end(label) && !label.empty() ? in_quotes(csv_field(label)) : csv_field(label);
}

bool is_control(char letter) { return static_cast<unsigned char>(letter) < ' '; }

bool can_hold(std::string_view format, const std::vector<std::string>& labels) {
  if (format == "mtx") return false;
  return std::ranges::all_of(labels, [&](const std::string& label) {
    // Other tools read no quotes in an edge list, and XML has no way to write most control characters.
    if (format == "edges") return blank_separated_field(label) == label && csv_end(label) == label;
    return !label.empty() && (format != "graphml" || std::ranges::none_of(label, is_control));
  });
}

/// Formats the two values of `ends(edge)` for each edge, and passes the text on in large pieces.
template <class Format, class Ends>
void write_edges(std::ostream& out, const std::vector<Edge>& edges, const Format& line, const Ends& ends) {
  constexpr usize kEdgesAtOnce = 4096;
  fmt::memory_buffer text;
  for (usize first = 0; first < edges.size(); first += kEdgesAtOnce, text.clear()) {
    for (usize index = first; index < std::min(first + kEdgesAtOnce, edges.size()); ++index) {
      const auto [source, target] = ends(edges[index]);
      fmt::format_to(fmt::appender(text), line, source, target);
    }
    out.write(text.data(), static_cast<std::streamsize>(text.size()));
  }
}

}  // namespace

std::vector<std::string> graph_formats() { return {"edges", "csv", "graphml", "gml", "mtx"}; }

GraphWriter::GraphWriter(u32 vertex_count, const VertexTable& vertices, std::string_view format, GraphKind kind)
    : format_(format),
      kind_(kind),
      left_vertices_(vertices.left_vertices),
      holds_labels_(can_hold(format, vertices.labels)),
      labels_(vertex_count) {
  if (std::ranges::count(graph_formats(), format) == 0) {
    fail("there is no graph format '{}'; choose from {}", format, fmt::join(graph_formats(), ", "));
  }
  const bool uses_labels = holds_labels_ && !vertices.labels.empty();
  for (Vertex vertex = 0; vertex < vertex_count; ++vertex) {
    labels_[vertex] = uses_labels ? vertices.labels[vertex] : std::to_string(vertex);
    if (uses_labels && format != "edges")
      labels_[vertex] = format == "csv" ? csv_end(labels_[vertex]) : with_entities(labels_[vertex]);
  }
  list_nodes(vertices);
}

void GraphWriter::list_nodes(const VertexTable& vertices) {
  const auto text = std::back_inserter(nodes_);
  const bool has_sides = kind_ == GraphKind::kBipartite;
  // NetworkX reads the sides from the attribute "bipartite".
  for (usize vertex = 0; format_ == "gml" && vertex < labels_.size(); ++vertex) {
    const char* side = !has_sides ? "" : vertex < left_vertices_ ? " bipartite 0" : " bipartite 1";
    fmt::format_to(text, "  node [ id {} label \"{}\"{} ]\n", vertex, labels_[vertex], side);
  }
  if (format_ != "graphml") return;
  nodes_ += "<key id=\"name\" for=\"node\" attr.name=\"name\" attr.type=\"string\"/>\n";
  if (!vertices.colors.empty())
    nodes_ += "<key id=\"color\" for=\"node\" attr.name=\"color\" attr.type=\"string\"/>\n";
  if (has_sides) nodes_ += "<key id=\"side\" for=\"node\" attr.name=\"bipartite\" attr.type=\"int\"/>\n";
  fmt::format_to(text, "<graph edgedefault=\"{}directed\">\n", kind_ == GraphKind::kDirected ? "" : "un");
  // NetworkX takes its labels from the ids, and igraph from the names.
  for (usize vertex = 0; vertex < labels_.size(); ++vertex) {
    fmt::format_to(text, R"(<node id="{0}"><data key="name">{0}</data>)", labels_[vertex]);
    if (!vertices.colors.empty())
      fmt::format_to(text, "<data key=\"color\">{}</data>",
                     with_entities(vertices.color_names[vertices.colors[vertex]]));
    if (has_sides) fmt::format_to(text, "<data key=\"side\">{}</data>", vertex < left_vertices_ ? 0 : 1);
    nodes_ += "</node>\n";
  }
}

/// An adjacency matrix, or the incidence matrix of a bipartite graph.
void GraphWriter::write_matrix_market(std::ostream& out, const std::vector<Edge>& edges) const {
  const bool is_symmetric = kind_ == GraphKind::kUndirected;
  const u32 first_column = kind_ == GraphKind::kBipartite ? left_vertices_ : 0;
  out << fmt::format("%%MatrixMarket matrix coordinate pattern {}\n{} {} {}\n",
                     is_symmetric ? "symmetric" : "general", first_column > 0 ? first_column : labels_.size(),
                     labels_.size() - first_column, edges.size());
  write_edges(out, edges, FMT_COMPILE("{} {}\n"), [&](Edge edge) {
    return is_symmetric ? Edge{std::max(edge.u, edge.v) + 1, std::min(edge.u, edge.v) + 1}
                        : Edge{edge.u + 1, edge.v - first_column + 1};
  });
}

void GraphWriter::write(std::ostream& out, const std::vector<Edge>& edges) const {
  const auto labels = [&](Edge edge) {
    return std::pair<std::string_view, std::string_view>(labels_[edge.u], labels_[edge.v]);
  };
  if (format_ == "graphml") {
    out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml "
           "xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n"
        << nodes_;
    write_edges(out, edges, FMT_COMPILE("<edge source=\"{}\" target=\"{}\"/>\n"), labels);
    out << "</graph>\n</graphml>\n";
  } else if (format_ == "gml") {
    out << "graph [\n  directed " << (kind_ == GraphKind::kDirected ? "1\n" : "0\n") << nodes_;
    write_edges(out, edges, FMT_COMPILE("  edge [ source {} target {} ]\n"), std::identity());
    out << "]\n";
  } else if (format_ == "mtx") {
    write_matrix_market(out, edges);
  } else if (format_ == "csv") {
    out << "source,target\n";
    write_edges(out, edges, FMT_COMPILE("{},{}\n"), labels);
  } else {
    if (kind_ == GraphKind::kDirected) out << "# Directed graph\n";  // As SNAP declares one.
    write_edges(out, edges, FMT_COMPILE("{} {}\n"), labels);
  }
}

}  // namespace jdmix
