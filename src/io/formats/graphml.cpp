// GraphML. The vertices of nested graphs belong to the one graph.
#include "io/formats/declared_vertices.hpp"
#include "io/formats/readers.hpp"
#include "io/formats/xml_reader.hpp"

namespace jdmix {
namespace {

class GraphmlReader final : public XmlReader {
 public:
  explicit GraphmlReader(TextSource& text) : XmlReader(text, "graphml"), builder_(text), vertices_(text) {}

  Input read() {
    parse();
    if (graphs_ == 0) fail("{} has no <graph> element", source().name());
    if (has_edge_data_) builder_.ignore(kAttributes);
    return vertices_.finish(builder_);
  }

 private:
  /// An element that is open, and may have data.
  struct Owner {
    std::optional<u32> node;
    bool is_edge = false;
  };

  void open(std::string_view name) override {
    if (data_depth_ > 0) return;  // Drawing programs keep XML of their own in there.
    owners_.resize(depth());
    const Owner parent = owners_.back();
    Owner& owner = owners_.emplace_back();
    if (name == "edge") {
      const u32 from = vertices_.mention(required("source"));
      builder_.add_edge(from, vertices_.mention(required("target")));
      if (attribute("directed") == "true") builder_.ignore(kDirections);
      owner.is_edge = true;
    } else if (name == "node") {
      owner.node = vertices_.declare(required("id"));
    } else if (name == "data") {
      data_depth_ = depth();
      has_edge_data_ = has_edge_data_ || parent.is_edge;
      named_node_ = !name_key_.empty() && attribute("key") == name_key_ ? parent.node : std::nullopt;
      text_.clear();
    } else if (name == "key") {
      const std::string meaning = lowercase(attribute("attr.name"));
      const bool is_better = meaning == "name" || (meaning == "label" && name_key_.empty());
      const std::string_view domain = attribute("for");
      if (is_better && (domain == "node" || domain == "all" || domain.empty())) name_key_ = attribute("id");
    } else if (name == "graph") {
      if (depth() <= 2 && ++graphs_ > 1)
        source().fail_here("a second graph starts here; keep one graph in the file");
      if (attribute("edgedefault") == "directed") builder_.ignore(kDirections);
    } else if (name == "hyperedge") {
      source().fail_here("a hyperedge is no edge of a simple graph");
    }
  }

  void close() override {
    if (depth() != data_depth_) return;
    if (named_node_) vertices_.set_name(*named_node_, text_);
    named_node_.reset();
    data_depth_ = 0;
  }

  void take_text(std::string_view text) override {
    if (!named_node_) return;
    text_.append(text);
    if (text_.size() > source().limits().line_bytes)
      source().fail_here("a name is longer than the limit for a line");
  }

  GraphBuilder builder_;
  DeclaredVertices vertices_;
  std::vector<Owner> owners_;  ///< By depth.
  std::optional<u32> named_node_;
  std::string name_key_;
  std::string text_;
  u32 data_depth_ = 0;
  u32 graphs_ = 0;
  bool has_edge_data_ = false;
};

}  // namespace

Input read_graphml(TextSource& source, const ReadOptions& /*options*/) { return GraphmlReader(source).read(); }

}  // namespace jdmix
