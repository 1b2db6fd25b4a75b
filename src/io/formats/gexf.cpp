// Gephi's GEXF. A dynamic graph is the union of its times, and nested vertices belong to the one graph.
#include "io/formats/declared_vertices.hpp"
#include "io/formats/readers.hpp"
#include "io/formats/xml_reader.hpp"

namespace jdmix {
namespace {

class GexfReader final : public XmlReader {
 public:
  GexfReader(TextSource& text, const ReadOptions& options)
      : XmlReader(text, "gexf"), builder_(text, options, Directions::kArcs), vertices_(text) {}

  Input read() {
    parse();
    if (graphs_ == 0) fail("{} has no <graph> element", source().name());
    if (has_weights_) builder_.ignore(kAttributes);
    return vertices_.finish(builder_);
  }

 private:
  void open(std::string_view name) override {
    if (name == "edge") {
      node_.reset();
      const u32 from = vertices_.mention(required("source"));
      const std::string_view type = attribute("type");
      builder_.add_edge(from, vertices_.mention(required("target")),
                        type.empty() ? has_arcs_ : type == "directed");
      has_weights_ = has_weights_ || !attribute("weight").empty();
    } else if (name == "node") {
      node_ = vertices_.declare(required("id"));
      vertices_.set_name(*node_, std::string(attribute("label")));
    } else if (name == "attribute" && attribute("title") == "bipartite") {
      side_key_ = attribute("id");
    } else if (name == "attvalue" && node_ && side_key_ == attribute("for")) {
      builder_.offer_side(*node_, "bipartite", attribute("value"));
    } else if (name == "attributes") {
      has_weights_ = has_weights_ || attribute("class") == "edge";
    } else if (name == "graph") {
      if (++graphs_ > 1) source().fail_here("a second graph starts here; keep one graph in the file");
      has_arcs_ = attribute("defaultedgetype") == "directed";
      if (attribute("mode") == "dynamic") builder_.ignore("the times of a dynamic graph");
    }
  }

  GraphBuilder builder_;
  DeclaredVertices vertices_;
  std::optional<u32> node_;  ///< The last, until an edge follows.
  std::optional<std::string> side_key_;
  u32 graphs_ = 0;
  bool has_weights_ = false;
  bool has_arcs_ = false;
};

}  // namespace

Input read_gexf(TextSource& source, const ReadOptions& options) { return GexfReader(source, options).read(); }

}  // namespace jdmix
