#include "io/ensemble/npy.hpp"

#include <fmt/ranges.h>

#include <bit>

#include "support/fail.hpp"

namespace jdmix {

static_assert(std::endian::native == std::endian::little);

std::string npy_header(std::string_view type, const std::vector<u64>& shape) {
  constexpr usize kPreambleBytes = 10;
  std::string fields = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}", type,
                                   fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  fields.resize(round_up<usize>(kPreambleBytes + fields.size() + 1, 64) - kPreambleBytes, ' ');
  fields.back() = '\n';
  return std::string("\x93NUMPY\x01") + '\0' + static_cast<char>(fields.size() % 256) +
         static_cast<char>(fields.size() / 256) + fields;
}

// The manifest says what the file holds, so its header is compared, never parsed.
std::string_view npy_data(std::string_view file, std::string_view type, const std::vector<u64>& shape) {
  const std::string header = npy_header(type, shape);
  double bytes = type.back() - '0';
  for (const u64 length : shape) bytes *= static_cast<double>(length);
  const double expected = static_cast<double>(header.size()) + bytes;
  if (static_cast<double>(file.size()) != expected) {
    fail("it has {} bytes, not {:.0f}{}", file.size(), expected,
         static_cast<double>(file.size()) < expected ? ", so it is cut short" : "");
  }
  if (!file.starts_with(header))
    fail("its header is not that of a {} array of shape ({})", type, fmt::join(shape, ", "));
  return file.substr(header.size());
}

}  // namespace jdmix
