#include "io/formats/tables/matrix.hpp"

#include <numeric>
#include <set>

#include "io/formats/graph_builder.hpp"
#include "io/formats/tables/columns.hpp"
#include "io/formats/tables/edge_columns.hpp"
#include "io/text/words.hpp"

namespace jdmix {
namespace {

/// Whether the names only count, as "0", "1", ... of pandas and "V1", "V2", ... of R do.
bool only_count(const OwnedRow& names) {
  if (names.empty()) return true;
  const std::string stem = is_among(names[0], "V1 X1") ? names[0].substr(0, 1) : "";
  const usize start = names[0] == "0" ? 0 : 1;
  for (usize index = 0; index < names.size(); ++index) {
    if (names[index] != stem + std::to_string(start + index)) return false;
  }
  return true;
}

/// Spares most cells their conversion. Nothing unless the text is like "0.25" or "2.5e-01".
std::optional<bool> is_nonzero_decimal(std::string_view text) {
  const usize size = text.size();
  if (size > 4 && text[size - 4] == 'e' && (text[size - 3] == '+' || text[size - 3] == '-') &&
      is_digit(text[size - 2]) && is_digit(text[size - 1]))
    text.remove_suffix(4);
  usize digits = 0;
  usize points = 0;
  usize zeros = 0;
  for (const char letter : text) {
    digits += is_digit(letter) ? 1 : 0;
    points += letter == '.' ? 1 : 0;
    zeros += letter == '0' ? 1 : 0;
  }
  return digits > 0 && points <= 1 && digits + points == text.size() ? std::optional(zeros < digits)
                                                                     : std::nullopt;
}

class MatrixReader {
 public:
  MatrixReader(TableReader& table, const MatrixLayout& layout, const ReadOptions& options)
      : table_(table),
        source_(table.source()),
        layout_(layout),
        options_(options),
        builder_(source_, options, Directions::kCells) {}

  Input read() {
    if (layout_.header_is_open) table_.refuse("the first row of the matrix could name its columns", kHeaderAdvice);
    if (layout_.row_names_are_open)
      table_.refuse("the first column of the matrix could name its rows",
                    "Say `--row-names yes` or `--row-names no`");
    for (const std::string& name : layout_.column_names) add_name(column_names_, name, "column");
    table_.skip(layout_.rows_before);
    for (Row row; table_.next(row); ++rows_) add_row(row);
    for (const DoubtfulComment& comment : table_.doubtful_comments()) {
      const bool fits = comment.width == layout_.columns || comment.width == layout_.columns + 1;
      if (fits || (layout_.has_row_names && !comment.is_above_rows && !table_.by_blanks()))
        table_.refuse_comment(comment);
    }
    if (rows_ == 0 || layout_.columns == 0) table_.refuse("the matrix has no cells", "It needs rows of numbers");
    if (has_weights_) builder_.ignore(kWeights);
    if (has_missing_cells_) builder_.ignore("missing cells");

    const OwnedRow row_names = row_names_.names();
    const OwnedRow column_names = column_names_.names();
    const bool is_adjacency = is_adjacency_matrix(row_names, column_names);
    Input input =
        is_adjacency ? finish_adjacency(row_names, column_names) : finish_incidence(row_names, column_names);
    const char* names = row_names.empty() ? (column_names.empty() ? "no names" : "names for the columns")
                                          : (column_names.empty() ? "names for the rows" : "names for both");
    input.reading = fmt::format("an {} matrix of {} rows and {} columns, with {}",
                                is_adjacency ? "adjacency" : "incidence", rows_, layout_.columns, names);
    return input;
  }

 private:
  void add_name(NameTable& names, std::string_view name, const char* kind) {
    const usize known = names.size();
    if (name.empty() || names.index_of(name, source_) < known) {
      table_.refuse(fmt::format("the name {} of {} {} is empty or repeated", excerpt(name), kind, known + 1),
                    "Give each row and each column a name of its own");
    }
    if (names_total(name)) {
      table_.refuse(fmt::format("the {} {} is no vertex", kind, excerpt(name)),
                    "Remove the totals, or rename it if it is one");
    }
  }

