// Edge lists as SNAP, KONECT, NetworkX, Gephi, R, pandas and spreadsheets save them.
#include "io/formats/tables/edge_list.hpp"

#include "io/formats/tables/columns.hpp"
#include "io/formats/tables/edge_doubts.hpp"
#include "io/text/lookalikes.hpp"
#include "io/text/separator.hpp"

namespace jdmix {
namespace {

using Token = VertexLabels::Token;

/// Rows of one kind, for a note or a question at the end.
struct Tally {
  void add(const TextSource& source) { first_line = count++ == 0 ? source.line_number() : first_line; }

  u64 count = 0;
  u64 first_line = 0;
};

/// The weight in NetworkX's "{'weight': 2.5}", which NumPy may have made "np.float64(2.5)".
std::string_view weight_in(std::string_view attributes) {
  constexpr std::string_view kKey = "'weight': ";
  const usize key = attributes.find(kKey);
  if (key == std::string_view::npos) return {};
  std::string_view value = attributes.substr(key + kKey.size());
  value = value.substr(0, value.find_first_of(",})"));
  return value.substr(value.find('(') + 1);
}

/// Such as "1.23457E+11", which a spreadsheet saves for every id that rounds to it.
bool is_rounded_id(std::string_view name) {
  constexpr u64 kLeastExponent = 11;
  const usize mark = name.find("E+");
  if (mark == std::string_view::npos || !real_number(name)) return false;
  const u64 exponent = plain_number(name.substr(mark + 2)).value_or(0);
  return exponent >= kLeastExponent && mark < exponent;
}

class EdgeListReader {
 public:
  EdgeListReader(TableReader& table, const Banner& banner, const ReadOptions& options)
      : table_(table),
        source_(table.source()),
        banner_(banner),
        options_(options),
        is_forced_(options.format == "edges"),
        columns_(find_edge_columns(table, options, is_forced_ || banner.is_edge_list)),
        last_end_(std::max(columns_.ends.source, columns_.ends.target)),
        width_(columns_.width),
        builder_(source_, options, banner.directions) {}

  Input read() {
    table_.skip(columns_.rows_before());
    // Files that were joined end to end repeat their header.
    const bool skips_copies = names_a_direction(columns_.header) || (!columns_.header.empty() && !options_.header);
    for (Row row; table_.next(row);) {
      if (skips_copies && std::ranges::equal(row, columns_.header)) continue;
      if (row.size() != width_) check_width(row);
      if (!columns_.ends_are_open) add(row);
    }
    if (columns_.ends_are_open) ask_for_ends(table_, columns_, "it is not certain which two columns are the ends");
    if (!is_forced_ && options_.skip_missing != false) refuse_stray_names();
    if (options_.skip_zero_weights == true) note_skipped(zero_weights_, "of weight 0");
    note_skipped(missing_ends_, "with a missing end");

    NumberedEdges list = labels_.finish(std::move(records_));
    refuse_doubtful_edges(list, table_, columns_, options_);
    if (zero_weights_.count > 0 && !options_.skip_zero_weights) {
      table_.refuse(
          fmt::format("line {}: this row{} may be no edge, since it seems to have the weight 0, FALSE or NA",
                      zero_weights_.first_line,
                      zero_weights_.count > 1 ? fmt::format(", like {} more,", zero_weights_.count - 1) : ""),
          "Say `--zero-weights skip` if such rows are no edges, or `--zero-weights keep`");
    }
    if (list.vertex_count == 0)
      table_.refuse("it is empty but for its header", "If that row is an edge, say `--header no`");
    return finish(std::move(list));
  }

