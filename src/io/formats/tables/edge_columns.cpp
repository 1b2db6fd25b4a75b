#include "io/formats/tables/edge_columns.hpp"

#include <set>

#include "io/formats/tables/columns.hpp"
#include "io/text/separator.hpp"
#include "io/text/words.hpp"

namespace jdmix {
namespace {

constexpr usize kMostColumnsJudged = 64;

/// Such as "2020-01-31", perhaps with a time.
bool is_date(std::string_view text) {
  return text.size() >= 10 && text[4] == '-' && text[7] == '-' && plain_number(text.substr(0, 4));
}

bool is_year_or_date(std::string_view text) {
  const u64 number = whole_number(text).value_or(0);
  return is_date(text) || (number >= 1800 && number <= 2100);
}

bool is_fraction(std::string_view text) {
  return real_number(text) && !whole_number(text.substr(text.starts_with('-') ? 1 : 0));
}

bool has_fraction(Rows rows, usize column) {
  return has_numbers(rows, column) &&
         std::ranges::any_of(rows, [&](const OwnedRow& row) { return is_fraction(cell(row, column)); });
}

/// As in a list of all pairs, with a column that says which are edges.
bool is_true_and_false(Rows rows, usize column) {
  return column_is(rows, column, cell_value) &&
         !column_is(rows, column, [](std::string_view text) { return cell_value(text) == 0.0; });
}

bool has_digit(std::string_view text) { return std::ranges::any_of(text, is_digit); }

class ColumnFinder {
 public:
  ColumnFinder(const TableReader& table, const ReadOptions& options, bool first_two_are_ends)
      : table_(table), options_(options), first_two_are_ends_(first_two_are_ends) {}

  EdgeColumns find() {
    if (!options_.columns.empty() && options_.columns.size() != 2)
      fail("`--columns` needs the two ends of an edge, as in `--columns source,target` or `--columns 2,3`");
    skip_titles();
    find_header();
    find_ends();
    find_weight();
    if (options_.separator.empty() && std::ranges::any_of(body_, cuts_brackets) && cuts_an_end()) {
      table_.refuse("it seems to be split inside brackets",
                    fmt::format("Put such names in double quotes, and write no brackets around a row. If the "
                                "brackets are part of these names, say `--separator {}`",
                                separator_name(table_.splitter().separator())));
    }
    const auto opens_list = [](const OwnedRow& row) { return row[0].ends_with(':'); };
    if (!first_two_are_ends_ && !body_.empty() && std::ranges::all_of(body_, opens_list))
      table_.refuse("it seems to be an adjacency list, which jdmix does not read", "Save one edge on each row");
    return columns_;
  }

 private:
  /// Titles are single words, or whatever stands above a header such as "source,target".
  void skip_titles() {
    constexpr usize kLatestHeader = 8;
    const Rows rows = table_.preview();
    usize first = count_titles(rows);
    for (usize row = first + 1; options_.header != false && row < std::min(rows.size(), kLatestHeader); ++row) {
      if (!names_a_direction(rows[row]) || names_a_direction(rows[first])) continue;
      const bool is_below_edges =
          std::ranges::all_of(rows.subspan(first, row - first),
                              [&](const OwnedRow& above) { return above.size() == rows[row].size(); });
      const bool is_edge = occurs(rows[row][0], rows.subspan(row + 1)) ||
                           occurs(rows[row][1], rows.subspan(row + 1)) || occurs(rows[row][0], rows.first(row)) ||
                           occurs(rows[row][1], rows.first(row));
      if (is_edge) break;
      if (is_below_edges && !options_.header && !table_.by_blanks())
        table_.refuse(fmt::format("row {} could be a header below a title, or an edge", row + 1), kHeaderAdvice);
      if (!is_below_edges || options_.header || has_numbers(rows.subspan(row + 1), 0)) first = row;
      break;
    }
    columns_.titles = first;
    first_ = rows[first];
    body_ = rows.subspan(first + 1);
    const auto is_blank_column = [&] {
      return std::ranges::all_of(rows.subspan(first),
                                 [&](const OwnedRow& row) { return cell(row, margin_).empty(); });
    };
    while (margin_ < kMostColumnsJudged && is_blank_column()) ++margin_;
  }

  static bool occurs(std::string_view name, Rows rows) {
    return !name.empty() &&
           std::ranges::any_of(rows, [&](const OwnedRow& row) { return std::ranges::count(row, name) > 0; });
  }

  /// The rows below the first, without the copies of it that joined files have.
  [[nodiscard]] std::vector<OwnedRow> other_rows() const {
    std::vector<OwnedRow> rows;
    std::ranges::remove_copy(body_, std::back_inserter(rows), first_);
    return rows;
  }

