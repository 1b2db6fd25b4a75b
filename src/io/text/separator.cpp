#include "io/text/separator.hpp"

#include <algorithm>
#include <array>

#include "io/text/column_names.hpp"
#include "io/text/words.hpp"
#include "support/fail.hpp"

namespace jdmix {
namespace {

using Named = std::pair<std::string_view, char>;
constexpr std::array kSeparators{Named{"tab", '\t'}, Named{"comma", ','}, Named{"semicolon", ';'},
                                 Named{"bar", '|'}, Named{"blank", kBlanks}};

bool are_numbers(std::span<const std::string> fields) {
  return std::ranges::all_of(fields, [](const std::string& field) { return real_number(field).has_value(); });
}

/// The first lines under one separator. Only those that it splits are kept.
struct Split {
  Split(char letter, const std::vector<std::string_view>& lines) : separator(letter) {
    constexpr usize kEnoughOfALine = 4096;
    RowSplitter splitter(separator);
    Row row;
    for (const std::string_view line : lines) {
      splitter.split(line.substr(0, kEnoughOfALine), row);
      const auto has_loose_quote = [&](auto field) {
        return !splitter.was_quoted(field) && field.find('"') != std::string_view::npos;
      };
      cuts_quotes = cuts_quotes || (row.size() >= 2 && std::ranges::any_of(row, has_loose_quote));
      if (row.size() >= 2) rows.emplace_back(row.begin(), row.end());
    }
  }

  [[nodiscard]] bool has_named_ends() const {
    constexpr usize kTopRows = 3;
    return std::ranges::any_of(Rows(rows).first(std::min(rows.size(), kTopRows)), names_a_direction);
  }

  [[nodiscard]] bool is_even() const {
    return std::ranges::all_of(rows, [&](const OwnedRow& row) { return row.size() == rows[0].size(); });
  }

  /// Two ends and then only numbers, below what may be a header.
  [[nodiscard]] bool is_plain() const {
    return is_even() && std::ranges::all_of(Rows(rows).subspan(rows.size() > 1 ? 1 : 0), [](const OwnedRow& row) {
             return are_numbers(std::span(row).subspan(2));
           });
  }

  /// True if `other` stands only behind the two ends, as a decimal comma does. Names are often several words, so
  /// between blanks it takes numbers to show where the ends stop.
  [[nodiscard]] bool accounts_for(char other) const {
    return std::ranges::all_of(rows, [&](const OwnedRow& row) {
      const std::span fields(row);
      return (row[0] + row[1]).find(other) == std::string::npos &&
             (separator != kBlanks || are_numbers(fields.first(2)) || are_numbers(fields.subspan(2)));
    });
  }

  /// As in "1, 2", where the blank only follows the separator.
  [[nodiscard]] bool only_pads(char other) const {
    return std::ranges::all_of(
        rows, [&](const OwnedRow& row) { return row[0].ends_with(other) || row[1].starts_with(other); });
  }

  char separator;
  std::vector<OwnedRow> rows;
  bool cuts_quotes = false;
};

/// Keeps the splits for which `holds`, unless there are none.
template <class Holds>
void prefer(std::vector<const Split*>& splits, const Holds& holds) {
  std::vector<const Split*> kept;
  std::ranges::copy_if(splits, std::back_inserter(kept), [&](const Split* split) { return holds(*split); });
  if (!kept.empty()) splits = kept;
}

/// Names hold blanks more often than anything else, so blanks are a rival only where they make a plain table.
bool blanks_rival(const Split& blanks, const Split& other) {
  const bool is_usual_pair =
      (other.separator == ',' || other.separator == ';') && other.is_even() && other.rows[0].size() == 2;
  return blanks.rows.size() >= other.rows.size() && blanks.is_plain() && !blanks.only_pads(other.separator) &&
         !is_usual_pair;
}

}  // namespace

std::vector<char> possible_separators(const std::vector<std::string_view>& lines, std::string_view suffix) {
  std::vector<Split> all;
  for (const auto& [name, separator] : kSeparators) all.emplace_back(separator, lines);
  const Split& blanks = all.back();
  std::vector<const Split*> splits;
  for (const Split& split : all) {
    if (!split.rows.empty() && (2 * split.rows.size() >= lines.size() || split.has_named_ends()))
      splits.push_back(&split);
  }
  if (splits.empty()) return {suffix == ".csv" ? ',' : kBlanks};

  prefer(splits, [&](const Split& split) {
    if (suffix == ".tsv" || suffix == ".tab") return split.separator == '\t';
    return suffix == ".csv" && split.separator != kBlanks && split.separator != '|' &&
           split.rows.size() + 1 >= lines.size();
  });
  prefer(splits, [](const Split& split) { return split.has_named_ends(); });
  // Tabs mixed with blanks, as people type them, are blanks.
  const bool are_mixed = all.front().rows.size() < blanks.rows.size() && blanks.is_plain();
  prefer(splits, [&](const Split& split) { return (split.separator == '\t') != are_mixed; });
  prefer(splits, [](const Split& split) { return std::ranges::none_of(split.rows, cuts_brackets); });
  prefer(splits, [](const Split& split) { return !split.cuts_quotes; });
  prefer(splits, [&](const Split& split) {
    return std::ranges::none_of(splits, [&](const Split* other) {
      return other != &split && split.separator != '\t' && other->rows.size() >= split.rows.size() &&
             other->accounts_for(split.separator);
    });
  });
  prefer(splits, [&](const Split& split) {
    return &split != &blanks || std::ranges::all_of(splits, [&](const Split* other) {
      return other == &blanks || blanks_rival(blanks, *other);
    });
  });
  usize most = 0;
  for (const Split* split : splits) most = std::max(most, split->rows.size());
  prefer(splits, [&](const Split& split) { return split.rows.size() == most; });
  if (splits.back() != &blanks) prefer(splits, [](const Split& split) { return split.is_even(); });

  std::vector<char> separators;
  for (const Split* split : splits) separators.push_back(split->separator);
  return separators;
}

char parse_separator(std::string_view name) {
  const auto* known = std::ranges::find(kSeparators, name, &Named::first);
  if (known != kSeparators.end()) return known->second;
  if (name == "\\t") return '\t';
  if (name.size() != 1 || name == "\"")
    fail("`--separator` needs tab, comma, semicolon, bar, blank or one character, not {}", excerpt(name));
  return name.front();
}

std::string separator_name(char separator) {
  const auto* known = std::ranges::find(kSeparators, separator, &Named::second);
  return known != kSeparators.end() ? std::string(known->first) : excerpt({&separator, 1});
}

bool cuts_brackets(const OwnedRow& row) {
  const auto opened = [](const std::string& field) {
    return std::ranges::count_if(field, [](char letter) { return letter == '(' || letter == '['; }) -
           std::ranges::count_if(field, [](char letter) { return letter == ')' || letter == ']'; });
  };
  const auto opener = std::ranges::find_if(row, [&](const std::string& field) { return opened(field) > 0; });
  return opener - row.begin() < 2 &&
         std::any_of(opener, row.end(), [&](const std::string& field) { return opened(field) < 0; });
}

}  // namespace jdmix
