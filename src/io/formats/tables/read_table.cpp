// A table is an edge list or a matrix.
#include "io/formats/readers.hpp"
#include "io/formats/tables/columns.hpp"
#include "io/formats/tables/edge_list.hpp"
#include "io/formats/tables/matrix.hpp"
#include "io/text/words.hpp"

namespace jdmix {

Input read_table(TextSource& source, const ReadOptions& options) {
  const Banner banner(source);
  TableReader table(source, options);
  require_rows(table);
  const bool is_called_matrix = is_among(options.format, "matrix adjacency incidence") || options.row_names;
  if (is_called_matrix && !options.columns.empty()) fail("`--columns` is for an edge list, and a matrix is none");
  if (!is_called_matrix && (options.format == "edges" || !options.columns.empty() || banner.is_edge_list))
    return read_edge_list(table, banner, options);

  const MatrixLayout layout(table, options);
  const Likeness likeness = is_called_matrix ? Likeness::kCertain : likeness_to_matrix(table, layout);
  if (likeness == Likeness::kPossible) {
    table.refuse(
        "it could be a matrix or an edge list",
        "Say `--input-format matrix`, or choose the two ends with `--columns`, by name or by number from 1");
  }
  return likeness == Likeness::kCertain ? read_matrix(table, layout, options)
                                        : read_edge_list(table, banner, options);
}

}  // namespace jdmix
