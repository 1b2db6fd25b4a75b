// Matrix Market files. Network Repository's have one % in their banner, or no banner at all.
#include "io/formats/graph_builder.hpp"
#include "io/formats/readers.hpp"
#include "io/text/words.hpp"

namespace jdmix {
namespace {

class MatrixMarketReader {
 public:
  MatrixMarketReader(TextSource& source, const ReadOptions& options)
      : source_(source),
        builder_(source, options, Directions::kUndeclared),
        has_sides_(options.kind == GraphKind::kBipartite) {}

  Input read() {
    if (!next_data_line()) fail("{} has no line with the size of the matrix", source_.name());
    rows_ = builder_.declared_vertices(take_word(line_));
    columns_ = builder_.declared_vertices(take_word(line_));
    // The rows and the columns of a matrix that is not square are the two sides of a bipartite graph.
    has_sides_ = has_sides_ || rows_ != columns_;
    if (!banner_.empty())
      builder_.directions = banner_has(" general") ? Directions::kCells : Directions::kBothWays;
    const bool is_dense = banner_has(" array");
    if (trim(line_).empty() && !is_dense)
      source_.fail_here("the size line needs three numbers; if there is none, say `--input-format csv`");
    const u64 entries = is_dense ? dense_entries() : builder_.declared_edges(take_word(line_));

    u64 seen = 0;
    for (Edge place{first_stored_row(0), 0}; next_data_line(); ++seen) {
      if (seen == entries) source_.fail_here("the size line promises {} entries, and this is one more", entries);
      if (!is_dense) place.u = builder_.vertex_from_one(take_word(line_), rows_);
      if (!is_dense) place.v = builder_.vertex_from_one(take_word(line_), columns_);
      add(place, is_dense);
      if (is_dense && ++place.u == rows_) place = {first_stored_row(place.v + 1), place.v + 1};
    }
    if (seen < entries)
      fail("{} is cut short: its size line promises {} entries, and it has {}", source_.name(), entries, seen);
    if (has_weights_) builder_.ignore(kWeights);
    if (has_sides_) return builder_.finish_two_sides(rows_, columns_, {}, {});
    return builder_.finish(rows_, labels_from_one(rows_));
  }

 private:
  bool next_data_line() {
    while (source_.next_line(line_)) {
      line_ = trim(line_);
      if (!line_.empty() && line_.front() != '%') return true;
      if (const std::string start = lowercase(line_.substr(0, 200));
          banner_.empty() && start.find("matrixmarket") <= 3)
        banner_ = start;
    }
    return false;
  }

  [[nodiscard]] bool banner_has(std::string_view word) const { return banner_.find(word) != std::string::npos; }

  /// A dense array is stored column by column, and a symmetric one only from its diagonal down.
  [[nodiscard]] u32 first_stored_row(u32 column) const {
    return banner_has(" general") ? 0 : column + (banner_has("skew") ? 1 : 0);
  }

  [[nodiscard]] u64 dense_entries() const {
    if (banner_has(" general")) return u64{rows_} * columns_;
    if (rows_ != columns_) source_.fail_here("a symmetric matrix must be square");
    return u64{rows_} * (rows_ + 1) / 2 - (banner_has("skew") ? rows_ : 0);
  }

  void add(Edge place, bool is_dense) {
    const std::string_view value = take_word(line_);
    const std::string_view imaginary_part = take_word(line_);
    if (is_dense && !real_number(value)) source_.fail_here("{} is not a number", excerpt(value));
    if (is_zero(value) && (imaginary_part.empty() || is_zero(imaginary_part))) {
      if (!is_dense) builder_.ignore("entries of zero");
      return;
    }
    has_weights_ = has_weights_ || (!value.empty() && value != "1" && real_number(value) != 1.0);
    builder_.add_edge(place.u, place.v + (has_sides_ ? rows_ : 0));
    if (has_sides_ && rows_ == columns_ && builder_.directions == Directions::kBothWays && place.u != place.v)
      builder_.add_edge(place.v, place.u + rows_);
  }

  TextSource& source_;
  GraphBuilder builder_;
  bool has_sides_;
  std::string banner_;
  std::string_view line_;
  u32 rows_ = 0;
  u32 columns_ = 0;
  bool has_weights_ = false;
};

}  // namespace

Input read_matrix_market(TextSource& source, const ReadOptions& options) {
  return MatrixMarketReader(source, options).read();
}

}  // namespace jdmix
