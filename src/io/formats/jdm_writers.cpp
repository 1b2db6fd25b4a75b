#include <fmt/ranges.h>

#include <map>
#include <nlohmann/json.hpp>

#include "io/text/row_splitter.hpp"
#include "jdmix/files.hpp"
#include "support/fail.hpp"

namespace jdmix {
namespace {

using Counts = std::map<u64, std::map<u64, u64>>;

Counts both_triangles(const Jdm& jdm, bool doubles_diagonal) {
  Counts rows;
  for (const JdmEntry& entry : jdm.entries()) {
    rows[entry.k][entry.l] = rows[entry.l][entry.k] =
        entry.count * (doubles_diagonal && entry.k == entry.l ? 2 : 1);
  }
  return rows;
}

void write_dense(std::ostream& out, Counts rows, u64 first_degree) {
  constexpr u64 kLargestDenseDegree = 30'000;
  const u64 last = rows.empty() ? 0 : rows.rbegin()->first;
  if (last > kLargestDenseDegree) {
    fail("a dense matrix up to degree {} is past the limit of {}; use the format jdm or jdm-networkx", last,
         kLargestDenseDegree);
  }
  for (u64 k = first_degree; k <= last; ++k) {
    std::vector<u64> row(last + 1 - first_degree);
    for (const auto& [l, count] : rows[k]) row[l - first_degree] = count;
    out << fmt::format("{}\n", fmt::join(row, " "));
  }
}

void write_lines(std::ostream& out, const Jdm& jdm) {
  const bool has_colors = !jdm.color_names().empty();
  out << (jdm.is_directed() ? "# jdmix JDM: in:out of the tail k, in:out of the head l, arcs"
                            : "# jdmix JDM: degree k, degree l, edges")
      << (has_colors ? ", colour of k, colour of l\n" : "\n");
  const auto degree = [&](u64 total, u64 out_degree) {
    return jdm.is_directed() ? fmt::format("{}:{}", total - out_degree, out_degree) : std::to_string(total);
  };
  for (const JdmEntry& entry : jdm.entries()) {
    out << fmt::format("{} {} {}", degree(entry.k, entry.out_k), degree(entry.l, entry.out_l), entry.count);
    if (has_colors)
      out << ' ' << blank_separated_field(entry.color_k) << ' ' << blank_separated_field(entry.color_l);
    out << '\n';
  }
}

}  // namespace

std::vector<std::string> jdm_formats() { return {"jdm", "jdm-networkx", "jdm-igraph", "jdm-graph-tool"}; }

void write_jdm(std::ostream& out, const Jdm& jdm, std::string_view format) {
  if (std::ranges::count(jdm_formats(), format) == 0) {
    fail("there is no JDM format '{}'; choose from {}", format, fmt::join(jdm_formats(), ", "));
  }
  if (format == "jdm") return write_lines(out, jdm);
  if (jdm.is_directed()) fail("the format {} cannot hold a directed JDM; use the format jdm", format);
  if (!jdm.color_names().empty()) fail("the format {} cannot hold colours; use the format jdm", format);
  const Counts rows = both_triangles(jdm, format != "jdm-igraph");
  if (format != "jdm-networkx") return write_dense(out, rows, format == "jdm-igraph" ? 1 : 0);
  auto json = nlohmann::json::object();
  for (const auto& [k, row] : rows) {
    for (const auto& [l, count] : row) json[std::to_string(k)][std::to_string(l)] = count;
  }
  out << json.dump() << '\n';
}

}  // namespace jdmix