  [[nodiscard]] bool has_word_over_numbers(Rows others) const {
    if (std::ranges::any_of(first_, [](const std::string& name) { return real_number(name).has_value(); }))
      return false;
    for (usize column = 0; column < std::min(first_.size(), kMostColumnsJudged); ++column) {
      if (is_word(first_[column]) && (has_numbers(others, column) || column_is(others, column, is_date)) &&
          !is_date(first_[column]))
        return true;
    }
    return false;
  }

  /// Words of a header that could be names of vertices too, so no other row may have their like.
  [[nodiscard]] bool has_plain_header_words(Rows others) const {
    constexpr usize kFewestToCompare = 5;
    const std::string_view a = cell(first_, margin_);
    const std::string_view b = cell(first_, margin_ + 1);
    if (others.empty() || !is_word(a) || !is_word(b)) return false;
    const bool has_like = std::ranges::any_of(others, [&](const OwnedRow& row) {
      return std::ranges::any_of(
          std::span(row).first(std::min(row.size(), margin_ + 3)),
          [&](const std::string& name) { return are_of_one_series(name, a) || are_of_one_series(name, b); });
    });
    const auto stands_over_codes = [&](usize column) {
      return others.size() >= kFewestToCompare && !has_digit(first_[column]) &&
             column_is(others, column, has_digit);
    };
    return !has_like && (are_paired(a, b) || named_ends(first_) || (names_vertices(a) && names_vertices(b)) ||
                         (stands_over_codes(margin_) && stands_over_codes(margin_ + 1)));
  }

  /// pandas calls the columns 0, 1, ... if they have no names.
  [[nodiscard]] bool has_default_names() const {
    for (usize column = margin_; column < first_.size(); ++column) {
      if (first_[column] != std::to_string(column - (first_[0].empty() ? 1 : 0)) && column > 0) return false;
    }
    return first_.size() >= 2 && (first_[0].empty() || first_[0] == "0");
  }

  /// pandas and R leave the name of their column of row names empty.
  [[nodiscard]] bool has_empty_corner() const {
    return first_.size() >= margin_ + 3 && first_[margin_].empty() && has_no_repeats(body_, margin_) &&
           (is_word(first_[margin_ + 2]) || has_default_names());
  }

  /// R's write.table gives the column of row names no field in the header.
  [[nodiscard]] bool may_lack_row_names() const {
    if (body_.empty() || first_.size() < 2 || widest(body_) != first_.size() + 1) return false;
    // If the header rather lacks the name of a last column of weights, the ends would be fractions.
    const EndColumns ends = named_ends(first_).value_or(EndColumns());
    return has_no_repeats(body_, 0) && has_whole_numbers(body_, 0) && !has_fraction(body_, ends.source + 1) &&
           !has_fraction(body_, ends.target + 1) && std::ranges::all_of(first_, is_word);
  }

  /// Whole numbers in the last column may as well be weights that have no name, unless R's habits show: it quotes
  /// the row names, or counts them from 1 between blanks.
  [[nodiscard]] bool is_one_short() const {
    if (!may_lack_row_names()) return false;
    const bool counts_rows = body_.front()[0] == "1" && body_.back()[0] == std::to_string(body_.size());
    const bool is_like_r = table_.quotes_first_column() || (counts_rows && table_.splitter().separator() != ',');
    return is_like_r || !has_whole_numbers(body_, first_.size()) || !has_whole_numbers(body_, 1);
  }

  void find_header() {
    const std::vector<OwnedRow> others = other_rows();
    const bool is_named = std::ranges::any_of(options_.columns, [&](const std::string& choice) {
      return !plain_number(choice) && chosen_column(choice, first_);
    });
    const bool has_corner = has_empty_corner() || is_one_short();
    const bool over_numbers = has_word_over_numbers(others);
    const bool has_direction = names_a_direction(first_);
    const bool names_weight = first_.size() > 2 && std::ranges::any_of(first_, names_weights);
    const bool numbers_over_words = has_default_names() && !table_.by_blanks() && column_is(others, 0, is_word) &&
                                    column_is(others, 1, is_word);
    columns_.header_is_settled =
        options_.header || is_named || has_corner || (over_numbers && (has_direction || names_weight));
    const bool has_header = options_.header.value_or(is_named || has_corner || over_numbers || has_direction ||
                                                     numbers_over_words || has_plain_header_words(others));
    const bool opens_with_numbers = real_number(cell(first_, margin_)) && real_number(cell(first_, margin_ + 1));
    if (has_header && columns_.titles > 0 && opens_with_numbers && !numbers_over_words) {
      columns_.header = table_.preview()[--columns_.titles];  // The user calls the title a header.
      body_ = table_.preview().subspan(columns_.titles + 1);
    } else if (has_header) {
      columns_.header = columns_.names = first_;
      if (has_corner && !first_[margin_].empty()) columns_.names.insert(columns_.names.begin(), "");
      margin_ += has_corner ? 1 : 0;
      kept_rows_ = options_.header ? std::vector(body_.begin(), body_.end()) : others;
      body_ = kept_rows_;
    } else {
      // A title may be an edge that lacks an end, unless numbers follow it, or what may be a header.
      const bool may_be_header =
          !occurs(cell(first_, margin_), body_) && !occurs(cell(first_, margin_ + 1), body_);
      if (!(opens_with_numbers || may_be_header) || options_.header) columns_.titles = 0;
      body_ = table_.preview().subspan(columns_.titles);
    }
    settle_width();
  }

