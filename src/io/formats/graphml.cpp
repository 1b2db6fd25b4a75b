// GraphML. The vertices of nested graphs belong to the one graph.
#include <map>

#include "io/formats/declared_vertices.hpp"
#include "io/formats/readers.hpp"
#include "io/formats/xml_reader.hpp"

namespace jdmix {
namespace {

class GraphmlReader final : public XmlReader {
 public:
  GraphmlReader(TextSource& text, const ReadOptions& options)
      : XmlReader(text, "graphml"), builder_(text, options, Directions::kArcs), vertices_(text) {}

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
      const std::string_view directed = attribute("directed");
      builder_.add_edge(from, vertices_.mention(required("target")),
                        directed.empty() ? has_arcs_ : is_among(directed, "true 1"));
      owner.is_edge = true;
    } else if (name == "node") {
      owner.node = vertices_.declare(required("id"));
    } else if (name == "data") {
      data_depth_ = depth();
      has_edge_data_ = has_edge_data_ || parent.is_edge;
      data_key_ = attribute("key");
      const bool is_wanted = (!name_key_.empty() && data_key_ == name_key_) || side_keys_.contains(data_key_);
      data_node_ = is_wanted ? parent.node : std::nullopt;
      text_.clear();
    } else if (name == "key") {
      const std::string meaning = lowercase(attribute("attr.name"));
      const bool is_better = meaning == "name" || (meaning == "label" && name_key_.empty());
      const std::string_view domain = attribute("for");
      if (is_better && (domain == "node" || domain == "all" || domain.empty())) name_key_ = attribute("id");
      if (meaning == "bipartite" || meaning == "type") side_keys_[std::string(attribute("id"))] = meaning;
    } else if (name == "graph") {
      if (depth() <= 2 && ++graphs_ > 1)
        source().fail_here("a second graph starts here; keep one graph in the file");
      if (depth() <= 2) has_arcs_ = attribute("edgedefault") == "directed";
    } else if (name == "hyperedge") {
      source().fail_here("a hyperedge is no edge of a simple graph");
    }
  }

  void close() override {
    if (depth() != data_depth_) return;
    if (data_node_ && data_key_ == name_key_) vertices_.set_name(*data_node_, text_);
    if (data_node_ && data_key_ != name_key_) builder_.offer_side(*data_node_, side_keys_[data_key_], text_);
    data_node_.reset();
    data_depth_ = 0;
  }

  void take_text(std::string_view text) override {
    if (!data_node_) return;
    text_.append(text);
    if (text_.size() > source().limits().line_bytes)
      source().fail_here("a name is longer than the limit for a line");
  }

  GraphBuilder builder_;
  DeclaredVertices vertices_;
  std::vector<Owner> owners_;  ///< By depth.
  std::optional<u32> data_node_;
  std::string data_key_;
  std::string name_key_;
  std::map<std::string, std::string> side_keys_;
  std::string text_;
  u32 data_depth_ = 0;
  u32 graphs_ = 0;
  bool has_edge_data_ = false;
  bool has_arcs_ = false;  ///< By default.
};

}  // namespace

Input read_graphml(TextSource& source, const ReadOptions& options) {
  return GraphmlReader(source, options).read();
}

}  // namespace jdmix
