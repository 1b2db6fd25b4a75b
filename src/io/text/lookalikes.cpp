#include "io/text/lookalikes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/sort/spreadsort/integer_sort.hpp>

#include "io/text/words.hpp"

namespace jdmix {
namespace {

std::string folded(std::string_view name) {
  constexpr std::string_view kNoBreakSpace = "\u00A0";
  while (name.starts_with(kNoBreakSpace)) name.remove_prefix(kNoBreakSpace.size());
  while (name.ends_with(kNoBreakSpace)) name.remove_suffix(kNoBreakSpace.size());
  if (name.ends_with('.')) name.remove_suffix(1);
  return lowercase(name);
}

}  // namespace

std::optional<std::string> note_on_lookalikes(const std::vector<std::string>& names) {
  if (std::ranges::all_of(names, [](const std::string& name) { return plain_number(name).has_value(); }))
    return std::nullopt;
  // Sorted hashes take a fraction of the time and memory that a second table of the names would.
  const auto hash_of = [](const std::string& name) { return std::hash<std::string>()(folded(name)); };
  std::vector<usize> hashes(names.size());
  std::ranges::transform(names, hashes.begin(), hash_of);
  boost::sort::spreadsort::integer_sort(hashes.begin(), hashes.end());
  const auto twice = std::ranges::adjacent_find(hashes);
  if (twice == hashes.end()) return std::nullopt;
  const auto first = std::ranges::find(names, *twice, hash_of);
  const auto second = std::ranges::find(first + 1, names.end(), *twice, hash_of);
  return fmt::format("that {} and {} look alike: names are compared byte for byte", excerpt(*first),
                     excerpt(*second));
}

}  // namespace jdmix
