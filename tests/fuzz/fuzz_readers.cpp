// A libFuzzer target for each reader. JDMIX_FUZZ names it: an input format, or one of the others below.
// scripts/fuzz runs them all. A clear refusal is a pass; a crash, a sanitizer's report or a hang is a finding.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

#include "io/ensemble/npy.hpp"
#include "io/ensemble/tables.hpp"
#include "io/formats/readers.hpp"

namespace jdmix {
namespace {

/// Half of the inputs are read unasked. For the others, their length chooses one option.
ReadOptions options_from(std::string_view bytes) {
  static const std::vector<ReadOptions> kChoices{{.header = true},
                                                 {.header = false},
                                                 {.columns = {"2", "3"}},
                                                 {.columns = {"to", "1"}},
                                                 {.color_column = "3"},
                                                 {.color_column = "team"},
                                                 {.encoding = "UTF-16LE"},
                                                 {.encoding = "latin1"},
                                                 {.separator = "blank"},
                                                 {.comments = false},
                                                 {.row_names = true},
                                                 {.row_names = false},
                                                 {.skip_missing = true},
                                                 {.skip_missing = false},
                                                 {.skip_zero_weights = true},
                                                 {.kind = GraphKind::kDirected},
                                                 {.kind = GraphKind::kBipartite}};
  return bytes.size() % 2 == 0 ? ReadOptions() : kChoices[bytes.size() / 2 % kChoices.size()];
}

void read_as(const std::string& target, std::string_view bytes) {
  if (target == "manifest") return static_cast<void>(Manifest::from_json(bytes).to_json());
  if (target == "npy") return static_cast<void>(npy_data(bytes, "<u2", {3, 78, 2}));

  static const int kFile = memfd_create("input", 0);
  if (ftruncate(kFile, 0) != 0 || pwrite(kFile, bytes.data(), bytes.size(), 0) < 0) std::abort();
  const std::string path = "/proc/self/fd/" + std::to_string(kFile);
  if (target == "vertices") return static_cast<void>(read_vertices(path, bytes.size() % 2 == 1));
  if (std::vector<double> values; target == "stats") return read_statistics(path, 2, 1, values);

  // A file may rightly declare millions of vertices, but building them would take all the fuzzer's time.
  ReadOptions options = options_from(bytes);
  options.limits.declared_vertices = 10'000;
  options.limits.total_bytes = u64{1} << 20;
  if (target == "colors") {
    TextSource source(path, options.limits);
    return static_cast<void>(read_colors(source, Graph(3, {{0, 1}}), options));
  }
  options.color_column.clear();
  options.format = target == "detected" || target == "packed" ? "" : target;
  std::ignore = read_input(path, options);
}

}  // namespace
}  // namespace jdmix

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const char* const kTarget = std::getenv("JDMIX_FUZZ");  // NOLINT(concurrency-mt-unsafe)
  try {
    jdmix::read_as(kTarget != nullptr ? kTarget : "detected", {data, size});
  } catch (const jdmix::InputError&) {  // NOLINT(bugprone-empty-catch)
  }
  return 0;
}
