// vertices.csv and stats.csv.
#pragma once

#include <functional>
#include <span>

#include "io/ensemble/manifest.hpp"

namespace jdmix {

std::string vertices_csv(const VertexTable& vertices, std::span<const u32> degrees);

struct StoredVertices {
  VertexTable table;
  std::vector<u32> degrees;
};

StoredVertices read_vertices(const fs::path& path);

std::string statistics_header(const std::vector<std::string>& columns);

/// One row for each sample from `first` on. An undefined value is an empty cell.
std::string statistics_rows(u64 first, usize columns, std::span<const double> values);

/// Appends the values of all rows, without the sample numbers.
void read_statistics(const fs::path& path, usize columns, u32 header_rows, std::vector<double>& values);

}  // namespace jdmix
