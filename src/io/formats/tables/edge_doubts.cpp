#include "io/formats/tables/edge_doubts.hpp"

#include <array>
#include <ranges>
#include <unordered_set>

#include "io/formats/tables/columns.hpp"
#include "io/text/separator.hpp"

namespace jdmix {
namespace {

class Doubts {
 public:
  Doubts(const NumberedEdges& list, const TableReader& table, const EdgeColumns& columns)
      : list_(list),
        edges_(list.edges),
        table_(table),
        columns_(columns),
        body_(table.preview().subspan(columns.rows_before())) {}

  /// A row of hashtags, or a comment?
  void about_comments() const {
    const auto [source, target] = columns_.ends;
    if (!body_.empty() && !std::ranges::any_of(body_, [](const OwnedRow& row) { return is_word(row[0]); })) return;
    for (const DoubtfulComment& comment : table_.doubtful_comments()) {
      const usize least = table_.by_blanks() ? columns_.width : std::max(source, target) + 1;
      // Above rows that blanks separate, any short remark would fit.
      const auto is_like_a_row = [&] {
        return !table_.by_blanks() || !comment.is_above_rows ||
               std::ranges::any_of(list_.labels, [&](const std::string& label) {
                 return label == comment.second || label.front() == comment.first.front();
               });
      };
      if (comment.width >= least && comment.width <= std::max(columns_.width, widest(body_)) && is_like_a_row())
        table_.refuse_comment(comment);
    }
  }

  /// The first row was taken for an edge.
  void about_first_row() const {
    if (edges_.size() < 2 || body_[0].size() < 2) return;
    const OwnedRow& first = body_[0];
    const std::string shown =
        excerpt(cell(first, columns_.ends.source)) + " and " + excerpt(cell(first, columns_.ends.target));
    const bool has_only_words =
        std::ranges::none_of(first, [](auto& text) { return real_number(text).has_value(); });
    const bool is_narrowest = body_.size() > 3 && std::ranges::all_of(body_.subspan(1), [&](const OwnedRow& row) {
                                return row.size() > first.size();
                              });
    if ((has_only_words && stands_alone(edges_.front())) || (is_narrowest && table_.by_blanks()))
      table_.refuse(fmt::format("the first row, {}, could be a header or an edge", shown), kHeaderAdvice);
    if (gives_sizes(first)) {
      table_.refuse(fmt::format("the first row, {}, could be an edge or the numbers of vertices and edges", shown),
                    "Say `--header yes` to skip it, or `--header no`");
    }
    if (could_number_columns(first)) {
      table_.refuse("the first row could be an edge, or the numbers that pandas gives to columns without names",
                    kHeaderAdvice);
    }
  }

  void about_last_row() const {
    if (edges_.empty() || !names_total(list_.label(edges_.back().u)) || !stands_alone(edges_.back())) return;
    table_.refuse(
        fmt::format("the last row, {}, could be a total or an edge", excerpt(list_.label(edges_.back().u))),
        "Remove it, or say `--missing keep` if it names a vertex");
  }

  /// A mark that closes every row, as in "1 2;", would make two vertices of one.
  void about_punctuation() const {
    if (body_.empty() || !cell(body_[0], columns_.ends.target + 1).empty()) return;
    for (const char mark : std::string_view(",;|}>")) {
      const auto ends_with_mark = [&](std::string_view name) { return name.ends_with(mark); };
      if (!column_is(body_, columns_.ends.target, ends_with_mark) ||
          column_is(body_, columns_.ends.source, ends_with_mark))
        continue;
      table_.refuse(
          fmt::format("every row ends with '{}', which would become part of a name", mark),
          fmt::format("Write only the ends on each row. If the mark is part of the names, say `--separator {}`",
                      separator_name(table_.splitter().separator())));
    }
  }

  /// Gephi saves its table of nodes beside that of edges.
  void about_table_of_vertices() const {
    if (list_.vertex_count == 2 * edges_.size() && names_ids(cell(columns_.names, columns_.ends.source)) &&
        is_among(lowercase(cell(columns_.names, columns_.ends.target)), "label name"))
      table_.refuse("it seems to list vertices, not edges",
                    "Name the file of edges. If this is that file, choose the ends with `--columns`");
  }