 private:
  void add(const Row& row) {
    const auto source = token_of(row, columns_.ends.source, "left ");
    const auto target = token_of(row, columns_.ends.target, "right ");
    const bool weighs_nothing =
        (row.size() > 2 || !table_.splitter().attributes().empty()) && has_weight_zero(row);
    if (!source || !target) {
      missing_ends_.add(source_);
    } else if (weighs_nothing) {
      zero_weights_.add(source_);
    }
    if (source && target && !(weighs_nothing && options_.skip_zero_weights == true))
      return append_record(records_, {*source, *target}, source_);
    if (source) labels_.keep(*source, source_);
    if (target) labels_.keep(*target, source_);
  }

  bool has_weight_zero(const Row& row) {
    has_attributes_ = has_attributes_ || row.size() > last_end_ + 1 || !table_.splitter().attributes().empty();
    if (!columns_.weight || *columns_.weight >= row.size())
      return is_zero(weight_in(table_.splitter().attributes()));
    const std::string_view weight = row[*columns_.weight];
    if (weight.empty() || is_digit(weight.back())) return is_zero(weight);
    return cell_value(weight) == 0.0 ||
           (is_missing_value(weight) && names_weights(cell(columns_.names, *columns_.weight)));
  }

  /// Nothing for a missing end whose row the user wants skipped.
  std::optional<Token> token_of(const Row& row, usize column, const char* side) {
    const std::string_view label = column < row.size() ? row[column] : std::string_view();
    if (const auto number = plain_number(label); number && !banner_.is_bipartite) return number;
    return token_of_name(label, side);
  }

  std::optional<Token> token_of_name(std::string_view label, const char* side) {
    if (label.empty() ||
        (is_missing_end(label) && options_.skip_missing != false && !table_.splitter().was_quoted(label))) {
      if (options_.skip_missing == true) return std::nullopt;
      if (label.empty()) refuse_empty_end();
      table_.refuse_row(fmt::format("the end {} is a missing value", excerpt(label)),
                        "Say `--missing skip` to leave out such rows, or `--missing keep` if it names a vertex");
    }
    if (banner_.is_bipartite) return labels_.token_of(side + std::string(label), source_);
    const usize known = labels_.name_count();
    const Token token = labels_.token_of(label, source_);
    if (labels_.name_count() > known) check_new_name(label);
    return token;
  }

  [[noreturn]] void refuse_empty_end() const {
    const bool is_first = records_.empty() && columns_.header.empty();
    table_.refuse_row(
        "an edge needs two ends, but one is empty",
        is_first ? "If the line is a title, put # before it. If fields are separated otherwise, say `--separator`"
                 : "Say `--missing skip` to leave out such rows");
  }

  void check_new_name(std::string_view name) {
    if (first_word_.empty() && !real_number(name))
      first_word_ = fmt::format("line {}: {}", source_.line_number(), excerpt(name));
    if (!is_forced_ && is_rounded_id(name)) {
      table_.refuse_row(
          fmt::format("the id {} has lost digits, so it may stand for several vertices", excerpt(name)),
          "Format such columns as text in the spreadsheet, and save the file again");
    }
    const OwnedRow& header = columns_.header;
    if (!columns_.header_is_settled &&
        (name == cell(header, columns_.ends.source) || name == cell(header, columns_.ends.target))) {
      table_.refuse_row(
          fmt::format("{} is a vertex here, so the first row could be a header or an edge", excerpt(name)),
          kHeaderAdvice);
    }
  }

  /// Rows of different widths can mean names that were split in two, or adjacency lists.
  void check_width(const Row& row) {
    const bool has_header = !columns_.header.empty();
    if (is_forced_ || (!options_.columns.empty() && !has_header) || row.size() < 2) return;
    const bool has_empty_cells = !table_.by_blanks() && row.size() < width_ &&
                                 (has_header || row.size() + table_.splitter().trailing_empty_fields() >= width_);
    // Without a header, some rows may have a weight and others none.
    const bool has_like_ends = real_number(row[0]).has_value() == real_number(row[1]).has_value();
    const bool is_weight_optional =
        !has_header && std::max(row.size(), width_) == 3 && (has_like_ends || !table_.by_blanks()) &&
        (row.size() == 3 ? real_number(row[2]).has_value() : has_numbers(table_.preview(), 2));
    if (has_empty_cells || is_weight_optional) return;
    table_.refuse_row(fmt::format("this row has {} fields where the first has {}", row.size(), width_),
                      "Put names that hold the separator in double quotes. An edge list has one edge on each row, "
                      "so adjacency lists are not read");
  }

