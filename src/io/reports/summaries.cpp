#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "io/counters_json.hpp"
#include "io/ensemble/disk.hpp"
#include "io/reports/common.hpp"
#include "jdmix/files.hpp"
#include "jdmix/reports.hpp"
#include "model/partition.hpp"
#include "support/fail.hpp"

namespace jdmix {
namespace {

nlohmann::ordered_json facts_of(const Input& input) {
  const Jdm& jdm = input.jdm();
  nlohmann::ordered_json facts{{"kind", name(input.kind())},
                               {"vertices", input.vertex_count()},
                               {"isolated_vertices", input.vertex_count() - jdm.vertex_count()},
                               {"edges", jdm.edge_count()},
                               {"classes", jdm.classes().size()},
                               {"blocks", jdm.blocks().size()},
                               {"max_degree", jdm.classes().empty() ? 0 : jdm.classes().back().degree}};
  if (input.kind() == GraphKind::kBipartite) facts["left_vertices"] = input.vertices().left_vertices;
  if (input.has_only_degrees()) {
    facts.erase("blocks");
    return facts;
  }
  if (!jdm.color_names().empty()) facts["colors"] = jdm.color_names().size();
  facts["one_realization"] = jdm.has_one_realization();
  if (const auto& graph = input.graph()) {
    if (!jdm.is_directed())
      facts["balanced"] = is_balanced(input.jdm(), Partition::of(input).local_edges(graph->edges()));
    facts["dropped"] = {
        {"loops", graph->dropped_loops()}, {"repeats", graph->dropped_repeats()}, {"ignored", input.ignored}};
  }
  return facts;
}

}  // namespace

std::string to_json(const Input& input) { return facts_of(input).dump(2) + "\n"; }

std::string to_text(const Input& input) {
  std::string text;
  const auto facts = facts_of(input);
  for (const auto& [name, value] : facts.items()) {
    if (value.is_object()) continue;
    text += fmt::format("{:<19}{}\n", name,
                        value.is_boolean()  ? (value ? "yes" : "no")
                        : value.is_string() ? value.get<std::string>()
                                            : value.dump());
  }
  for (const std::string& note : reading_notes(input)) text += note + "\n";
  return text;
}

std::string to_text(const Counters& counters) {
  return fmt::format(
      "{} proposals, {} accepted ({} within a block, {} between blocks); refused: {} same vertex, {} loop, "
      "{} edge exists, {} balance or connection",
      counters.proposals(), counters.accepted(), counters.within_block, counters.between_blocks,
      counters.same_vertex, counters.loop, counters.edge_exists, counters.balance);
}

std::string to_json(const Counters& counters) { return counters_json(counters).dump(); }

std::string to_json(const Plan& plan) { return plan_json(plan).dump(); }

std::string to_text(const Verification& verification) {
  constexpr usize kMostShown = 20;
  const std::vector<std::string>& faults = verification.faults;
  if (faults.empty()) {
    return verification.has_edges
               ? fmt::format("ok: the checksums match, and all {} samples are valid\n", verification.samples)
               : fmt::format("ok: the checksums match; the {} samples were stored without edges\n",
                             verification.samples);
  }
  std::string text;
  for (usize index = 0; index < std::min(faults.size(), kMostShown); ++index)
    text += "failed: " + faults[index] + "\n";
  return faults.size() > kMostShown ? text + fmt::format("and {} more faults\n", faults.size() - kMostShown)
                                    : text;
}

void require_new_file(const fs::path& path) {
  if (path.empty()) return;
  if (fs::exists(path)) fail("{} exists, and will not be overwritten", path.string());
  if (!fs::is_directory(fs::absolute(path).parent_path())) fail("the folder of {} does not exist", path.string());
}

void write_new_file(const fs::path& path, std::string_view content) {
  require_new_file(path);
  write_file(path, content);
}

}  // namespace jdmix
