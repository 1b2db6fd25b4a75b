#include "io/text/gunzipped_file.hpp"

#define ZLIB_CONST
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <utility>

#include "support/fail.hpp"
#include "support/types.hpp"

namespace jdmix {
namespace {

constexpr usize kPieceBytes = usize{128} << 10;
constexpr int kGzipWindowBits = MAX_WBITS + 16;

}  // namespace

struct GunzippedFile::Inflater {
  Inflater() {
    if (inflateInit2(&stream, kGzipWindowBits) != Z_OK) throw std::bad_alloc();
  }
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater() { inflateEnd(&stream); }

  z_stream stream = {};
  std::vector<char> output = std::vector<char>(kPieceBytes);
};

GunzippedFile::GunzippedFile(const std::filesystem::path& path)
    : name_(path == "-" ? "standard input" : path.string()), stored_(kPieceBytes) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) fail("{} is a folder, not a file", name_);
  std::FILE* file = path == "-" ? fdopen(dup(STDIN_FILENO), "rb") : std::fopen(path.c_str(), "rbe");
  if (file == nullptr) fail("cannot open {}: {}", name_, std::generic_category().message(errno));
  file_.reset(file, std::fclose);
  refill();
  if (unread_.starts_with("\x1F\x8B")) inflater_ = std::make_unique<Inflater>();
}

GunzippedFile::~GunzippedFile() = default;

void GunzippedFile::refill() {
  if (!unread_.empty()) return;
  unread_ = {stored_.data(), std::fread(stored_.data(), 1, stored_.size(), file_.get())};
  if (std::ferror(file_.get()) != 0)
    fail<MachineError>("cannot read {}: {}", name_, std::generic_category().message(errno));
}

std::string_view GunzippedFile::next_piece() {
  refill();
  if (!inflater_) return std::exchange(unread_, {});
  z_stream& stream = inflater_->stream;
  stream.next_out = reinterpret_cast<Bytef*>(inflater_->output.data());
  stream.avail_out = kPieceBytes;
  for (; stream.avail_out == kPieceBytes; refill()) {
    const bool is_between_members = stream.total_in == 0;
    if (is_between_members && unread_.empty()) break;
    if (is_between_members && unread_.front() == '\0') {  // Some writers pad the file to whole blocks.
      unread_.remove_prefix(1);
      continue;
    }
    stream.next_in = reinterpret_cast<const Bytef*>(unread_.data());
    stream.avail_in = static_cast<uInt>(unread_.size());
    const int status = inflate(&stream, Z_NO_FLUSH);
    unread_.remove_prefix(unread_.size() - stream.avail_in);
    if (status == Z_BUF_ERROR) fail("{} is cut short: its gzip stream has no end", name_);
    if (status != Z_OK && status != Z_STREAM_END)
      fail("damaged gzip data in {}: {}", name_, stream.msg != nullptr ? stream.msg : zError(status));
    if (status == Z_STREAM_END) inflateReset(&stream);
  }
  return {inflater_->output.data(), kPieceBytes - stream.avail_out};
}

}  // namespace jdmix
