// GML: nested lists of keys and values.
#include <algorithm>
#include <map>

#include "io/formats/declared_vertices.hpp"
#include "io/formats/readers.hpp"

namespace jdmix {
namespace {

/// Works on pieces of text, not lines, since a whole graph may stand on one line.
class Tokens {
 public:
  enum class Kind : u8 { kEnd, kOpen, kClose, kText };

  explicit Tokens(TextSource& source) : source_(source) { source.set_line_number(1); }

  Kind next(std::string& text) {
    for (;; piece_.remove_prefix(1)) {
      if (!has_more()) return Kind::kEnd;
      if (piece_.front() == '#') take_until(text, [](char letter) { return letter == '\n' || letter == '\r'; });
      if (!has_more() || !is_space(piece_.front())) break;
      count_line(piece_.front());
    }
    if (piece_.empty()) return Kind::kEnd;
    const char first = piece_.front();
    if (first != '[' && first != ']' && first != '"') {
      take_until(text,
                 [](char letter) { return is_space(letter) || letter == '[' || letter == ']' || letter == '"'; });
      return Kind::kText;
    }
    piece_.remove_prefix(1);
    if (first != '"') return first == '[' ? Kind::kOpen : Kind::kClose;
    take_until(text, [](char letter) { return letter == '"'; });
    if (!has_more()) source_.fail_here("a quote is never closed");
    piece_.remove_prefix(1);
    for (const char letter : text) count_line(letter);
    return Kind::kText;
  }

 private:
  static bool is_space(char letter) { return letter == ' ' || letter == '\n' || letter == '\t' || letter == '\r'; }
  void count_line(char letter) { source_.set_line_number(source_.line_number() + (letter == '\n' ? 1 : 0)); }
  bool has_more() { return !piece_.empty() || !(piece_ = source_.next_piece()).empty(); }

  template <class Ends>
  void take_until(std::string& text, Ends ends) {
    text.clear();
    while (has_more()) {
      usize length = 0;
      while (length < piece_.size() && !ends(piece_[length])) ++length;
      text.append(piece_.substr(0, length));
      piece_.remove_prefix(length);
      if (text.size() > source_.limits().line_bytes)
        source_.fail_here("a word is longer than the limit for a line");
      if (!piece_.empty()) return;
    }
  }

  TextSource& source_;
  std::string_view piece_;
};

/// Ids are integers, so "01" and "+1" are 1. Some programs write names there, which stay as they are.
std::string canonical_id(const std::string& id) {
  const usize digits = id.starts_with('+') || id.starts_with('-') ? 1 : 0;
  if (id.size() == digits || !std::ranges::all_of(std::string_view(id).substr(digits), is_digit)) return id;
  const usize first = id.find_first_not_of('0', digits);
  return first == std::string::npos ? "0" : (id.starts_with('-') ? "-" : "") + id.substr(first);
}

class GmlReader {
 public:
  GmlReader(TextSource& source, const ReadOptions& options)
      : source_(source), tokens_(source), builder_(source, options, Directions::kNone), vertices_(source) {}

  Input read() {
    u32 graphs = 0;
    read_list(
        0, [](auto&, auto&) {},
        [&](const std::string& key) {
          if (key != "graph") return false;
          if (++graphs > 1) source_.fail_here("a second graph starts here; keep one graph in the file");
          read_graph();
          return true;
        });
    if (graphs == 0) fail("{} has no graph [ ... ]", source_.name());
    if (has_weights_) builder_.ignore(kAttributes);
    return vertices_.finish(builder_);
  }

 private:
  /// Calls `on_value(key, value)` for each plain entry. `on_list(key)` reads a nested list, or returns false.
  template <class OnValue, class OnList>
  void read_list(u32 depth, const OnValue& on_value, const OnList& on_list) {
    for (std::string key, value;;) {
      const Tokens::Kind kind = tokens_.next(key);
      if (kind == (depth == 0 ? Tokens::Kind::kEnd : Tokens::Kind::kClose)) return;
      if (kind == Tokens::Kind::kEnd) source_.fail_here("the file is cut short: a [ is never closed");
      if (kind != Tokens::Kind::kText) source_.fail_here("a bracket stands where a key belongs");
      const Tokens::Kind next = tokens_.next(value);
      if (next == Tokens::Kind::kText) {
        on_value(key, value);
      } else if (next != Tokens::Kind::kOpen) {
        source_.fail_here("the key {} has no value", excerpt(key));
      } else if (!on_list(key)) {
        skip_list(depth + 1);
      }
    }
  }

  void skip_list(u32 depth) {
    std::string text;
    for (u32 open = 1; open > 0;) {
      const Tokens::Kind kind = tokens_.next(text);
      if (kind == Tokens::Kind::kEnd) source_.fail_here("the file is cut short: a [ is never closed");
      open += kind == Tokens::Kind::kOpen ? 1 : 0;
      open -= kind == Tokens::Kind::kClose ? 1 : 0;
      if (depth + open > source_.limits().nesting)
        source_.fail_here("lists are nested past the limit of {}", source_.limits().nesting);
    }
  }

  static bool no_lists(const std::string& /*key*/) { return false; }

  void read_graph() {
    const auto on_value = [&](const std::string& key, const std::string& value) {
      if (key == "directed" && value == "1") builder_.directions = Directions::kArcs;
    };
    read_list(1, on_value, [&](const std::string& key) {
      if (key == "node") read_node();
      if (key == "edge") read_edge();
      return key == "node" || key == "edge";
    });
  }

  void read_node() {
    std::optional<std::string> id;
    std::string name;
    std::map<std::string, std::string> sides;
    const auto on_value = [&](std::string_view key, const std::string& value) {
      if (key == "id") id = canonical_id(value);
      if (key == "label" || (key == "name" && name.empty())) name = decode_entities(value);
      if (key == "bipartite" || key == "type") sides[std::string(key)] = value;
    };
    read_list(2, on_value, no_lists);
    if (!id) source_.fail_here("a node has no id");
    source_.require_utf8(name);
    const u32 vertex = vertices_.declare(*id);
    vertices_.set_name(vertex, std::move(name));
    for (const auto& [attribute, value] : sides) builder_.offer_side(vertex, attribute, value);
  }

  void read_edge() {
    std::optional<u32> from;
    std::optional<u32> to;
    const auto on_value = [&](std::string_view key, const std::string& value) {
      if (key == "source") from = vertices_.mention(canonical_id(value));
      if (key == "target") to = vertices_.mention(canonical_id(value));
      has_weights_ = has_weights_ || key == "weight" || key == "value";
    };
    read_list(2, on_value, no_lists);
    if (!from || !to) source_.fail_here("an edge lacks its source or its target");
    builder_.add_edge(*from, *to);
  }

  TextSource& source_;
  Tokens tokens_;
  GraphBuilder builder_;
  DeclaredVertices vertices_;
  bool has_weights_ = false;
};

}  // namespace

Input read_gml(TextSource& source, const ReadOptions& options) { return GmlReader(source, options).read(); }

}  // namespace jdmix
