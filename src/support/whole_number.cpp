#include "support/whole_number.hpp"

#include <algorithm>
#include <charconv>
#include <string>

namespace jdmix {

std::optional<u128> parse_whole_number(std::string_view text) {
  constexpr std::ptrdiff_t kMaxDigits = 37;
  if (text.starts_with('+')) text.remove_prefix(1);
  std::ptrdiff_t exponent = 0;
  if (const usize mark = text.find_first_of("eE"); mark != std::string_view::npos) {
    std::string_view tail = text.substr(mark + 1);
    if (tail.starts_with('+')) tail.remove_prefix(1);
    std::int16_t written = 0;
    const auto [end, error] = std::from_chars(tail.data(), tail.data() + tail.size(), written);
    if (error != std::errc() || end != tail.data() + tail.size()) return std::nullopt;
    exponent = written;
    text = text.substr(0, mark);
  }
  std::string digits(text);
  if (const usize point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    exponent -= static_cast<std::ptrdiff_t>(digits.size() - point);
  }
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos) return std::nullopt;
  digits.erase(0, digits.find_first_not_of('0'));
  if (digits.empty()) return 0;
  for (; digits.back() == '0'; ++exponent) digits.pop_back();
  if (exponent < 0 || std::ssize(digits) + exponent > kMaxDigits) return std::nullopt;
  u128 value = 0;
  for (const char digit : digits.append(static_cast<usize>(exponent), '0')) value = 10 * value + (digit - '0');
  return value;
}

}  // namespace jdmix