  void add_row(const Row& row) {
    const usize margin = layout_.has_row_names ? 1 : 0;
    const usize width = margin + layout_.columns;
    // Without a name, a row of empty cells could not be told from a blank line.
    const usize empty_cells = layout_.has_row_names ? table_.splitter().trailing_empty_fields() : 0;
    if (row.size() > width || row.size() + empty_cells < width) {
      table_.refuse_row(
          fmt::format("this row of the matrix has {} fields where {} belong", row.size(), width),
          "Each row needs a cell for each column. Put names that hold the separator in double quotes");
    }
    if (rows_ + layout_.columns >= std::min(source_.limits().declared_vertices, kMaxVertices))
      source_.fail_here("the matrix has more rows and columns than the limit of vertices");
    if (layout_.has_row_names) add_name(row_names_, row[0], "row");
    // The cells that are not 0 are gathered without a branch, which a dense matrix would make unpredictable.
    filled_columns_.resize(layout_.columns);
    usize filled = 0;
    for (u32 column = 0; margin + column < row.size(); ++column) {
      const std::string_view text = row[margin + column];
      const bool is_one_digit = text.size() == 1 && is_digit(text[0]);
      has_weights_ |= is_one_digit && text[0] > '1';
      filled_columns_[filled] = column;
      filled += (is_one_digit ? text[0] != '0' : is_edge(text, column)) ? 1 : 0;
    }
    for (const u32 column : std::span(filled_columns_).first(filled)) builder_.add_edge(rows_, column);
  }

  bool is_edge(std::string_view text, u32 column) {
    if (const auto is_filled = is_nonzero_decimal(text); is_filled && (has_weights_ || !*is_filled))
      return *is_filled;
    const auto value = cell_value(text);
    if (!value) check_other_cell(text, column);
    has_weights_ = has_weights_ || (value && value != 0.0 && value != 1.0);
    return value.value_or(0) != 0;
  }

  /// An empty cell is no edge, and a diagonal is often struck out.
  void check_other_cell(std::string_view text, u32 column) {
    if (text.empty() && layout_.has_row_names) return;
    if (!is_absent(text) && text != "-") {
      table_.refuse_row(fmt::format("the cell {} of the matrix is not a number", excerpt(text)),
                        "If it is a name, say `--header yes` or `--row-names yes`");
    }
    if (column == rows_) {
      has_missing_diagonal_ = true;
    } else {
      require_skipping(
          fmt::format("line {}: the cell {} is a missing value", source_.line_number(), excerpt(text)));
    }
  }

  void require_skipping(std::string_view problem) {
    if (options_.skip_missing != true) table_.refuse(problem, "Say `--missing skip` if such cells are no edges");
    has_missing_cells_ = true;
  }

  /// Judges the largest square at the top left, whose cells are in the order of the rows.
  [[nodiscard]] bool is_symmetric() const {
    const usize side = std::min<usize>(rows_, layout_.columns);
    std::vector<usize> next(side + 1);  // In each row, the first cell that no mirror image has claimed.
    for (const Edge& edge : builder_.edges) next[std::min<usize>(edge.u + 1, side)] += edge.u < side ? 1 : 0;
    std::partial_sum(next.begin(), next.end(), next.begin());
    return std::ranges::all_of(builder_.edges, [&](Edge edge) {
      if (edge.u >= side || edge.v >= side) return true;
      const usize mirror = next[edge.v]++;
      return mirror < builder_.edges.size() && builder_.edges[mirror] == Edge{edge.v, edge.u};
    });
  }

  [[nodiscard]] bool is_adjacency_matrix(const OwnedRow& row_names, const OwnedRow& column_names) const {
    if (is_among(options_.format, "adjacency incidence")) return options_.format == "adjacency";
    if (options_.kind == GraphKind::kBipartite) return false;
    const auto ask = [&](std::string_view problem) {
      table_.refuse(problem,
                    "Say `--input-format adjacency` if rows and columns are the same vertices, or "
                    "`--input-format incidence` if they are the two sides of a bipartite graph");
    };
    const bool is_square = rows_ == layout_.columns;
    const bool has_empty_diagonal =
        std::ranges::none_of(builder_.edges, [](Edge edge) { return edge.u == edge.v; });
    if (!row_names.empty() && !column_names.empty() && !(only_count(row_names) && only_count(column_names))) {
      const usize shared = count_shared(row_names, column_names);
      if (is_square && shared == rows_) return true;
      if (shared > 0) ask("some of its rows and columns have the same names, and others do not");
      if (!only_count(row_names) && !only_count(column_names)) {
        if (is_square && rows_ > 2 && has_empty_diagonal && is_symmetric())
          ask("it is symmetric, but its rows and columns have different names");
        if (std::ranges::equal(row_names, column_names, {}, lowercase, lowercase))
          ask("its rows and columns have the same names, but for capitals");
        return false;
      }
    }
    if (!is_square) {
      if (rows_ < layout_.columns && rows_ > 1 && has_empty_diagonal && is_symmetric() &&
          options_.format.empty()) {
        table_.refuse(fmt::format("it could be an adjacency matrix that is cut short after {} of {} rows", rows_,
                                  layout_.columns),
                      "If it is whole, and rows and columns are the sides of a bipartite graph, say "
                      "`--input-format incidence`");
      }
      return false;
    }
    if (!has_empty_diagonal && !is_symmetric() && options_.format.empty() && !options_.kind)
      ask("the matrix is square, but neither symmetric nor empty on its diagonal");
    return true;
  }