  /// The first two columns were taken for the ends, and others have whole numbers too.
  void about_further_columns() const {
    constexpr usize kMostJudged = 8;
    const auto [source, target] = columns_.ends;
    for (usize column = target + 1; edges_.size() > 1 && column <= target + kMostJudged; ++column) {
      const std::string_view name = cell(columns_.names, column);
      if (!has_whole_numbers(body_, column) || names_weights(name) || names_other_attribute(name)) continue;
      const std::vector<u8> places = places_of_vertices();
      if (count_where(places, kAsSource) == edges_.size() &&
          (has_whole_numbers(body_, source) || has_whole_numbers(body_, target)))
        ask_for_ends(table_, columns_, "no value of the first column repeats, so it could number the rows");
      if (rivals_an_end(column, places))
        ask_for_ends(table_, columns_, fmt::format("column {} could hold vertices too", column + 1));
    }
  }

  /// Two columns with names of their own, such as sites and species, may each number their own things.
  void about_two_kinds() const {
    const auto [source, target] = columns_.ends;
    const std::string_view a = cell(columns_.names, source);
    const std::string_view b = cell(columns_.names, target);
    if (columns_.header.empty() || !is_word(a) || !is_word(b) || are_paired(a, b) ||
        !has_whole_numbers(body_, source) || !has_whole_numbers(body_, target))
      return;
    const std::vector<u8> places = places_of_vertices();
    const auto extent = [&](u8 place) {
      const auto is_there = [&](u8 known) { return (known & place) != 0; };
      return static_cast<usize>(places.rend() - std::ranges::find_if(places | std::views::reverse, is_there));
    };
    // Two counts start at the same number, and have no gaps or end far apart.
    const usize shorter = std::min(extent(kAsSource), extent(kAsTarget));
    const bool are_two_counts = shorter > 0 && places[0] == kAsBoth && is_among(list_.label(0), "0 1") &&
                                (count_where(places, kAsBoth) == shorter || 4 * shorter < 3 * places.size());
    const bool has_loop = std::ranges::any_of(edges_, [](Edge edge) { return edge.u == edge.v; });
    const bool are_ids = names_ids(a) && names_ids(b) && count_where(places, kAsBoth) > 0;
    if (!has_loop && !are_ids && !are_two_counts) return;
    table_.refuse(
        fmt::format("{} and {} share numbers, which could stand for one kind of vertex or for two", excerpt(a),
                    excerpt(b)),
        fmt::format(
            "For two kinds, say `--kind bipartite`. If equal numbers are the same vertex, say `--columns {},{}`",
            source + 1, target + 1));
  }

 private:
  static constexpr u8 kAsSource = 1;
  static constexpr u8 kAsTarget = 2;
  static constexpr u8 kAsBoth = kAsSource | kAsTarget;

  /// In which of the two columns each vertex stands.
  [[nodiscard]] std::vector<u8> places_of_vertices() const {
    std::vector<u8> places(list_.vertex_count);
    for (const Edge& edge : edges_) {
      places[edge.u] |= kAsSource;
      places[edge.v] |= kAsTarget;
    }
    return places;
  }

  static usize count_where(const std::vector<u8>& places, u8 place) {
    return static_cast<usize>(std::ranges::count_if(places, [&](u8 known) { return (known & place) == place; }));
  }

