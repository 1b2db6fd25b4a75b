#include "support/scratch.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <sys/wait.h>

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

std::string packed(const std::string& kind, const std::map<std::string, std::string>& files) {
  const std::unique_ptr<archive, int (*)(archive*)> writer(archive_write_new(), archive_write_free);
  const bool is_archive = kind == "zip" || kind == "ustar";
  archive_write_set_format_by_name(writer.get(), is_archive ? kind.c_str() : "raw");
  if (!is_archive) archive_write_add_filter_by_name(writer.get(), kind.c_str());
  archive_write_set_bytes_in_last_block(writer.get(), 1);
  std::string bytes;
  const auto append = [](archive* /*writer*/, void* target, const void* piece, std::size_t size) {
    static_cast<std::string*>(target)->append(static_cast<const char*>(piece), size);
    return static_cast<la_ssize_t>(size);
  };
  archive_write_open(writer.get(), &bytes, nullptr, append, nullptr);
  for (const auto& [name, text] : files) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(), archive_entry_free);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_filetype(entry.get(), name.ends_with('/') ? AE_IFDIR : AE_IFREG);
    archive_entry_set_size(entry.get(), std::ssize(text));
    archive_write_header(writer.get(), entry.get());
    archive_write_data(writer.get(), text.data(), text.size());
  }
  archive_write_close(writer.get());
  return bytes;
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