  /// For rows that are wider than their header: true if the further fields are numbers, and the first is no row
  /// name.
  [[nodiscard]] bool lacks_names_of_numbers() const {
    if (may_lack_row_names()) return false;
    for (usize column = columns_.names.size(); column < std::min(columns_.width, kMostColumnsJudged); ++column) {
      if (!has_numbers(body_, column)) return false;
    }
    const auto recurs = [&](const OwnedRow& row) {
      return std::ranges::any_of(body_, [&](const OwnedRow& other) { return cell(other, 1) == row[0]; });
    };
    return !has_no_repeats(body_, 0) || std::ranges::any_of(body_, recurs);
  }

  void settle_width() {
    const usize width = body_.empty() ? columns_.names.size() : body_[0].size();
    // Between blanks, the names of a header may have been split too.
    if (table_.by_blanks() && columns_.names.size() > widest(body_) && !body_.empty()) columns_.names.clear();
    const bool is_even = std::ranges::all_of(body_, [&](const OwnedRow& row) { return row.size() == width; });
    columns_.width =
        columns_.names.empty() || is_even ? std::max(width, columns_.names.size()) : columns_.names.size();
    names_may_be_shifted_ =
        !columns_.names.empty() && columns_.width > columns_.names.size() && !lacks_names_of_numbers();
    if (columns_.header.empty() && table_.last_top_comment().size() == widest(body_))
      columns_.names = table_.last_top_comment();
  }

  void find_ends() {
    columns_.ends = {margin_, margin_ + 1};
    columns_.ends_are_settled = true;
    if (!options_.columns.empty()) return choose_ends();
    const auto named = named_ends(columns_.names);
    // "from" and "to" may be years, and a comment between blanks may be a sentence.
    const bool is_suspect =
        named && *named != columns_.ends &&
        ((columns_.header.empty() && table_.by_blanks()) ||
         (lowercase(columns_.names[named->source]) == "from" && column_is(body_, named->source, is_year_or_date)));
    if (names_may_be_shifted_ && !first_two_are_ends_) {
      columns_.ends_are_open = true;
    } else if (named && !is_suspect) {
      columns_.ends = *named;
    } else if (!first_two_are_ends_) {
      columns_.ends_are_settled = false;
      columns_.ends_are_open = is_suspect || !are_first_two_ends();
    }
  }

  void choose_ends() {
    const auto column_of = [&](const std::string& choice) {
      const auto column = chosen_column(choice, columns_.names);
      if (names_may_be_shifted_ && !plain_number(choice))
        table_.refuse("its rows have more fields than its header",
                      "Give `--columns` the numbers of the ends, from 1");
      if (!column || *column >= std::max(widest(body_), columns_.width)) {
        table_.refuse(fmt::format("no single column has the name or the number {}", excerpt(choice)),
                      "`--columns` takes names from the header, or numbers from 1");
      }
      return *column;
    };
    columns_.ends = {column_of(options_.columns[0]), column_of(options_.columns[1])};
    if (columns_.ends.source == columns_.ends.target) fail("`--columns` needs two different columns");
  }

