#include <algorithm>
#include <fstream>

#include "io/ensemble/tables.hpp"
#include "jdmix/ensemble.hpp"
#include "jdmix/files.hpp"
#include "support/fail.hpp"
#include "support/monitor.hpp"

namespace jdmix {
namespace {

/// Exports can be made again, so they are not synced one by one.
void save(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  std::ofstream file(path, std::ios::binary);
  write(file);
  file.close();
  if (file) return;
  const std::string reason = std::generic_category().message(errno);
  fs::remove(path);
  fail<MachineError>("cannot write {}: {}", path.string(), reason);
}

}  // namespace

std::vector<fs::path> export_samples(const Ensemble& ensemble, std::vector<SampleRange> ranges,
                                     const std::string& format, const fs::path& target, u32 threads,
                                     const Observer& observer) {
  const GraphKind kind = ensemble.plan().kind;
  const GraphWriter writer(static_cast<u32>(ensemble.degrees().size()), ensemble.vertices(), format, kind);
  if (ranges.empty()) ranges = ensemble.ranges();
  u64 count = 0;
  u64 last = 0;
  for (const SampleRange& range : ranges) {
    ensemble.require_samples(range);
    count += range.count;
    last = std::max(last, range.end() - 1);
  }

  const bool is_one_file = count == 1 && target.extension() == "." + format && !fs::is_directory(target);
  const fs::path label_file =
      is_one_file ? fs::path(target).replace_extension("vertices.csv") : target / kVerticesName;
  const bool has_isolated =
      std::ranges::count(ensemble.degrees(), 0) > 0 && (format == "edges" || format == "csv");
  const bool keeps_labels = writer.holds_labels();
  const bool needs_label_file = !keeps_labels || has_isolated;
  if (!is_one_file) require_vacant(target);
  for (const fs::path& path : {target, needs_label_file ? label_file : target}) {
    if (is_one_file && fs::exists(path)) fail("{} exists, and will not be overwritten", path.string());
  }
  constexpr double kLeastBytesPerEdge = 4;
  require_disk_space(target,
                     kLeastBytesPerEdge * static_cast<double>(count) * static_cast<double>(ensemble.edge_count()));
  fs::create_directories(fs::absolute(label_file).parent_path());

  Monitor monitor(observer);
  if (needs_label_file) {
    save(label_file, [&](std::ostream& out) {
      out << vertices_csv({ensemble.vertices(), ensemble.degrees(), ensemble.out_degrees()});
    });
    monitor.warn(
        keeps_labels
            ? "an edge list leaves out isolated vertices; all vertices are in " + label_file.string()
            : fmt::format("the format {} cannot hold these labels, so it has indices{}; the labels are in {}",
                          format,
                          format != "mtx"                 ? ""
                          : kind == GraphKind::kBipartite ? " within each side, from one"
                                                          : " plus one",
                          label_file.string()));
  }
  std::vector<fs::path> files;
  const auto save_batch = [&](const Batch& batch) {
    const usize done = files.size();
    for (u64 sample = batch.samples.first; sample < batch.samples.end(); ++sample) {
      files.push_back(is_one_file
                          ? target
                          : target / fmt::format("sample-{:0{}}.{}", sample, std::to_string(last).size(), format));
    }
    Monitor inner(monitor.as_stage({"exporting", done, count}));
    parallel_for(batch.samples.count, threads, inner, "exporting",
                 [&](u64 index, const std::stop_token& /*stop*/) {
                   const Graph sorted(ensemble.degrees().size(), batch.edges_of(index), {},
                                      kind == GraphKind::kDirected ? kind : GraphKind::kUndirected);
                   save(files[done + index], [&](std::ostream& out) { writer.write(out, sorted.edges()); });
                 });
  };
  for (const SampleRange& range : ranges) ensemble.read(range, save_batch);
  monitor.report({"exporting", count, count});
  return files;
}

}  // namespace jdmix
