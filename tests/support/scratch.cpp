#include "support/scratch.hpp"

#include <fmt/format.h>
#include <sys/wait.h>
#include <zlib.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace jdmix::test {

std::string read_file(const fs::path& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

std::map<std::string, std::string> folder_contents(const fs::path& folder) {
  std::map<std::string, std::string> contents;
  for (const auto& entry : fs::directory_iterator(folder)) contents[entry.path().filename()] = read_file(entry);
  return contents;
}

std::string gzipped(const std::string& text) {
  constexpr int kWithGzipHeader = 31;
  z_stream stream{};
  deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, kWithGzipHeader, 8, Z_DEFAULT_STRATEGY);
  std::string input = text;
  std::string packed(deflateBound(&stream, text.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(input.data());
  stream.avail_in = static_cast<uInt>(input.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

fs::path build_folder() { return fs::read_symlink("/proc/self/exe").parent_path(); }

WithScratch::WithScratch() {
  std::string pattern = fs::temp_directory_path() / "jdmix-test-XXXXXX";
  folder_ = mkdtemp(pattern.data());
}

WithScratch::~WithScratch() { fs::remove_all(folder_); }

fs::path WithScratch::write(const std::string& name, const std::string& content) const {
  fs::create_directories((folder_ / name).parent_path());
  std::ofstream(folder_ / name, std::ios::binary) << content;
  return folder_ / name;
}

Finished WithScratch::shell(const std::string& command) const {
  fs::copy_file("examples/karate.edges", folder_ / "karate.edges", fs::copy_options::skip_existing);
  const fs::path script = write(".command", fmt::format("cd '{}'\nPATH='{}':$PATH\n{}\n", folder_.string(),
                                                        build_folder().string(), command));
  const int status =
      std::system(fmt::format("bash '{0}' >'{0}.out' 2>'{0}.err' </dev/null", script.string()).c_str());  // NOLINT
  return {WEXITSTATUS(status), read_file(folder_ / ".command.out"), read_file(folder_ / ".command.err")};
}

}  // namespace jdmix::test
