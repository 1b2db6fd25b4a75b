// METIS and DIMACS 10: a header, then one line of neighbours for each vertex. A blank line is an isolated vertex.
#include "io/formats/graph_builder.hpp"
#include "io/formats/readers.hpp"
#include "io/text/words.hpp"

namespace jdmix {

Input read_metis(TextSource& source, const ReadOptions& options) {
  GraphBuilder builder(source, options, Directions::kBothWays);
  std::string_view line;
  const auto next_line = [&] {
    while (source.next_line(line)) {
      if (!trim(line).starts_with('%')) return true;
    }
    return false;
  };
  while (trim(line).empty()) {
    if (!next_line()) fail("{} has no METIS header", source.name());
  }
  const u32 vertices = builder.declared_vertices(take_word(line));
  const u64 edges = builder.declared_edges(take_word(line));
  const std::string_view flags = take_word(line);
  if (flags.size() > 3 || flags.find_first_not_of("01") != std::string_view::npos) {
    source.fail_here("{} is no METIS format code; if this is an edge list, say `--input-format csv`",
                     excerpt(flags));
  }
  const auto has_flag = [&](usize from_right) {
    return flags.size() > from_right && flags[flags.size() - 1 - from_right] == '1';
  };
  const bool has_edge_weights = has_flag(0);
  // METIS takes 0 weights for each vertex as 1.
  const u64 vertex_weights = has_flag(1) ? std::max<u64>(whole_number(take_word(line)).value_or(1), 1) : 0;
  const u64 leading_words = vertex_weights + (has_flag(2) ? 1 : 0);
  if (has_edge_weights) builder.ignore(kWeights);

  u64 ends = 0;
  u32 vertex = 0;
  std::vector<Edge> downward;
  for (; next_line(); ++vertex) {
    if (vertex == vertices) {
      if (!trim(line).empty()) {
        source.fail_here(
            "the METIS header promises {} vertices, and this is one more; if this is an edge list, say "
            "`--input-format csv`",
            vertices);
      }
      --vertex;
      continue;
    }
    for (u64 skipped = 0; skipped < leading_words && !line.empty(); ++skipped) take_word(line);
    for (std::string_view word = take_word(line); !word.empty(); word = take_word(line), ++ends) {
      const u32 neighbor = builder.vertex_from_one(word, vertices);
      append_record(neighbor >= vertex ? builder.edges : downward, {vertex, neighbor}, source);
      if (has_edge_weights) take_word(line);
    }
  }
  // Editors trim the blank lines of isolated vertices at the end, so only the edges can show a cut.
  const Graph mirror(vertices, std::move(downward));
  const Graph upper(vertices, builder.edges);
  if (mirror.edges() != upper.edges() || (ends != 2 * edges && ends + upper.dropped_loops() != 2 * edges)) {
    fail(
        "{} is not a whole METIS graph: its header promises {} edges, each listed at both ends, and its {} lines "
        "list {} ends{}",
        source.name(), edges, vertex, ends, mirror.edges() == upper.edges() ? "" : ", not all of which pair up");
  }
  return builder.finish(vertices, labels_from_one(vertices));
}

}  // namespace jdmix
