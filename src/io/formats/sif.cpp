// Cytoscape's simple interaction format: lines of a vertex, a relation and its neighbours, or of a vertex alone.
#include "io/formats/readers.hpp"
#include "io/formats/vertex_labels.hpp"
#include "io/text/column_names.hpp"

namespace jdmix {
namespace {

class SifReader {
 public:
  SifReader(TextSource& source, const ReadOptions& options)
      : source_(source),
        has_tabs_(has_tabs(source)),
        splitter_(has_tabs_ ? '\t' : kBlanks, false),
        builder_(source, options, Directions::kUndeclared) {}

  Input read() {
    Row row;
    bool is_first = true;
    for (std::string_view line; source_.next_line(line);) {
      if (trim(line).starts_with("# ")) continue;
      if (!has_tabs_ && trim(line).find('\t') != std::string_view::npos)
        source_.fail_here("this line has a tab, while those above are split at blanks; use one or the other");
      if (!splitter_.split(line, row)) source_.fail_here("a quote is never closed");
      if (row.size() > kMostFields)
        source_.fail_here("the line has more fields than the limit of {}", kMostFields);
      if (row.empty() || (std::exchange(is_first, false) && is_header(row))) continue;
      add(row);
    }
    NumberedEdges list = labels_.finish(std::move(records_));
    if (list.vertex_count == 0) fail("{} is empty but for blank lines and comments", source_.name());
    if (has_several_relations_) builder_.ignore("the kinds of relation");
    builder_.edges = std::move(list.edges);
    return builder_.finish(list.vertex_count, std::move(list.labels));
  }

 private:
  /// Tabs separate if there are any, and names may then hold blanks.
  static bool has_tabs(TextSource& source) {
    constexpr usize kBytesSearched = usize{1} << 20;
    return source.peek(kBytesSearched).substr(0, kBytesSearched).find('\t') != std::string_view::npos;
  }

  /// The format has none, but tables that are saved under its suffix do.
  bool is_header(const Row& row) {
    const OwnedRow names(row.begin(), row.end());
    const auto ends = named_ends(names);
    const bool is_table = names_a_direction(names) ||
                          (row.size() > 2 && names_other_attribute(names[1]) && are_paired(names[0], names[2]));
    if (!is_table) return false;
    if (row.size() != 3 || (ends && ends != EndColumns{0, 2}))
      source_.fail_here(
          "this is the header of a table, not SIF; say `--input-format csv`, and choose the ends with "
          "`--columns`");
    builder_.ignore("the header " + excerpt(names[0] + " " + names[1] + " " + names[2]));
    return true;
  }

  void add(const Row& row) {
    const VertexLabels::Token vertex = token_of(row[0]);
    if (row.size() == 1) {
      std::string_view words = row[0];
      take_word(words);
      if (!relation_.empty() && take_word(words) == relation_ && !words.empty())
        source_.fail_here("this line is split at blanks, while others have tabs; use one or the other");
      return labels_.keep(vertex, source_);
    }
    if (row.size() == 2)
      source_.fail_here(
          "a line of SIF needs a vertex, a relation and a neighbour; if these two are an edge, say "
          "`--input-format csv`");
    if (relation_.empty()) relation_ = row[1];
    has_several_relations_ = has_several_relations_ || row[1] != relation_;
    for (const std::string_view neighbor : std::span(row).subspan(2)) {
      if (real_number(neighbor) && !whole_number(neighbor)) {
        source_.fail_here(
            "{} looks like a weight, which SIF does not have; say `--input-format csv`, and choose the ends with "
            "`--columns`",
            excerpt(neighbor));
      }
      append_record(records_, {vertex, token_of(neighbor)}, source_);
    }
  }

  VertexLabels::Token token_of(std::string_view name) {
    if (name.empty()) source_.fail_here("an edge needs two ends, but one is empty");
    if (is_missing_end(name) && !splitter_.was_quoted(name))
      source_.fail_here("the end {} is a missing value; if it names a vertex, put it in double quotes",
                        excerpt(name));
    return labels_.token_of(name, source_);
  }

  TextSource& source_;
  bool has_tabs_;
  RowSplitter splitter_;
  GraphBuilder builder_;
  VertexLabels labels_;
  std::vector<VertexLabels::TokenEdge> records_;
  std::string relation_;  ///< The first.
  bool has_several_relations_ = false;
};

}  // namespace

Input read_sif(TextSource& source, const ReadOptions& options) { return SifReader(source, options).read(); }

}  // namespace jdmix
