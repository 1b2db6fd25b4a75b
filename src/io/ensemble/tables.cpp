#include "io/ensemble/tables.hpp"

#include <fmt/compile.h>
#include <fmt/ranges.h>

#include <cmath>
#include <limits>

#include "io/text/table.hpp"
#include "io/text/words.hpp"
#include "jdmix/limits.hpp"

namespace jdmix {

std::string vertices_csv(const VertexFacts& facts) {
  const auto& [vertices, degrees, out_degrees] = facts;
  std::string text = fmt::format("index,label,degree{}{}\n", out_degrees.empty() ? "" : ",in_degree,out_degree",
                                 vertices.colors.empty() ? "" : ",color");
  fmt::memory_buffer row;
  for (Vertex vertex = 0; vertex < degrees.size(); ++vertex, row.clear()) {
    if (vertices.labels.empty()) {
      fmt::format_to(fmt::appender(row), FMT_COMPILE("{0},{0},{1}"), vertex, degrees[vertex]);
    } else {
      fmt::format_to(fmt::appender(row), FMT_COMPILE("{},{},{}"), vertex, csv_field(vertices.labels[vertex]),
                     degrees[vertex]);
    }
    if (!out_degrees.empty())
      fmt::format_to(fmt::appender(row), FMT_COMPILE(",{},{}"), degrees[vertex] - out_degrees[vertex],
                     out_degrees[vertex]);
    text.append(row.data(), row.size());
    if (!vertices.colors.empty())
      text.append(",").append(csv_field(vertices.color_names[vertices.colors[vertex]]));
    text += '\n';
  }
  return text;
}

VertexFacts read_vertices(const fs::path& path, bool is_directed) {
  TextSource source(path, {});
  TableReader table(source, ',');
  Row row;
  const usize plain_columns = is_directed ? 5 : 3;
  const bool has_colors = table.next(row) && row.size() > plain_columns;
  VertexFacts stored;
  std::vector<std::string> labels;
  std::vector<std::string> colors;
  bool labels_are_indices = true;
  while (table.next(row)) {
    const auto degree = row.size() >= plain_columns ? plain_number(row[2]) : std::nullopt;
    const auto out_degree = degree && is_directed ? plain_number(row[4]) : 0;
    if (!degree || *degree > 2 * kMaxVertices || !out_degree || out_degree > degree ||
        plain_number(row[0]) != labels.size())
      source.fail_here("this is not the next vertex");
    stored.degrees.push_back(static_cast<u32>(*degree));
    if (is_directed) stored.out_degrees.push_back(static_cast<u32>(*out_degree));
    labels_are_indices = labels_are_indices && row[1] == row[0];
    labels.emplace_back(row[1]);
    if (has_colors) colors.emplace_back(row.size() > plain_columns ? row[plain_columns] : "");
  }
  Graph colored(labels.size(), {});
  if (has_colors) colored.set_colors(colors);
  stored.table = colored.vertices();
  if (!labels_are_indices) stored.table.labels = std::move(labels);
  return stored;
}

std::string statistics_header(const std::vector<std::string>& columns) {
  return fmt::format("sample,{}\n", fmt::join(columns, ","));
}

std::string statistics_rows(u64 first, usize columns, std::span<const double> values) {
  fmt::memory_buffer text;
  for (; !values.empty(); values = values.subspan(columns)) {
    fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"), first++);
    for (const double value : values.first(columns)) {
      text.push_back(',');
      if (!std::isnan(value)) fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"), value);
    }
    text.push_back('\n');
  }
  return fmt::to_string(text);
}

void read_statistics(const fs::path& path, usize columns, u32 header_rows, std::vector<double>& values) {
  TextSource source(path, {});
  TableReader table(source, ',');
  Row row;
  for (u32 skipped = 0; skipped < header_rows; ++skipped) table.next(row);
  while (table.next(row)) {
    row.resize(columns + 1);
    for (const std::string_view cell : std::span(row).subspan(1)) {
      values.push_back(real_number(cell).value_or(std::numeric_limits<double>::quiet_NaN()));
    }
  }
}

}  // namespace jdmix
