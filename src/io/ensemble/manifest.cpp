#include "io/ensemble/manifest.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>

#include "io/counters_json.hpp"
#include "io/reports/common.hpp"
#include "jdmix/limits.hpp"
#include "support/fail.hpp"

namespace jdmix {
namespace {

constexpr u64 kFormatVersion = 2;

/// The oldest that can say what these samples are, so that no reader takes them for something else.
u64 format_version_of(const Plan& plan) {
  return plan.kind == GraphKind::kUndirected && plan.model == Model::kJdm && !plan.connected ? 1 : 2;
}

u64 whole(const Json& value, u64 limit = std::numeric_limits<u64>::max()) {
  if (!value.is_number_unsigned() || value.get<u64>() > limit) fail("{} is out of range", value.dump());
  return value.get<u64>();
}

RunLength run_length_of(const Json& json) {
  const Json& steps = json.at("steps");
  RunLength length{steps.is_string() ? parse_steps(steps.get<std::string>()) : whole(steps),
                   {},
                   static_cast<u32>(whole(json.at("trade_rounds"))),
                   json.at("automatic")};
  for (const Json& sweeps : json.at("class_sweeps"))
    length.class_sweeps.push_back(static_cast<u32>(whole(sweeps)));
  return length;
}

SampleRange range_of(const Json& json, u64& previous_end) {
  const SampleRange range{whole(json.at("first"), kMaxSamples), whole(json.at("count"), kMaxSamples)};
  if (range.first < std::exchange(previous_end, range.end())) fail("its sample numbers are out of order");
  return range;
}

Manifest manifest_of(const Json& json) {
  Manifest manifest;
  manifest.product_version = json.at("product_version");
  manifest.complete = json.at("complete");
  manifest.plan = {parse_space(json.at("space").get<std::string>()),
                   parse_method(json.at("method").get<std::string>()),
                   json.at("tolerance"),
                   whole(json.at("seed")),
                   run_length_of(json.at("run_length")),
                   parse_kind(json.value("kind", "undirected")),
                   parse_model(json.value("model", "jdm")),
                   json.value("connected", false)};
  const Json& input = json.at("input");
  manifest.input_checksum = input.at("checksum");
  manifest.vertex_count = whole(input.at("vertices"), kMaxVertices);
  if (manifest.plan.kind == GraphKind::kBipartite)
    manifest.left_vertices = static_cast<u32>(whole(input.at("left_vertices"), manifest.vertex_count));
  manifest.edge_count = whole(input.at("edges"), kMaxEdges);
  manifest.dropped_loops = whole(input.at("dropped_loops"));
  manifest.dropped_repeats = whole(input.at("dropped_repeats"));
  manifest.ignored = input.at("ignored").get<std::vector<std::string>>();
  manifest.index_bytes = static_cast<u32>(whole(json.at("index_bytes"), 4));
  manifest.shard_samples = whole(json.at("shard_samples"), kMaxSamples);
  if (manifest.index_bytes % 2 != 0 || manifest.shard_samples == 0) fail("its shards have no valid shape");
  manifest.statistic_columns = json.at("statistics").get<std::vector<std::string>>();
  for (u64 end = 0; const Json& range : json.at("samples")) manifest.ranges.push_back(range_of(range, end));
  for (const char* name : {kJdmName, kVerticesName, kStatisticsName}) {
    if (json.at("checksums").contains(name)) manifest.checksums[name] = json.at("checksums").at(name);
  }
  for (u64 end = 0; const Json& shard : json.at("shards")) {
    Counters counters;
    for (const auto& [name, field] : kCounterFields)
      counters.*field = shard.contains(name) ? whole(shard.at(name)) : 0;
    manifest.shards.push_back(
        {range_of(shard, end), shard.value("checksum", ""), shard.value("stats_checksum", ""), counters});
  }
  return manifest;
}

}  // namespace

std::string Shard::edges_name() const { return fmt::format("edges-{:015}.npy", samples.first); }
std::string Shard::statistics_name() const { return fmt::format("stats-{:015}.rows", samples.first); }

u64 Manifest::sample_count() const {
  u64 count = 0;
  for (const SampleRange& range : ranges) count += range.count;
  return count;
}

Counters Manifest::counters() const {
  Counters total;
  for (const Shard& shard : shards) total += shard.counters;
  return total;
}

std::vector<SampleRange> Manifest::planned_shards() const {
  std::vector<SampleRange> planned;
  for (const SampleRange& range : ranges) {
    for (u64 first = range.first; first < range.end(); first = planned.back().end()) {
      planned.push_back({first, std::min(range.end() - first, shard_samples - first % shard_samples)});
    }
  }
  return planned;
}

std::string Manifest::difference_from(const Manifest& other) const {
  std::string found;
  const auto compare = [&](std::string_view what, const auto& own, const auto& others) {
    if (found.empty() && own != others) found = fmt::format("{} ({} and {})", what, own, others);
  };
  const auto listed = [](const std::vector<std::string>& names) {
    return names.empty() ? "none" : fmt::format("{}", fmt::join(names, ","));
  };
  compare("the version of jdmix", product_version, other.product_version);
  compare("the kind of graph", name(plan.kind), name(other.plan.kind));
  compare("the model", name(plan.model), name(other.plan.model));
  compare("whether samples are connected", plan.connected, other.plan.connected);
  compare("the input, by its checksum", input_checksum, other.input_checksum);
  compare("the space", name(plan.space), name(other.plan.space));
  compare("the method", name(plan.method), name(other.plan.method));
  compare("the seed", plan.seed, other.plan.seed);
  compare("the tolerance", plan.tolerance, other.plan.tolerance);
  compare("the run length", to_string(plan.run_length.steps), to_string(other.plan.run_length.steps));
  compare("whether the run length is automatic", plan.run_length.automatic, other.plan.run_length.automatic);
  compare("whether edges are stored", index_bytes > 0, other.index_bytes > 0);
  compare("the statistics", listed(statistic_columns), listed(other.statistic_columns));
  return found.empty() && plan.run_length != other.plan.run_length ? "the run length of some class" : found;
}

std::string Manifest::to_json() const {
  Json json{{"format", "jdmix-ensemble"},
            {"format_version", format_version_of(plan)},
            {"product_version", product_version},
            {"complete", complete}};
  json.update(plan_json(plan));
  json["samples"] = Json::array();
  for (const SampleRange& range : ranges)
    json["samples"].push_back({{"first", range.first}, {"count", range.count}});
  json["input"] = {{"checksum", input_checksum},     {"vertices", vertex_count},           {"edges", edge_count},
                   {"dropped_loops", dropped_loops}, {"dropped_repeats", dropped_repeats}, {"ignored", ignored}};
  if (plan.kind == GraphKind::kBipartite) json["input"]["left_vertices"] = left_vertices;
  if (plan.method != Method::kFactor) json["counters"] = counters_json(counters());
  json["index_bytes"] = index_bytes;
  json["shard_samples"] = shard_samples;
  json["statistics"] = statistic_columns;
  json["checksums"] = checksums;
  Json& listed = json["shards"] = Json::array();
  for (const Shard& shard : shards) {
    Json& entry = listed.emplace_back(Json{{"first", shard.samples.first}, {"count", shard.samples.count}});
    if (index_bytes > 0) entry.update({{"file", shard.edges_name()}, {"checksum", shard.edges_checksum}});
    if (!shard.statistics_checksum.empty()) entry["stats_checksum"] = shard.statistics_checksum;
    for (const auto& [name, field] : kCounterFields) {
      if (shard.counters.*field > 0) entry[name] = shard.counters.*field;
    }
  }
  // A flipped digit in the seed would otherwise go unnoticed.
  json["checksum"] = checksum_of(json.dump());
  return json.dump(1) + "\n";
}

Manifest Manifest::from_json(std::string_view text) {
  u64 version = 0;
  try {
    Json json = Json::parse(text, [](int depth, Json::parse_event_t, Json&) {
      if (depth > 8) fail("it is nested too deeply");
      return true;
    });
    version = whole(json.at("format_version"));
    if (version >= 1 && version <= kFormatVersion) {
      Manifest manifest = manifest_of(json);
      const std::string recorded = json.at("checksum");
      json.erase("checksum");
      if (checksum_of(json.dump()) != recorded) fail("it does not match its own checksum");
      return manifest;
    }
  } catch (const Json::exception& error) {
    fail<DamagedManifest>("{} is damaged: {}", kManifestName, error.what());
  } catch (const InputError& error) {
    fail<DamagedManifest>("{} is damaged: {}", kManifestName, error.what());
  }
  fail("this ensemble has the format version {}, and jdmix {} reads up to version {}; use a newer jdmix", version,
       jdmix::version(), kFormatVersion);
}

Manifest Manifest::load(const fs::path& folder) {
  if (!fs::exists(folder / kManifestName))
    fail("{} is no ensemble folder: it has no {}", folder.string(), kManifestName);
  return from_json(MappedFile(folder / kManifestName).bytes());
}

void Manifest::save(const fs::path& folder, const std::string& name) const {
  if (!shards.empty() || !checksums.empty()) sync_folder(folder);
  write_file(folder / name, to_json());
}

}  // namespace jdmix
