// Edge lists as SNAP, KONECT, NetworkX, Gephi and spreadsheets save them.
#include <algorithm>

#include "io/formats/edge_columns.hpp"
#include "io/formats/readers.hpp"
#include "io/formats/vertex_labels.hpp"

namespace jdmix {
namespace {

using Records = std::vector<VertexLabels::TokenEdge>;

class EdgeListReader {
 public:
  EdgeListReader(TextSource& source, const ReadOptions& options)
      : source_(source),
        // KONECT numbers the two sides of a bipartite graph separately, and says so in its first line.
        is_bipartite_(source.peek(6).starts_with("% bip ")),
        is_directed_(source.peek(7).starts_with("% asym ") || source.peek(16).starts_with("# Directed graph")),
        is_forced_(!options.format.empty()),
        table_(source),
        columns_(find_edge_columns(table_, source, options)),
        builder_(source) {}

  Input read() {
    Row row;
    for (usize skipped = 0; skipped < columns_.rows_before; ++skipped) table_.next(row);
    while (table_.next(row)) {
      // Files that were joined end to end repeat their header.
      if (columns_.rows_before == 0 || !std::ranges::equal(row, columns_.header)) add(row);
    }
    if (!is_forced_) refuse_stray_names();
    if (!columns_.header_is_certain && columns_.rows_before == 0) refuse_size_line();
    for (const char mark : marks_in_labels_) {
      if (!table_.skipped_tight_comment(mark)) continue;
      fail(
          "{}: some labels start with '{}', and so do some lines, which could be comments or edges. Put such "
          "labels in "
          "double quotes, and a blank after the mark of each comment",
          source_.name(), mark);
    }
    if (widest_ > 2 || table_.splitter().saw_attributes()) builder_.ignore(kAttributes);
    if (columns_.header_is_guessed)
      builder_.ignore("the header " + excerpt(columns_.header[0] + " " + columns_.header[1]));
    if (is_directed_) builder_.ignore(kDirections);
    return labels_.finish(std::move(records_), builder_);
  }

 private:
  void add(const Row& row) {
    if (row.size() <= std::max(columns_.source, columns_.target) || row[columns_.source].empty() ||
        row[columns_.target].empty()) {
      source_.fail_here("an edge needs two ends, but this line has only {}{}", excerpt(row.back()),
                        records_.empty() ? "; if the line is a title, put # before it" : "");
    }
    if (row.size() != last_width_) check_width(row);
    append_record(records_, {token_of(row[columns_.source], "left "), token_of(row[columns_.target], "right ")},
                  source_);
  }

  VertexLabels::Token token_of(std::string_view label, const char* side) {
    if (is_bipartite_) return labels_.token_of(side + std::string(label), source_);
    const VertexLabels::Token token = labels_.token_of(label, source_);
    if (!VertexLabels::is_name(token)) return token;
    if (first_name_.empty() && labels_.name_count() < 8 && !real_number(label))
      first_name_ = source_.place() + ": " + excerpt(label);
    if ((label.front() == '#' || label.front() == '%') &&
        marks_in_labels_.find(label.front()) == std::string::npos) {
      marks_in_labels_ += label.front();
    }
    const OwnedRow& header = columns_.header;
    if (!columns_.header_is_certain && header.size() > std::max(columns_.source, columns_.target) &&
        (label == header[columns_.source] || label == header[columns_.target])) {
      source_.fail_here(
          "{} is a vertex here, so the first row could be a header or an edge; say --header yes or --header no",
          excerpt(label));
    }
    return token;
  }

  /// Rows of different widths can mean names that were split in two, or adjacency lists.
  void check_width(const Row& row) {
    const usize first_width = std::max(columns_.header.size(), widest_);
    const bool is_weight_optional = std::max(row.size(), first_width) == 3 &&
                                    (row.size() == 2 || real_number(row[2])) && (widest_ < 3 || third_is_number_);
    const bool by_blanks = table_.splitter().separator() == ' ';
    const bool lacks_last_cells =
        row.size() < first_width && !by_blanks && (columns_.rows_before > 0 || third_is_number_);
    const bool is_first =
        records_.empty() && (by_blanks || row.size() <= first_width || columns_.rows_before == 0);
    if (!is_forced_ && !is_first && row.size() != first_width && !is_weight_optional && !lacks_last_cells) {
      source_.fail_here(
          "this line has {} fields where earlier ones have {}. Put names that hold the separator in double "
          "quotes; adjacency lists are not edge lists. To use the first two fields of each line, say "
          "--input-format edges",
          row.size(), first_width);
    }
    if (row.size() > widest_) third_is_number_ = row.size() > 2 && real_number(row[2]);
    last_width_ = row.size();
    widest_ = std::max(widest_, row.size());
  }

  /// A few names among numbers are most likely "NA" or a typing error, which would silently become a vertex.
  void refuse_stray_names() const {
    constexpr usize kMostStrays = 3;
    const auto is_numeric = [](const auto& edge) {
      return !VertexLabels::is_name(edge.u) && !VertexLabels::is_name(edge.v);
    };
    if (first_name_.empty() || labels_.name_count() > kMostStrays ||
        static_cast<usize>(std::ranges::count_if(records_, is_numeric)) <= 3 * records_.size() / 4) {
      return;
    }
    fail(
        "{} stands among vertices that are numbers, so it may be a missing value. Remove it, or say "
        "--input-format edges if it is a vertex",
        first_name_);
  }

  /// Some files open with their numbers of vertices and edges, which look just like an edge.
  void refuse_size_line() const {
    if (records_.size() < 4 || records_[0].v != records_.size() - 1) return;
    u64 largest = 0;
    for (usize index = 1; index < records_.size(); ++index)
      largest = std::max({largest, records_[index].u, records_[index].v});
    if (records_[0].u != largest && records_[0].u != largest + 1) return;
    fail(
        "{}: the first row, {} {}, could be an edge or the numbers of vertices and edges; say --header yes to "
        "skip it, "
        "or --header no",
        source_.name(), records_[0].u, records_[0].v);
  }

  TextSource& source_;
  bool is_bipartite_;
  bool is_directed_;
  bool is_forced_;
  TableReader table_;
  EdgeColumns columns_;
  GraphBuilder builder_;
  VertexLabels labels_;
  Records records_;
  std::string marks_in_labels_;
  std::string first_name_;  ///< With its place.
  usize last_width_ = 0;
  usize widest_ = 0;
  bool third_is_number_ = false;
};

}  // namespace

Input read_edge_list(TextSource& source, const ReadOptions& options) {
  return EdgeListReader(source, options).read();
}

}  // namespace jdmix
