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

Numbers read_numbers(TextSource& source) {
  constexpr std::string_view kBetween = " \t,;[]()\"";
  Numbers numbers;
  for (std::string_view line; source.next_line(line);) {
    line = line.substr(0, line.find_first_of("#%"));
    const usize before = numbers.values.size();
    if (before == 0 && numbers.header.empty() && std::ranges::none_of(line, is_digit)) {
      numbers.header = lowercase(trim(line));
      continue;
    }
    for (usize at = 0; (at = line.find_first_not_of(kBetween, at)) != std::string_view::npos;) {
      const std::string_view word = line.substr(at, line.find_first_of(kBetween, at) - at);
      const auto degree = whole_number(word);
      if (!degree) source.fail_here("the degree {} is not a whole number", excerpt(word));
      append_record(numbers.values, *degree, source);
      at += word.size();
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
