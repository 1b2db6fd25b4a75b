// JDMs: our own lines, and the matrices of other tools, which disagree on the diagonal.
#include <map>
#include <nlohmann/json.hpp>

#include "io/formats/readers.hpp"
#include "io/text/table.hpp"
#include "io/text/words.hpp"
#include "jdmix/limits.hpp"
#include "support/machine.hpp"

namespace jdmix {
namespace {

u64 degree_of(std::string_view text, const std::string& where) {
  const auto degree = whole_number(text);
  if (!degree) fail("{}: the degree {} is not a whole number", where, excerpt(text));
  if (*degree > kMaxVertices)
    fail("{}: the degree {} is past the limit of {}", where, excerpt(text), kMaxVertices);
  return *degree;
}

/// Reads "3", or for a directed class "1:2", an in-degree and an out-degree.
void read_class(std::string_view text, const std::string& where, bool is_directed, u64& degree, u64& out_degree) {
  const usize colon = text.find(':');
  if (is_directed != (colon != std::string_view::npos))
    fail("{}: {} is no class of this JDM. Each is a degree, or in a directed JDM each is in:out", where,
         excerpt(text));
  out_degree = is_directed ? degree_of(text.substr(colon + 1), where) : 0;
  degree = degree_of(text.substr(0, colon), where) + out_degree;
}

u64 count_of(std::string_view text, const std::string& where) {
  if (const auto count = whole_number(text)) {
    if (*count > 2 * kMaxEdges) fail("{}: {} edges are past the limit of {}", where, excerpt(text), kMaxEdges);
    return *count;
  }
  const auto value = real_number(text);
  const bool is_share = value && *value > 0 && *value < 1;
  fail("{}: the count {} is not a whole number of edges{}", where, excerpt(text),
       is_share ? "; a matrix that is normalized to sum 1 has lost its number of edges, so save the counts" : "");
}

/// A matrix that lists both its triangles.
class FullMatrix {
 public:
  void set(u64 k, u64 l, u64 count, const std::string& where) {
    if (count == 0) return;
    constexpr u64 kCellsBetweenChecks = u64{1} << 18;
    if (cells_.size() % kCellsBetweenChecks == kCellsBetweenChecks - 1)
      require_memory(512 * kCellsBetweenChecks, "reading the JDM");
    cells_[{k, l}] = {k, l, count, {}, {}, where};
  }

  [[nodiscard]] Input finish(bool doubles_diagonal) const {
    std::vector<JdmEntry> entries;
    for (const auto& [key, entry] : cells_) {
      const auto mirror = cells_.find({entry.l, entry.k});
      if (const u64 other = mirror == cells_.end() ? 0 : mirror->second.count; other != entry.count) {
        fail("{}: the matrix is not symmetric: ({}, {}) is {} and ({}, {}) is {}", entry.where, entry.k, entry.l,
             entry.count, entry.l, entry.k, other);
      }
      entries.push_back(entry);
      if (entry.k != entry.l || !doubles_diagonal) continue;
      if (entry.count % 2 != 0) {
        fail("{}: this format counts the diagonal twice, so it must be even, but ({}, {}) is {}", entry.where,
             entry.k, entry.l, entry.count);
      }
      entries.back().count /= 2;
    }
    return Input(Jdm(entries));
  }

 private:
  std::map<std::pair<u64, u64>, JdmEntry> cells_;
};

Input read_dense(TextSource& source, const ReadOptions& options, u64 first_degree, bool doubles_diagonal) {
  FullMatrix matrix;
  TableReader table(source, options);
  u64 k = first_degree;
  for (Row row; table.next(row); ++k) {
    const std::string where = source.place();
    for (u64 column = 0; column < row.size(); ++column)
      matrix.set(k, first_degree + column, count_of(row[column], where), where);
  }
  return matrix.finish(doubles_diagonal);
}

}  // namespace

Input read_jdm_lines(TextSource& source, const ReadOptions& options) {
  std::vector<JdmEntry> entries;
  TableReader table(source, options);
  bool is_first = true;
  bool is_directed = options.kind == GraphKind::kDirected;
  for (Row row; table.next(row); is_first = false) {
    const auto comment =
        std::ranges::find_if(row, [](auto field) { return field.find('#') != std::string_view::npos; });
    if (comment - row.begin() < 3 && comment != row.end()) {
      *comment = trim(comment->substr(0, comment->find('#')));
      row.erase(comment + (comment->empty() ? 0 : 1), row.end());
    }
    if (is_first && row.size() >= 3 && !real_number(row[0]) && !real_number(row[1]) && !real_number(row[2]))
      continue;
    if (row.size() != 3 && row.size() != 5) {
      source.fail_here("a line needs 'k l count', or those and two colours, but this one has {} fields",
                       row.size());
    }
    if (entries.size() == entries.capacity())
      require_memory(4 * sizeof(JdmEntry) * entries.size(), "reading the JDM");
    const std::string where = source.place();
    if (entries.empty() && row[0].find(':') != std::string_view::npos) is_directed = true;
    JdmEntry& entry = entries.emplace_back();
    read_class(row[0], where, is_directed, entry.k, entry.out_k);
    read_class(row[1], where, is_directed, entry.l, entry.out_l);
    entry.count = count_of(row[2], where);
    entry.where = where;
    if (row.size() == 3) continue;
    source.require_utf8(row[3]);
    source.require_utf8(row[4]);
    entry.color_k = row[3];
    entry.color_l = row[4];
  }
  return Input(Jdm(entries, is_directed));
}

Input read_networkx_jdm(TextSource& source, const ReadOptions& /*options*/) {
  using Json = nlohmann::json;
  const std::string_view text = source.peek(source.limits().line_bytes + 1);
  if (text.size() > source.limits().line_bytes) {
    fail("{} is past the limit of {} for JSON", source.name(),
         format_bytes(static_cast<double>(source.limits().line_bytes)));
  }
  const auto refuse_shape = [&] {
    fail("{} is not a JSON object of objects of counts, keyed by degree", source.name());
  };
  FullMatrix matrix;
  try {
    const Json rows = Json::parse(text, [&](int depth, Json::parse_event_t event, Json&) {
      if (depth > 2 || event == Json::parse_event_t::array_start) refuse_shape();
      return true;
    });
    if (!rows.is_object()) refuse_shape();
    for (const auto& [k, row] : rows.items()) {
      if (!row.is_object()) refuse_shape();
      for (const auto& [l, count] : row.items()) {
        matrix.set(degree_of(k, source.name()), degree_of(l, source.name()), count_of(count.dump(), source.name()),
                   source.name());
      }
    }
  } catch (const Json::exception& error) {
    fail("{} is not JSON: {}", source.name(), error.what());
  }
  return matrix.finish(true);
}

Input read_igraph_jdm(TextSource& source, const ReadOptions& options) {
  return read_dense(source, options, 1, false);
}

Input read_graph_tool_jdm(TextSource& source, const ReadOptions& options) {
  return read_dense(source, options, 0, true);
}

}  // namespace jdmix
