// Matrix Market coordinate files. Network Repository's have one % in their banner, or no banner at all.
#include "io/formats/graph_builder.hpp"
#include "io/formats/readers.hpp"
#include "io/text/words.hpp"

namespace jdmix {

Input read_matrix_market(TextSource& source, const ReadOptions& /*options*/) {
  GraphBuilder builder(source);
  std::string_view line;
  const auto next_data_line = [&] {
    while (source.next_line(line)) {
      line = trim(line);
      if (!line.empty() && line.front() != '%') return true;
      const std::string banner = lowercase(line.substr(0, 200));
      if (banner.find("matrixmarket") > 3) continue;
      if (banner.find(" array") != std::string::npos) {
        source.fail_here("this is a dense array; save the matrix in the coordinate form of Matrix Market");
      }
      if (banner.find(" general") != std::string::npos) builder.ignore(kDirections);
    }
    return false;
  };

  if (!next_data_line()) fail("{} has no line with the size of the matrix", source.name());
  const u32 rows = builder.declared_vertices(take_word(line));
  const u32 columns = builder.declared_vertices(take_word(line));
  if (trim(line).empty())
    source.fail_here("the size line needs three numbers; if there is none, say --input-format edges");
  const u64 entries = builder.declared_edges(take_word(line));
  // The rows and the columns of a matrix that is not square are the two sides of a bipartite graph.
  const u32 first_column = rows == columns ? 0 : rows;

  u64 seen = 0;
  bool has_weights = false;
  for (; next_data_line(); ++seen) {
    if (seen == entries) source.fail_here("the size line promises {} entries, and this is one more", entries);
    const u32 row = builder.vertex_from_one(take_word(line), rows);
    const u32 column = builder.vertex_from_one(take_word(line), columns);
    const std::string_view value = take_word(line);
    has_weights = has_weights || (!value.empty() && value != "1");
    if (value.empty() || !trim(line).empty() || real_number(value) != 0.0) {
      builder.add_edge(row, first_column + column);
    } else {
      builder.ignore("entries of zero");
    }
  }
  if (seen < entries)
    fail("{} is cut short: its size line promises {} entries, and it has {}", source.name(), entries, seen);
  if (has_weights) builder.ignore(kWeights);

  std::vector<std::string> labels = labels_from_one(rows);
  if (rows != columns) {
    for (std::string& label : labels) label.insert(0, "row ");
    for (const std::string& number : labels_from_one(columns)) labels.push_back("column " + number);
  }
  const usize count = labels.size();
  return builder.finish(count, std::move(labels));
}

}  // namespace jdmix
