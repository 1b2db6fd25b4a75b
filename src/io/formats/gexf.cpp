// Gephi's GEXF. A dynamic graph is the union of its times, and nested vertices belong to the one graph.
#include "io/formats/declared_vertices.hpp"
#include "io/formats/readers.hpp"
#include "io/formats/xml_reader.hpp"

namespace jdmix {
namespace {

class GexfReader final : public XmlReader {
 public:
  explicit GexfReader(TextSource& text) : XmlReader(text, "gexf"), builder_(text), vertices_(text) {}

  Input read() {
    parse();
    if (graphs_ == 0) fail("{} has no <graph> element", source().name());
    if (has_weights_) builder_.ignore(kAttributes);
    if (has_directions_) builder_.ignore(kDirections);
    return vertices_.finish(builder_);
  }

 private:
  void open(std::string_view name) override {
    if (name == "edge") {
      const u32 from = vertices_.mention(required("source"));
      builder_.add_edge(from, vertices_.mention(required("target")));
      has_weights_ = has_weights_ || !attribute("weight").empty();
      has_directions_ = has_directions_ || attribute("type") == "directed";
    } else if (name == "node") {
      vertices_.set_name(vertices_.declare(required("id")), std::string(attribute("label")));
    } else if (name == "attributes") {
      has_weights_ = has_weights_ || attribute("class") == "edge";
    } else if (name == "graph") {
      if (++graphs_ > 1) source().fail_here("a second graph starts here; keep one graph in the file");
      has_directions_ = attribute("defaultedgetype") == "directed";
      if (attribute("mode") == "dynamic") builder_.ignore("the times of a dynamic graph");
    }
  }

  GraphBuilder builder_;
  DeclaredVertices vertices_;
  u32 graphs_ = 0;
  bool has_weights_ = false;
  bool has_directions_ = false;
};

}  // namespace

Input read_gexf(TextSource& source, const ReadOptions& /*options*/) { return GexfReader(source).read(); }

}  // namespace jdmix
