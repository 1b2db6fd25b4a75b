// A table with a row for each vertex, which has its label and its colour.
#include <unordered_map>

#include "io/formats/readers.hpp"
#include "io/formats/tables/columns.hpp"
#include "io/text/column_names.hpp"
#include "io/text/words.hpp"

namespace jdmix {
namespace {

constexpr const char* kColumnAdvice =
    "Choose the colour with `--color-column`, by its name or by its number from 1";

/// The colours if one column has the labels.
struct Attempt {
  usize label_column;
  std::vector<std::string> colors;
  std::string fault = {};
};

class ColorReader {
 public:
  ColorReader(TextSource& source, const Graph& graph, const ReadOptions& options)
      : source_(source), graph_(graph), options_(options), table_(source, {.comments = options.comments}) {
    vertex_of_.reserve(graph.vertex_count());
    for (Vertex vertex = 0; vertex < graph.vertex_count(); ++vertex)
      vertex_of_.emplace(graph.vertices().label(vertex), vertex);
  }

  std::vector<std::string> read() {
    require_rows(table_);
    find_columns();
    // A header, a title, or a vertex that the graph lacks is a label that matches nothing, and does no harm.
    for (Row row; table_.next(row);) {
      for (Attempt& attempt : attempts_) {
        if (attempt.fault.empty() && attempt.label_column < row.size()) add(row, attempt);
      }
    }
    for (Attempt& attempt : attempts_) {
      const auto lacking = std::ranges::find(attempt.colors, "");
      if (attempt.fault.empty() && lacking == attempt.colors.end()) return std::move(attempt.colors);
      if (!attempt.fault.empty()) continue;
      const std::string label = graph_.vertices().label(static_cast<Vertex>(lacking - attempt.colors.begin()));
      attempt.fault = fmt::format("{} gives no colour for the vertex {}", source_.name(), excerpt(label));
    }
    throw InputError(attempts_.front().fault);
  }

 private:
  /// The labels are in the first column, or in another that the header calls an id or a name.
  void find_columns() {
    constexpr usize kMostAttempts = 4;
    const Rows rows = table_.preview().subspan(count_titles(table_.preview()));
    OwnedRow names = rows[0];
    const bool has_header =
        std::ranges::none_of(names, [&](const std::string& name) { return vertex_named(name).has_value(); });
    if (has_header && names.size() + 1 == widest(rows.subspan(1)))
      names.insert(names.begin(), "");  // As R writes it.
    const bool has_row_numbers = names[0].empty() && names.size() > 2;
    width_ = std::max<usize>(names.size(), 2);
    if (!options_.color_column.empty()) {
      const auto column = chosen_column(options_.color_column, names);
      if (!column || *column >= widest(rows))
        table_.refuse(
            fmt::format("no single column has the name or the number {}", excerpt(options_.color_column)),
            kColumnAdvice);
      color_column_ = *column;
      if (!plain_number(options_.color_column)) table_.skip(count_titles(table_.preview()) + 1);
    } else {
      const bool names_labels = has_row_numbers && names_vertices(names[1]);
      width_ = names_labels ? 3 : 2;
      color_column_ = width_ - 1;
    }
    std::vector<usize> columns;
    for (usize column = 1; column < std::min(width_, names.size()) && columns.size() < kMostAttempts; ++column) {
      if (column != color_column_ && (names_vertices(names[column]) || color_column_ == 0))
        columns.push_back(column);
    }
    // Row numbers could pass for labels, so they are the last resort.
    if (color_column_ > 0 || columns.empty()) columns.insert(has_row_numbers ? columns.end() : columns.begin(), 0);
    for (const usize column : columns)
      attempts_.push_back({column, std::vector<std::string>(graph_.vertex_count())});
  }

  [[nodiscard]] std::optional<Vertex> vertex_named(std::string_view label) const {
    auto found = vertex_of_.find(std::string(label));
    if (const auto number = whole_number(label);
        found == vertex_of_.end() && number && label.find_first_of(".+") != std::string_view::npos) {
      found = vertex_of_.find(std::to_string(*number));
    }
    return found == vertex_of_.end() ? std::nullopt : std::optional(found->second);
  }

  void add(const Row& row, Attempt& attempt) const {
    const std::string_view label = row[attempt.label_column];
    const auto vertex = vertex_named(label);
    if (!vertex) return;
    if (row.size() > width_ || (table_.by_blanks() && row.size() < width_)) {
      table_.refuse_row(
          fmt::format("the row of {} has {} fields where {} belong", excerpt(label), row.size(), width_),
          fmt::format("{}. Put a colour that holds the separator in double quotes", kColumnAdvice));
    }
    const std::string_view color = color_column_ < row.size() ? row[color_column_] : std::string_view();
    source_.require_utf8(color);
    std::string& known = attempt.colors[*vertex];
    if (color.empty() ||
        (is_missing_value(color) && options_.skip_missing != false && !table_.splitter().was_quoted(color))) {
      attempt.fault =
          fmt::format("{}: the colour of {} is missing{}", source_.place(), excerpt(label),
                      color.empty() ? "" : worded("; if {} is a colour, say `--missing keep`", excerpt(color)));
    } else if (!known.empty() && known != color) {
      attempt.fault = fmt::format("{}: the vertex {} has two colours, {} and {}", source_.place(), excerpt(label),
                                  excerpt(known), excerpt(color));
    }
    known = color;
  }

  TextSource& source_;
  const Graph& graph_;
  const ReadOptions& options_;
  TableReader table_;
  std::unordered_map<std::string, Vertex> vertex_of_;
  std::vector<Attempt> attempts_;
  usize color_column_ = 1;
  usize width_ = 2;
};

}  // namespace

std::vector<std::string> read_colors(TextSource& source, const Graph& graph, const ReadOptions& options) {
  return ColorReader(source, graph, options).read();
}

}  // namespace jdmix