  /// A few names among numbers are most likely a typing error or a total, which would silently become a vertex.
  void refuse_stray_names() const {
    constexpr usize kMostStrays = 3;
    const auto is_numeric = [](const auto& edge) {
      return !VertexLabels::is_name(edge.u) && !VertexLabels::is_name(edge.v);
    };
    if (first_word_.empty() || labels_.name_count() > kMostStrays ||
        static_cast<usize>(std::ranges::count_if(records_, is_numeric)) < 3 * records_.size() / 4 + 1) {
      return;
    }
    table_.refuse(first_word_ + " stands among vertices that are numbers, so it may be a missing value",
                  "Remove its rows, or say `--missing keep` if it names a vertex");
  }

  void note_skipped(const Tally& rows, const char* kind) {
    if (rows.count > 0) builder_.ignore(fmt::format("{} row{} {}", rows.count, rows.count == 1 ? "" : "s", kind));
  }

  Input finish(NumberedEdges list) {
    const auto [source, target] = columns_.ends;
    if (has_attributes_ || std::min(source, target) > 1 || std::max(source, target) > std::min(source, target) + 1)
      builder_.ignore(kAttributes);
    if (columns_.titles > 0) builder_.ignore("the title " + excerpt(table_.preview()[0][0]));
    if (banner_.is_bipartite) {
      const auto left =
          std::ranges::count_if(list.labels, [](const std::string& label) { return label.starts_with("left"); });
      builder_.set_left_vertices(static_cast<u32>(left), list.vertex_count);
    }
    if (const auto note = note_on_lookalikes(list.labels)) builder_.ignore(*note);
    builder_.edges = std::move(list.edges);
    Input input = builder_.finish(list.vertex_count, std::move(list.labels));
    const std::string header = columns_.header.empty() ? "no header"
                               : columns_.names.empty()
                                   ? "a header"
                                   : fmt::format("the header {} and {}", excerpt(cell(columns_.names, source)),
                                                 excerpt(cell(columns_.names, target)));
    input.reading = fmt::format("an edge list, split at each {}: columns {} and {}, with {}",
                                separator_name(table_.splitter().separator()), source + 1, target + 1, header);
    return input;
  }

  TableReader& table_;
  const TextSource& source_;
  const Banner& banner_;
  const ReadOptions& options_;
  bool is_forced_;
  EdgeColumns columns_;
  usize last_end_;
  usize width_;
  GraphBuilder builder_;
  VertexLabels labels_;
  std::vector<VertexLabels::TokenEdge> records_;
  std::string first_word_;  ///< With its line.
  Tally missing_ends_;
  Tally zero_weights_;
  bool has_attributes_ = false;
};

}  // namespace

Banner::Banner(TextSource& source) {
  constexpr usize kLongestStart = 20;
  std::string_view line = source.peek(kLongestStart).substr(0, kLongestStart);
  line = line.substr(0, line.find_first_of("\r\n"));
  const std::string_view mark = take_word(line);
  const std::string_view kind = take_word(line);
  is_bipartite = mark == "%" && kind == "bip";
  if ((mark == "%" && kind == "sym") || (mark == "#" && kind == "Undirected")) directions = Directions::kNone;
  if ((mark == "%" && kind == "asym") || (mark == "#" && kind == "Directed")) directions = Directions::kArcs;
  is_edge_list = mark == "%" && is_among(kind, "bip sym asym");
}

Input read_edge_list(TableReader& table, const Banner& banner, const ReadOptions& options) {
  return EdgeListReader(table, banner, options).read();
}

}  // namespace jdmix
