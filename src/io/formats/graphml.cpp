// GraphML, streamed through expat.
#include <expat.h>

#include <exception>

#include "io/formats/declared_vertices.hpp"
#include "io/formats/readers.hpp"

namespace jdmix {
namespace {

class GraphmlReader {
 public:
  explicit GraphmlReader(TextSource& source)
      : source_(source), builder_(source), vertices_(source), parser_(XML_ParserCreate(nullptr), XML_ParserFree) {
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), guarded<&GraphmlReader::open, const char*, const char**>,
                          guarded<&GraphmlReader::close, const char*>);
    XML_SetCharacterDataHandler(parser_.get(), guarded<&GraphmlReader::take_text, const char*, int>);
    // Entities could make a small file expand without bound, and no graph needs them.
    XML_SetEntityDeclHandler(parser_.get(), guarded<&GraphmlReader::refuse_entity, const char*, int, const char*,
                                                    int, const char*, const char*, const char*, const char*>);
  }

  Input read() {
    for (bool is_last = false; !is_last;) {
      // expat parses an unfinished tag again with each piece, so pieces grow with it.
      source_.peek(2 * bytes_since_event_);
      const std::string_view piece = source_.next_piece();
      is_last = piece.empty();
      bytes_since_event_ += piece.size();
      const XML_Status status =
          XML_Parse(parser_.get(), piece.data(), static_cast<int>(piece.size()), is_last ? 1 : 0);
      if (failure_) std::rethrow_exception(failure_);
      source_.set_line_number(XML_GetCurrentLineNumber(parser_.get()));
      if (status != XML_STATUS_OK)
        source_.fail_here("this is not whole XML: {}", XML_ErrorString(XML_GetErrorCode(parser_.get())));
      if (bytes_since_event_ > source_.limits().line_bytes / 4)
        source_.fail_here("a tag is longer than the limit");
    }
    if (graphs_ == 0) fail("{} has no <graph> element", source_.name());
    if (has_edge_data_) builder_.ignore(kAttributes);
    return vertices_.finish(builder_);
  }

 private:
  /// Exceptions must not cross expat's C frames.
  template <auto kMethod, class... Args>
  static void guarded(void* self, Args... args) {
    auto& reader = *static_cast<GraphmlReader*>(self);
    if (reader.failure_) return;
    reader.bytes_since_event_ = 0;
    try {
      (reader.*kMethod)(args...);
    } catch (...) {
      reader.failure_ = std::current_exception();
      XML_StopParser(reader.parser_.get(), 0);
    }
  }

  static std::string_view attribute(const char** attributes, std::string_view name) {
    for (; *attributes != nullptr; attributes += 2) {
      if (name == *attributes) return attributes[1];
    }
    return {};
  }

  std::string_view required(const char** attributes, std::string_view name) const {
    const std::string_view value = attribute(attributes, name);
    if (value.empty()) source_.fail_here("an element lacks its attribute '{}'", name);
    return value;
  }

  void open(const char* qualified_name, const char** attributes) {
    source_.set_line_number(XML_GetCurrentLineNumber(parser_.get()));
    if (++depth_ > source_.limits().nesting)
      source_.fail_here("elements are nested past the limit of {}", source_.limits().nesting);
    if (data_depth_ > 0) return;  // Drawing programs keep XML of their own in there.
    std::string_view name = qualified_name;
    name.remove_prefix(name.find(':') + 1);
    if (name == "edge") {
      const u32 from = vertices_.mention(required(attributes, "source"));
      builder_.add_edge(from, vertices_.mention(required(attributes, "target")));
      if (attribute(attributes, "directed") == "true") builder_.ignore(kDirections);
      node_.reset();
      edge_depth_ = depth_;
    } else if (name == "node") {
      node_ = vertices_.declare(required(attributes, "id"));
    } else if (name == "data") {
      data_depth_ = depth_;
      has_edge_data_ = has_edge_data_ || edge_depth_ > 0;
      is_name_ = node_ && !name_key_.empty() && attribute(attributes, "key") == name_key_;
      text_.clear();
    } else if (name == "key") {
      const std::string meaning = lowercase(attribute(attributes, "attr.name"));
      const bool is_better = meaning == "name" || (meaning == "label" && name_key_.empty());
      if (attribute(attributes, "for") == "node" && is_better) name_key_ = attribute(attributes, "id");
    } else if (name == "graph") {
      if (depth_ <= 2 && ++graphs_ > 1)
        source_.fail_here("a second graph starts here; keep one graph in the file");
      if (attribute(attributes, "edgedefault") == "directed") builder_.ignore(kDirections);
    } else if (name == "hyperedge") {
      source_.fail_here("a hyperedge is no edge of a simple graph");
    } else if (depth_ == 1 && name != "graphml") {
      source_.fail_here("this XML is {}, not GraphML", excerpt(name));
    }
  }

  void close(const char* /*name*/) {
    if (depth_ == data_depth_) {
      if (is_name_ && node_) vertices_.set_name(*node_, text_);
      data_depth_ = 0;
      is_name_ = false;
    }
    if (depth_-- == edge_depth_) edge_depth_ = 0;
  }

  void take_text(const char* text, int length) {
    if (!is_name_) return;
    text_.append(text, static_cast<usize>(length));
    if (text_.size() > source_.limits().line_bytes)
      source_.fail_here("a name is longer than the limit for a line");
  }

  void refuse_entity(const char* name, int /*is_parameter*/, const char* /*value*/, int /*length*/,
                     const char* /*base*/, const char* /*system*/, const char* /*public_id*/,
                     const char* /*notation*/) {
    fail("{} declares the XML entity {}; entities are not read", source_.name(), excerpt(name));
  }

  TextSource& source_;
  GraphBuilder builder_;
  DeclaredVertices vertices_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_;
  std::exception_ptr failure_;
  std::optional<u32> node_;
  std::string name_key_;
  std::string text_;
  u64 bytes_since_event_ = 0;
  u32 depth_ = 0;
  u32 data_depth_ = 0;
  u32 edge_depth_ = 0;
  u32 graphs_ = 0;
  bool is_name_ = false;
  bool has_edge_data_ = false;
};

}  // namespace

Input read_graphml(TextSource& source, const ReadOptions& /*options*/) { return GraphmlReader(source).read(); }

}  // namespace jdmix
