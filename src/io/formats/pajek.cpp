// Pajek .net files, and the first network of a project.
#include <algorithm>

#include "io/formats/graph_builder.hpp"
#include "io/formats/readers.hpp"
#include "io/text/words.hpp"

namespace jdmix {
namespace {

enum class Section : u8 { kNone, kVertices, kEdges, kEdgeLists, kMatrix, kOther };

class PajekReader {
 public:
  PajekReader(TextSource& source, const ReadOptions& options)
      : source_(source), builder_(source, options, Directions::kArcs) {}

  Input read() {
    for (std::string_view line; source_.next_line(line);) {
      line = trim(line);
      if (line.empty() || line.front() == '%') continue;
      if (line.front() == '*') {
        open_section(line);
      } else {
        read_line(line);
      }
    }
    if (!has_vertices_) fail("{} has no *Vertices line of a network", source_.name());
    require_whole_matrix();
    if (first_mode_ > 0 && first_mode_ < count_) builder_.set_left_vertices(first_mode_, count_);
    return builder_.finish_with_names(labels_from_one(count_), std::move(names_));
  }

 private:
  void open_section(std::string_view line) {
    require_whole_matrix();
    const std::string keyword = lowercase(take_word(line));
    const bool awaits_own_vertices = std::exchange(awaits_own_vertices_, false);
    is_directed_ = keyword.starts_with("*arcs");
    if (keyword == "*vertices") {
      // Partitions and vectors have a *Vertices line of their own.
      if (awaits_own_vertices) return;
      if (has_vertices_) source_.fail_here("a second network starts here; keep one network in the file");
      has_vertices_ = true;
      count_ = builder_.declared_vertices(take_word(line));
      first_mode_ = static_cast<u32>(std::min<u64>(whole_number(take_word(line)).value_or(0), count_));
      section_ = Section::kVertices;
    } else if (keyword == "*edges" || keyword == "*arcs") {
      section_ = Section::kEdges;
    } else if (keyword == "*edgeslist" || keyword == "*arcslist") {
      section_ = Section::kEdgeLists;
    } else if (keyword == "*matrix") {
      section_ = Section::kMatrix;
      matrix_cell_ = 0;
      builder_.directions = Directions::kCells;
    } else if (keyword == "*network") {
      section_ = Section::kNone;
    } else if (is_among(keyword, "*partition *vector *permutation *cluster *hierarchy *description")) {
      section_ = Section::kOther;
      awaits_own_vertices_ = keyword != "*description";
    } else {
      source_.fail_here(
          "{} is no section of Pajek; edges stand under *Edges, *Arcs, *Edgeslist, *Arcslist or *Matrix",
          excerpt(keyword));
    }
  }

  /// The matrix of a two-mode network has the first mode as its rows, and the second as its columns.
  [[nodiscard]] u64 matrix_columns() const { return count_ - first_mode_; }
  [[nodiscard]] u64 matrix_cells() const { return (first_mode_ > 0 ? first_mode_ : count_) * matrix_columns(); }

  void require_whole_matrix() const {
    if (section_ == Section::kMatrix && matrix_cell_ < matrix_cells())
      source_.fail_here("the matrix is cut short: it has {} of its {} cells", matrix_cell_, matrix_cells());
  }

  /// Lists may negate a number.
  [[nodiscard]] u32 vertex_of(std::string_view word) const {
    return builder_.vertex_from_one(word.substr(section_ == Section::kEdgeLists && word.starts_with('-') ? 1 : 0),
                                    count_);
  }

  void read_line(std::string_view line) {
    if (section_ == Section::kOther) return;
    if (section_ == Section::kNone)
      source_.fail_here("{} stands outside any *Vertices or *Edges section", excerpt(line));
    if (section_ == Section::kMatrix) return read_matrix_cells(line);
    const u32 vertex = vertex_of(take_word(line));
    if (section_ == Section::kVertices) return read_name(vertex, trim(line));
    if (section_ == Section::kEdges) {
      builder_.add_edge(vertex, vertex_of(take_word(line)), is_directed_);
      if (!trim(line).empty() && !std::exchange(saw_weights_, true)) builder_.ignore(kWeights);
      return;
    }
    for (std::string_view word = take_word(line); !word.empty(); word = take_word(line)) {
      builder_.add_edge(vertex, vertex_of(word), is_directed_);
    }
  }

  void read_name(u32 vertex, std::string_view rest) {
    std::string name;
    if (rest.starts_with('"')) {
      const usize close = rest.find('"', 1);
      if (close == std::string_view::npos) source_.fail_here("a quote is never closed");
      name = decode_entities(rest.substr(1, close - 1));
    } else {
      name = take_word(rest);
    }
    source_.require_utf8(name);
    names_.resize(count_);
    names_[vertex] = std::move(name);
  }

  void read_matrix_cells(std::string_view line) {
    const u64 columns = matrix_columns();
    for (std::string_view word = take_word(line); !word.empty(); word = take_word(line), ++matrix_cell_) {
      const auto value = real_number(word);
      if (!value || matrix_cell_ >= matrix_cells())
        source_.fail_here("{} does not belong in the matrix", excerpt(word));
      if (*value == 0) continue;
      if (*value != 1) builder_.ignore(kWeights);
      builder_.add_edge(static_cast<u32>(matrix_cell_ / columns),
                        first_mode_ + static_cast<u32>(matrix_cell_ % columns));
    }
  }

  TextSource& source_;
  GraphBuilder builder_;
  std::vector<std::string> names_;
  Section section_ = Section::kNone;
  u32 count_ = 0;
  u32 first_mode_ = 0;
  u64 matrix_cell_ = 0;
  bool has_vertices_ = false;
  bool awaits_own_vertices_ = false;
  bool is_directed_ = false;
  bool saw_weights_ = false;
};

}  // namespace

Input read_pajek(TextSource& source, const ReadOptions& options) { return PajekReader(source, options).read(); }

}  // namespace jdmix
