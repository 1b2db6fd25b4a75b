// Lines of a label and a colour.
#include <unordered_map>

#include "io/formats/readers.hpp"
#include "io/text/table.hpp"
#include "io/text/words.hpp"

namespace jdmix {

std::vector<std::string> read_colors(TextSource& source, const Graph& graph) {
  std::unordered_map<std::string, Vertex> vertex_of;
  vertex_of.reserve(graph.vertex_count());
  for (Vertex vertex = 0; vertex < graph.vertex_count(); ++vertex)
    vertex_of.emplace(graph.vertices().label(vertex), vertex);

  // A header, a title, or a vertex that the graph lacks is a label that matches nothing, and does no harm.
  std::vector<std::string> colors(graph.vertex_count());
  TableReader table(source);
  for (Row row; table.next(row);) {
    auto found = vertex_of.find(std::string(row[0]));
    if (const auto number = whole_number(row[0]);
        found == vertex_of.end() && number && row[0].find('.') != std::string_view::npos) {
      found = vertex_of.find(std::to_string(*number));
    }
    if (found == vertex_of.end()) continue;
    if (row.size() != 2) {
      source.fail_here(
          "a line needs a label and a colour, but that of {} has {} fields; put a colour that holds the "
          "separator in double quotes",
          excerpt(row[0]), row.size());
    }
    if (!is_utf8(row[1])) source.fail_here("the colour {} is not UTF-8; save the file as UTF-8", excerpt(row[1]));
    std::string& color = colors[found->second];
    if (!color.empty() && color != row[1]) {
      source.fail_here("the vertex {} has two colours, {} and {}", excerpt(row[0]), excerpt(color),
                       excerpt(row[1]));
    }
    color = row[1];
  }
  for (Vertex vertex = 0; vertex < graph.vertex_count(); ++vertex) {
    if (colors[vertex].empty())
      fail("{} gives no colour for the vertex {}", source.name(), excerpt(graph.vertices().label(vertex)));
  }
  return colors;
}

}  // namespace jdmix