  /// True if `column` has the vertices of one end, while the other end has few values or values of its own, or
  /// shares a smaller part of them.
  [[nodiscard]] bool rivals_an_end(usize column, const std::vector<u8>& places) const {
    constexpr usize kFewestToCompare = 8;
    std::unordered_set<std::string> values;
    for (const OwnedRow& row : body_) {
      if (const auto number = whole_number(cell(row, column))) values.insert(std::to_string(*number));
    }
    std::vector<u8> places_of_values;
    for (Vertex vertex = 0; vertex < places.size(); ++vertex) {
      if (values.contains(list_.label(vertex))) places_of_values.push_back(places[vertex]);
    }
    const usize at_both = count_where(places, kAsBoth);
    return std::ranges::any_of(std::array{kAsSource, kAsTarget}, [&](u8 end) {
      const usize shared = count_where(places_of_values, end);
      const usize at_other = count_where(places, kAsBoth ^ end);
      const bool other_is_odd = 4 * at_other <= values.size() || 8 * at_both < at_other;
      // The two Jaccard indices, multiplied out.
      const bool shares_more =
          shared * places.size() > at_both * (values.size() + count_where(places, end) - shared);
      return 2 * shared > values.size() &&
             ((values.size() >= 3 && other_is_odd) || (values.size() >= kFewestToCompare && shares_more));
    });
  }

  /// True if its ends occur nowhere else, while other vertices do recur.
  [[nodiscard]] bool stands_alone(Edge given) const {
    const auto touches = [&](Edge edge) {
      return edge.u == given.u || edge.u == given.v || edge.v == given.u || edge.v == given.v;
    };
    return list_.vertex_count < 2 * edges_.size() && std::ranges::count_if(edges_, touches) == 1;
  }

  /// "n m", or "n n m" as in Matrix Market.
  [[nodiscard]] bool gives_sizes(const OwnedRow& first) const {
    const auto vertices = plain_number(first[0]);
    const bool counts_rows =
        plain_number(first[first.size() == 3 && first[0] == first[1] ? 2 : 1]) == edges_.size() - 1;
    if (edges_.size() < 4 || !vertices || !counts_rows) return false;
    Vertex last = 0;
    for (const Edge& edge : edges_.subspan(1)) last = std::max({last, edge.u, edge.v});
    return plain_number(list_.label(last)).value_or(~u64{0}) <= *vertices;
  }

  /// "0,1" is expected as an edge only above a sorted list that has more edges at 0, or above a path. If it comes
  /// again, the first row adds nothing.
  [[nodiscard]] bool could_number_columns(const OwnedRow& first) const {
    constexpr usize kFewestEdges = 10;
    if (first[0] != "0" || first[1] != "1" || (first.size() > 2 && first[2] != "2")) return false;
    const bool has_names = !list_.labels.empty() && is_word(list_.labels.back());
    const bool is_sorted =
        std::ranges::is_sorted(edges_, {}, &Edge::u) || std::ranges::is_sorted(edges_, {}, &Edge::v);
    if ((has_names || !is_sorted || !table_.by_blanks()) && stands_alone(edges_[0])) return true;
    const auto is_first = [&](Edge edge) { return edge == edges_[0] || Edge{edge.v, edge.u} == edges_[0]; };
    if (table_.by_blanks() || edges_.size() <= kFewestEdges || std::ranges::count_if(edges_, is_first) > 1)
      return false;
    const auto touches_zero = [](Edge edge) { return edge.u == 0 || edge.v == 0; };
    const auto is_step = [](Edge edge) { return edge.v == edge.u + 1; };
    return !is_sorted ||
           (std::ranges::count_if(edges_, touches_zero) == 1 && !std::ranges::all_of(edges_, is_step));
  }

  const NumberedEdges& list_;
  std::span<const Edge> edges_;
  const TableReader& table_;
  const EdgeColumns& columns_;
  Rows body_;
};

}  // namespace

void refuse_doubtful_edges(const NumberedEdges& list, const TableReader& table, const EdgeColumns& columns,
                           const ReadOptions& options) {
  const Doubts doubts(list, table, columns);
  doubts.about_comments();
  if (columns.header.empty() && !columns.header_is_settled) doubts.about_first_row();
  if (options.skip_missing != false) doubts.about_last_row();
  if (options.separator.empty()) doubts.about_punctuation();
  if (columns.ends_are_settled) return;
  doubts.about_table_of_vertices();
  doubts.about_further_columns();
  if (!options.kind) doubts.about_two_kinds();
}

}  // namespace jdmix
