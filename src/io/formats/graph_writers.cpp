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

GraphWriter::GraphWriter(u32 vertex_count, const VertexTable& vertices, std::string_view format)
    : format_(format), holds_labels_(can_hold(format, vertices.labels)), labels_(vertex_count) {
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
  for (usize vertex = 0; format_ == "gml" && vertex < labels_.size(); ++vertex)
    fmt::format_to(text, "  node [ id {} label \"{}\" ]\n", vertex, labels_[vertex]);
  if (format_ != "graphml") return;
  nodes_ += "<key id=\"name\" for=\"node\" attr.name=\"name\" attr.type=\"string\"/>\n";
  if (!vertices.colors.empty())
    nodes_ += "<key id=\"color\" for=\"node\" attr.name=\"color\" attr.type=\"string\"/>\n";
  nodes_ += "<graph edgedefault=\"undirected\">\n";
  // NetworkX takes its labels from the ids, and igraph from the names.
  for (usize vertex = 0; vertex < labels_.size(); ++vertex) {
    fmt::format_to(text, R"(<node id="{0}"><data key="name">{0}</data>)", labels_[vertex]);
    if (!vertices.colors.empty())
      fmt::format_to(text, "<data key=\"color\">{}</data>",
                     with_entities(vertices.color_names[vertices.colors[vertex]]));
    nodes_ += "</node>\n";
  }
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
    out << "graph [\n  directed 0\n" << nodes_;
    write_edges(out, edges, FMT_COMPILE("  edge [ source {} target {} ]\n"), std::identity());
    out << "]\n";
  } else if (format_ == "mtx") {
    out << fmt::format("%%MatrixMarket matrix coordinate pattern symmetric\n{0} {0} {1}\n", labels_.size(),
                       edges.size());
    write_edges(out, edges, FMT_COMPILE("{} {}\n"),
                [](Edge edge) { return Edge{std::max(edge.u, edge.v) + 1, std::min(edge.u, edge.v) + 1}; });
  } else if (format_ == "csv") {
    out << "source,target\n";
    write_edges(out, edges, FMT_COMPILE("{},{}\n"), labels);
  } else {
    write_edges(out, edges, FMT_COMPILE("{} {}\n"), labels);
  }
}

}  // namespace jdmix
