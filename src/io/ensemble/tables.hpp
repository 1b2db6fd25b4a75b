// vertices.csv and stats.csv.
#pragma once

#include <functional>
#include <span>

#include "analysis/sample_checker.hpp"
#include "io/ensemble/manifest.hpp"

namespace jdmix {

std::string vertices_csv(const VertexFacts& facts);

VertexFacts read_vertices(const fs::path& path, bool is_directed);

std::string statistics_header(const std::vector<std::string>& columns);

/// One row for each sample from `first` on. An undefined value is an empty cell.
std::string statistics_rows(u64 first, usize columns, std::span<const double> values);

/// Appends the values of all rows, without the sample numbers.
void read_statistics(const fs::path& path, usize columns, u32 header_rows, std::vector<double>& values);

}  // namespace jdmix