  /// Two columns are the ends. So are the first two of more, if they could be and no other could.
  [[nodiscard]] bool are_first_two_ends() const {
    const usize width = widest(body_);
    if (width <= margin_ + 2) return true;
    for (usize column = margin_; column < std::min(width, kMostColumnsJudged); ++column) {
      const bool is_measure = has_fraction(body_, column) || column_is(body_, column, is_date);
      const std::string_view name = cell(columns_.names, column);
      const bool is_attribute = name.size() > 1 && (names_weights(name) || names_other_attribute(name));
      const bool has_words =
          std::ranges::any_of(body_, [&](const OwnedRow& row) { return is_word(cell(row, column)); });
      const bool is_named_so = names_ids(name) || names_vertices(name) ||
                               are_paired(cell(columns_.names, margin_), name) ||
                               are_paired(cell(columns_.names, margin_ + 1), name);
      const bool could_be_end = !is_measure && (has_words || (!columns_.header.empty() && is_named_so));
      if (column < margin_ + 2 ? is_measure || is_attribute : could_be_end) return false;
    }
    // A column of words beside two of whole numbers is more likely a relation or a type than an end.
    const std::string_view third = cell(columns_.names, margin_ + 2);
    return has_numbers(body_, margin_) == has_numbers(body_, margin_ + 1) ||
           !has_whole_numbers(body_, margin_ + 2) || names_weights(third) || names_other_attribute(third);
  }

  /// The column that is called so, or else the first of numbers that nothing shows to be something else.
  void find_weight() {
    std::optional<usize> unnamed;
    for (usize column = margin_; column < std::min(std::max(widest(body_), usize{3}), kMostColumnsJudged);
         ++column) {
      if (column == columns_.ends.source || column == columns_.ends.target) continue;
      const std::string_view name = cell(columns_.names, column);
      if (names_weights(name)) {
        columns_.weight = column;
        return;
      }
      const bool is_flag = widest(body_) == margin_ + 3 && is_true_and_false(body_, column);
      const bool is_other = column < std::max(columns_.ends.source, columns_.ends.target) || names_ids(name) ||
                            names_other_attribute(name) || (column_is(body_, column, is_word) && !is_flag);
      if (!is_other && !unnamed) unnamed = column;
    }
    columns_.weight = unnamed;
  }

  [[nodiscard]] bool cuts_an_end() const { return std::min(columns_.ends.source, columns_.ends.target) < 2; }

  const TableReader& table_;
  const ReadOptions& options_;
  bool first_two_are_ends_;
  EdgeColumns columns_;
  OwnedRow first_;  ///< The first row below the titles.
  Rows body_;       ///< The rows below it; once the header is known, those that are edges.
  std::vector<OwnedRow> kept_rows_;
  bool names_may_be_shifted_ = false;
  usize margin_ = 0;  ///< Leading columns that are empty, or name the rows.
};

/// The two columns that share the largest part of their values, as the ends of edges do. A wrong hint is worse
/// than none, so they must stand out.
std::optional<EndColumns> likeliest_ends(Rows rows) {
  constexpr usize kMostCompared = 16;
  constexpr double kLeastLead = 0.2;
  if (widest(rows) > kMostCompared) return std::nullopt;
  std::vector<std::set<std::string_view>> values(widest(rows));
  for (usize column = 0; column < values.size(); ++column) {
    const bool counts_rows = column == 0 && has_whole_numbers(rows, 0) && has_no_repeats(rows, 0);
    for (const OwnedRow& row : counts_rows ? Rows() : rows) {
      if (!is_absent(cell(row, column))) values[column].insert(row[column]);
    }
  }
  EndColumns best;
  double most = 0;
  double second = 0;
  for (usize a = 0; a < values.size(); ++a) {
    for (usize b = a + 1; b < values.size(); ++b) {
      const auto shared = static_cast<usize>(
          std::ranges::count_if(values[a], [&](auto value) { return values[b].contains(value); }));
      if (shared == 0) continue;
      const double part =
          static_cast<double>(shared) / static_cast<double>(values[a].size() + values[b].size() - shared);
      second = std::max(second, std::min(part, most));
      if (part > most) best = {a, b};
      most = std::max(most, part);
    }
  }
  return most >= 2 * second + kLeastLead ? std::optional(best) : std::nullopt;
}

}  // namespace

EdgeColumns find_edge_columns(const TableReader& table, const ReadOptions& options, bool first_two_are_ends) {
  return ColumnFinder(table, options, first_two_are_ends).find();
}

void ask_for_ends(const TableReader& table, const EdgeColumns& columns, std::string_view problem) {
  std::string advice = "Choose the two ends with `--columns`, by their names or by their numbers from 1";
  if (const auto ends = likeliest_ends(table.preview().subspan(columns.rows_before())))
    advice += fmt::format(". The most values are shared by `--columns {},{}`", ends->source + 1, ends->target + 1);
  if (widest(table.preview()) > 3) advice += ". For a matrix, say `--input-format matrix`";
  if (table.by_blanks()) advice += ". Names that hold blanks need double quotes";
  table.refuse(problem, advice);
}

}  // namespace jdmix
