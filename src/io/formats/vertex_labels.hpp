#pragma once

#include "io/formats/graph_builder.hpp"
#include "io/text/words.hpp"

namespace jdmix {

/// Edges between vertex indices, with their loops and repeats, in the order of the file.
struct NumberedEdges {
  [[nodiscard]] std::string label(Vertex vertex) const {
    return labels.empty() ? std::to_string(vertex) : labels[vertex];
  }

  std::vector<Edge> edges;
  std::vector<std::string> labels;  ///< Empty if the indices are the labels.
  usize vertex_count = 0;
};

/// Turns the labels of an edge list into vertex indices. Numbers come first, ascending, and then names, sorted, so
/// the order of the rows does not matter. Memory does not grow with the size of a number.
class VertexLabels {
 public:
  /// A number stands for itself, and a name for its index with the highest bit set.
  using Token = u64;
  struct TokenEdge {
    Token u, v;
  };

  Token token_of(std::string_view label, const TextSource& source) {
    if (const auto number = plain_number(label)) return *number;
    return kNameBit | names_.index_of(label, source);
  }

  [[nodiscard]] usize name_count() const { return names_.size(); }
  static bool is_name(Token token) { return (token & kNameBit) != 0; }

  /// Makes a label a vertex, even if no edge has it.
  void keep(Token token, const TextSource& source) {
    if (kept_.empty() || kept_.back().u != token) append_record(kept_, {token, token}, source);
  }

  NumberedEdges finish(std::vector<TokenEdge> records);

 private:
  static constexpr Token kNameBit = u64{1} << 63;

  void respell_whole_numbers(std::vector<TokenEdge>& records);

  NameTable names_;
  std::vector<TokenEdge> kept_;
};

}  // namespace jdmix
