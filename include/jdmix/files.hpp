#pragma once

#include <filesystem>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "jdmix/jdm.hpp"
#include "jdmix/limits.hpp"
#include "jdmix/observer.hpp"

namespace jdmix {

/// The most that a reader takes in. docs/formats.md lists the other limits.
struct ReadLimits {
  std::uint64_t line_bytes = std::uint64_t{64} << 20;
  std::uint64_t total_bytes = std::uint64_t{256} << 30;  ///< After decompression.
  std::uint64_t edge_records = 2'000'000'000;
  std::uint64_t declared_vertices = kMaxVertices;
  std::uint32_t nesting = 64;
};

/// Each is the command's option of that name. What is left out is told from the file where that is certain, and
/// else the file is refused.
struct ReadOptions {
  std::string format = {};          ///< One of `input_formats()`.
  std::optional<bool> header = {};  ///< Whether a table's first row names its columns.
  std::filesystem::path colors = {};
  ReadLimits limits = {};
  std::vector<std::string> columns = {};  ///< An edge's two ends, by name or by number from 1.
  std::string color_column = {};          ///< The same, in `colors`.
  std::string encoding = {};              ///< As iconv names it. A byte-order mark overrides it.
  std::string separator = {};             ///< "tab", "comma", "semicolon", "bar", "blank" or one character.
  std::optional<bool> comments = {};      ///< Whether lines that start with #, % or // are comments.
  std::optional<bool> row_names = {};     ///< Whether a matrix's first column names its rows.
  /// Whether an end such as "NA" makes its row no edge, or is a name like any other.
  std::optional<bool> skip_missing = {};
  std::optional<bool> skip_zero_weights = {};  ///< Whether a row of weight 0 is no edge.
  std::optional<GraphKind> kind = {};          ///< By default what the file declares, and else undirected.
};

[[nodiscard]] std::vector<std::string> input_formats();
[[nodiscard]] std::vector<std::string> graph_formats();
[[nodiscard]] std::vector<std::string> jdm_formats();

/// Reads a graph, a JDM or bare degrees, plain or packed. The path "-" is standard input.
[[nodiscard]] Input read_input(const std::filesystem::path& path, const ReadOptions& options = {});

/// How the input was read, and what was dropped or ignored: one sentence for each.
[[nodiscard]] std::vector<std::string> reading_notes(const Input& input);
/// The same as notes, in which anything dropped or ignored is a warning.
void report_reading(const Input& input, const Observer& observer);

void write_jdm(std::ostream& out, const Jdm& jdm, std::string_view format = "jdm");

/// Writes graphs that share their vertices, in one of `graph_formats()`. Several threads may use it at once.
class GraphWriter {
 public:
  GraphWriter(std::uint32_t vertex_count, const VertexTable& vertices, std::string_view format,
              GraphKind kind = GraphKind::kUndirected);

  /// False if the format cannot hold the labels, and has indices in their place.
  [[nodiscard]] bool holds_labels() const { return holds_labels_; }

  void write(std::ostream& out, const std::vector<Edge>& edges) const;

 private:
  void list_nodes(const VertexTable& vertices);
  void write_matrix_market(std::ostream& out, const std::vector<Edge>& edges) const;

  std::string format_;
  GraphKind kind_;
  std::uint32_t left_vertices_;
  bool holds_labels_;
  std::vector<std::string> labels_;
  std::string nodes_;
};

}  // namespace jdmix
