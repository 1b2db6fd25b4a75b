#include <algorithm>
#include <fstream>
#include <sstream>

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
                                     const std::string& format, const fs::path& target, const Observer& observer) {
  std::ostringstream trial;
  write_graph(trial, 0, {}, {}, format);  // Refuses an unknown format before anything is created.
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
  const bool keeps_labels = holds_labels(format, ensemble.vertices());
  const bool needs_label_file = !keeps_labels || has_isolated;
  if (!is_one_file) require_vacant(target);
  for (const fs::path& path : {target, needs_label_file ? label_file : target}) {
    if (is_one_file && fs::exists(path)) fail("{} exists, and will not be overwritten", path.string());
  }
  constexpr double kLeastBytesPerEdge = 4;
  require_disk_space(
      target, kLeastBytesPerEdge * static_cast<double>(count) * static_cast<double>(ensemble.jdm().edge_count()));
  fs::create_directories(fs::absolute(label_file).parent_path());

  Monitor monitor(observer);
  if (needs_label_file) {
    save(label_file, [&](std::ostream& out) { out << vertices_csv(ensemble.vertices(), ensemble.degrees()); });
    monitor.note(
        keeps_labels
            ? "an edge list leaves out isolated vertices; all vertices are in " + label_file.string()
            : fmt::format("the format {} cannot hold these labels, so it has indices{}; the labels are in {}",
                          format, format == "mtx" ? " plus one" : "", label_file.string()));
  }
  std::vector<fs::path> files;
  const auto save_batch = [&](const Batch& batch) {
    for (u64 index = 0; index < batch.samples.count; ++index) {
      const std::string name =
          fmt::format("sample-{:0{}}.{}", batch.samples.first + index, std::to_string(last).size(), format);
      const Graph graph(ensemble.degrees().size(), batch.edges_of(index));
      save(files.emplace_back(is_one_file ? target : target / name), [&](std::ostream& out) {
        write_graph(out, graph.vertex_count(), graph.edges(), ensemble.vertices(), format);
      });
      monitor.report({"exporting", files.size(), count});
    }
  };
  for (const SampleRange& range : ranges) ensemble.read(range, save_batch);
  return files;
}

}  // namespace jdmix
