#include "io/formats/tables/columns.hpp"

#include <unordered_set>

#include "io/text/words.hpp"
#include "support/machine.hpp"

namespace jdmix {

bool is_absent(std::string_view text) { return text.empty() || is_missing_value(text); }

bool is_word(std::string_view text) { return !is_absent(text) && !real_number(text); }

std::optional<double> cell_value(std::string_view text) {
  if (text.size() == 1 && is_digit(text[0])) return text[0] - '0';
  if (const auto number = real_number(text)) return number;
  if (is_among(text, "TRUE True true")) return 1;
  return is_among(text, "FALSE False false") ? std::optional(0.0) : std::nullopt;
}

bool has_numbers(Rows rows, usize column) { return column_is(rows, column, real_number); }

bool has_whole_numbers(Rows rows, usize column) { return column_is(rows, column, whole_number); }

bool has_no_repeats(Rows rows, usize column) {
  std::unordered_set<std::string_view> seen;
  return std::ranges::all_of(rows, [&](const OwnedRow& row) { return seen.insert(cell(row, column)).second; });
}

usize widest(Rows rows) {
  usize width = 0;
  for (const OwnedRow& row : rows) width = std::max(width, row.size());
  return width;
}

usize count_titles(Rows rows) {
  constexpr usize kMostTitles = 8;
  usize count = 0;
  while (count < kMostTitles && count + 1 < rows.size() && rows[count].size() == 1 && is_word(rows[count][0]))
    ++count;
  return widest(rows) > 1 ? count : 0;
}

std::optional<usize> chosen_column(const std::string& choice, const OwnedRow& names) {
  if (const auto number = plain_number(choice)) {
    if (*number == 0) fail("columns are numbered from 1, so there is no column 0");
    return *number - 1;
  }
  const auto spelled_so = [&](const std::string& name) { return name == choice; };
  const auto in_any_case = [&](const std::string& name) { return lowercase(name) == lowercase(choice); };
  if (std::ranges::count_if(names, spelled_so) == 1)
    return std::ranges::find_if(names, spelled_so) - names.begin();
  if (std::ranges::count_if(names, in_any_case) == 1)
    return std::ranges::find_if(names, in_any_case) - names.begin();
  return std::nullopt;
}

void require_rows(TableReader& table) {
  if (!table.preview().empty()) return;
  const TextSource& source = table.source();
  if (Row row; table.next(row)) {
    source.fail_here("the first row ends past the limit of {}",
                     format_bytes(static_cast<double>(source.limits().line_bytes)));
  }
  fail("{} is empty but for blank lines and comments{}", source.name(),
       table.doubtful_comments().empty() ? "" : worded("; if its names start with # or %, say `--comments no`"));
}

}  // namespace jdmix
