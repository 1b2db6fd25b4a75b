// Bare degrees, as a column, a row, or a list that Python or R has printed.
#include <algorithm>

#include "io/formats/graph_builder.hpp"
#include "io/formats/readers.hpp"
#include "io/text/words.hpp"

namespace jdmix {
namespace {

struct Numbers {
  std::vector<u64> values;
  std::vector<usize> line_ends;  ///< Of the lines that have any.
  std::string header;

  [[nodiscard]] bool has_lines_of(usize width) const {
    return std::ranges::all_of(line_ends,
                               [&, end = usize{0}](usize own) mutable { return own == (end += width); });
  }
};

/// The words of a line, up to its comment. A missing degree is refused, since to skip it would lose a vertex.
void split_words(std::string_view line, const TextSource& source, std::vector<std::string_view>& words) {
  constexpr std::string_view kBetween = " \t,;[]()\"";
  words.clear();
  usize end = 0;
  for (usize at = 0;; at = end) {
    const usize start = std::min(line.find_first_not_of(kBetween, at), line.size());
    end = std::min(line.find_first_of(kBetween, start), line.size());
    const std::string_view gap = line.substr(at, start - at);
    const std::string_view word = line.substr(start, end - start);
    const bool has_empty_cell = gap.find("\"\"") != std::string_view::npos ||
                                (at > 0 && !word.empty() && std::ranges::count(gap, ',') > 1);
    if (has_empty_cell) source.fail_here("a degree is missing: a cell is empty");
    if (is_missing_value(word)) source.fail_here("a degree is missing: a cell has {}", excerpt(word));
    if (word.empty() || word.front() == '#' || word.front() == '%') return;
    words.push_back(word);
  }
}

Numbers read_numbers(TextSource& source) {
  Numbers numbers;
  std::vector<std::string_view> words;
  for (std::string_view line; source.next_line(line);) {
    split_words(line, source, words);
    const usize before = numbers.values.size();
    const auto has_digit = [](std::string_view word) { return std::ranges::any_of(word, is_digit); };
    if (before == 0 && numbers.header.empty() && std::ranges::none_of(words, has_digit)) {
      for (const std::string_view word : words) numbers.header += lowercase(word) + ' ';
      continue;
    }
    for (const std::string_view word : words) {
      const auto degree = whole_number(word);
      if (!degree) source.fail_here("the degree {} is not a whole number", excerpt(word));
      append_record(numbers.values, *degree, source);
    }
    if (numbers.values.size() > before) append_record(numbers.line_ends, numbers.values.size(), source);
  }
  if (numbers.values.empty()) fail("{} has no degrees", source.name());
  return numbers;
}

}  // namespace

Input read_degrees(TextSource& source, const ReadOptions& options) {
  const Numbers numbers = read_numbers(source);
  const std::vector<u64>& values = numbers.values;
  DegreeSequence degrees{options.kind.value_or(GraphKind::kUndirected), {}};
  if (degrees.kind == GraphKind::kUndirected) {
    if (numbers.line_ends.size() > 1 && !numbers.has_lines_of(1)) {
      fail(
          "{} is neither one column nor one row of degrees. For pairs of an in-degree and an out-degree, say "
          "`--kind directed`; for a row for each of two sides, say `--kind bipartite`",
          source.name());
    }
    degrees.first = values;
  } else if (degrees.kind == GraphKind::kDirected) {
    if (!numbers.has_lines_of(2)) fail("{} needs an in-degree and an out-degree on each line", source.name());
    for (usize at = 0; at < values.size(); ++at)
      (at % 2 == 0 ? degrees.first : degrees.second).push_back(values[at]);
    if (const usize in = numbers.header.rfind("in"); in != std::string::npos && numbers.header.find("out") < in)
      degrees.first.swap(degrees.second);
  } else {
    if (numbers.line_ends.size() != 2)
      fail("{} needs two lines: the left degrees, and the right ones", source.name());
    const auto middle = values.begin() + static_cast<std::ptrdiff_t>(numbers.line_ends.front());
    degrees.first.assign(values.begin(), middle);
    degrees.second.assign(middle, values.end());
  }
  return Input(degrees);
}

}  // namespace jdmix