  static usize count_shared(const OwnedRow& row_names, const OwnedRow& column_names) {
    std::multiset<std::string> names;
    for (const std::string& name : column_names) names.insert(comparable_name(name));
    return static_cast<usize>(std::ranges::count_if(
        row_names, [&](const std::string& name) { return !names.extract(comparable_name(name)).empty(); }));
  }

  /// Columns are matched with rows by name. Where no names match, they are matched by their place.
  std::vector<u32> match_columns(OwnedRow& labels, const OwnedRow& column_names) const {
    std::vector<u32> vertex_of(layout_.columns);
    std::iota(vertex_of.begin(), vertex_of.end(), 0);
    const bool is_square = rows_ == layout_.columns;
    const bool are_in_order = std::ranges::equal(labels, column_names, {}, comparable_name, comparable_name);
    if (are_in_order || count_shared(labels, column_names) == 0 ||
        (only_count(labels) && only_count(column_names))) {
      if (!is_square)
        fail("{}: an adjacency matrix is square, but this has {} rows and {} columns", source_.name(), rows_,
             layout_.columns);
      return vertex_of;
    }
    std::unordered_map<std::string, u32> row_of;
    for (u32 row = 0; row < rows_; ++row) row_of.emplace(labels[row], row);
    for (u32 row = 0; row < rows_; ++row) row_of.emplace(comparable_name(labels[row]), row);
    for (usize column = 0; column < column_names.size(); ++column) {
      auto known = row_of.find(column_names[column]);
      if (known == row_of.end()) known = row_of.find(comparable_name(column_names[column]));
      vertex_of[column] = known != row_of.end() ? known->second : static_cast<u32>(labels.size());
      if (known == row_of.end()) labels.push_back(column_names[column]);
    }
    return vertex_of;
  }

  Input finish_adjacency(OwnedRow labels, const OwnedRow& column_names) {
    const std::vector<u32> vertex_of = match_columns(labels, column_names);
    if (labels.empty() || (only_count(labels) && !only_count(column_names) &&
                           labels.size() == column_names.size() && count_shared(labels, column_names) == 0))
      labels = column_names.empty() ? labels_from_one(rows_) : column_names;
    for (Edge& edge : builder_.edges) edge.v = vertex_of[edge.v];
    const usize count = labels.size();
    if (count == rows_ && count == layout_.columns && std::ranges::is_sorted(vertex_of) && is_symmetric()) {
      std::erase_if(builder_.edges, [](Edge edge) { return edge.u > edge.v; });
      builder_.directions = Directions::kBothWays;  // This is known here at less cost.
    }
    return builder_.finish(count, std::move(labels));
  }

  Input finish_incidence(OwnedRow row_names, OwnedRow column_names) {
    if (has_missing_diagonal_) {
      require_skipping("some cells are missing values");
      builder_.ignore("missing cells");
    }
    for (Edge& edge : builder_.edges) edge.v += rows_;
    return builder_.finish_two_sides(rows_, static_cast<u32>(layout_.columns), std::move(row_names),
                                     std::move(column_names));
  }

  TableReader& table_;
  const TextSource& source_;
  const MatrixLayout& layout_;
  const ReadOptions& options_;
  GraphBuilder builder_;  ///< Until the kind of matrix is known, its edges are (row, column).
  std::vector<u32> filled_columns_;
  NameTable row_names_;
  NameTable column_names_;
  u32 rows_ = 0;
  bool has_weights_ = false;
  bool has_missing_cells_ = false;
  bool has_missing_diagonal_ = false;
};

}  // namespace

Input read_matrix(TableReader& table, const MatrixLayout& layout, const ReadOptions& options) {
  return MatrixReader(table, layout, options).read();
}

}  // namespace jdmix
