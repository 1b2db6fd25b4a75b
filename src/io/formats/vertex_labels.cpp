#include "io/formats/vertex_labels.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <boost/endian/conversion.hpp>
#include <boost/sort/spreadsort/integer_sort.hpp>
#include <numeric>

#include "support/machine.hpp"

namespace jdmix {
namespace {

/// The distinct numbers among some labels, and the place of each among them.
class NumberIndex {
 public:
  explicit NumberIndex(const std::vector<VertexLabels::TokenEdge>& records) {
    u64 largest = 0;
    const auto each_number = [&](const auto& action) {
      for (const auto& record : records) {
        if (!VertexLabels::is_name(record.u)) action(record.u);
        if (!VertexLabels::is_name(record.v)) action(record.v);
      }
    };
    each_number([&](u64 number) { largest = std::max(largest, number); });
    const u64 most_buckets = 4 * records.size() + 1024;
    if (largest < most_buckets) {
      std::vector<bool> seen(largest + 1);
      each_number([&](u64 number) { seen[number] = true; });
      for (u64 number = 0; number <= largest; ++number) {
        if (seen[number]) numbers.push_back(number);
      }
    } else {
      numbers.reserve(2 * records.size());
      each_number([&](u64 number) { numbers.push_back(number); });
      boost::sort::spreadsort::integer_sort(numbers.begin(), numbers.end());
      numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
      shift_ = static_cast<u32>(std::bit_width(largest / numbers.size()));
    }
    bucket_begin_.resize((largest >> shift_) + 2);
    for (const u64 number : numbers) ++bucket_begin_[(number >> shift_) + 1];
    std::partial_sum(bucket_begin_.begin(), bucket_begin_.end(), bucket_begin_.begin());
  }

  [[nodiscard]] u32 place_of(u64 number) const {
    const u64 bucket = number >> shift_;
    if (shift_ == 0) return bucket_begin_[bucket];
    const auto first = numbers.begin();
    return static_cast<u32>(
        std::lower_bound(first + bucket_begin_[bucket], first + bucket_begin_[bucket + 1], number) - first);
  }

  std::vector<u64> numbers;

 private:
  std::vector<u32> bucket_begin_;
  u32 shift_ = 0;
};

/// The indices of the names, by ascending name. Their first bytes, as a number, settle most comparisons without a
/// visit to the text.
std::vector<u32> in_order(const NameTable& names) {
  using Keyed = std::pair<u64, u32>;
  std::vector<Keyed> keyed(names.size());
  for (u32 index = 0; index < keyed.size(); ++index) {
    std::array<unsigned char, sizeof(u64)> start{};
    std::copy_n(names[index].begin(), std::min(names[index].size(), start.size()), start.begin());
    keyed[index] = {boost::endian::load_big_u64(start.data()), index};
  }
  std::ranges::sort(keyed, [&](const Keyed& a, const Keyed& b) {
    return a.first != b.first ? a.first < b.first : names[a.second] < names[b.second];
  });
  std::vector<u32> indices(keyed.size());
  std::ranges::transform(keyed, indices.begin(), &Keyed::second);
  return indices;
}

}  // namespace

// NumPy and pandas write whole numbers as "3.0" or "3.000e+00". "007" is a name, whose zeros must survive.
void VertexLabels::respell_whole_numbers(std::vector<TokenEdge>& records) {
  constexpr u64 kExactInFloatingPoint = u64{1} << 53;
  std::vector<u64> values;
  for (usize index = 0; index < names_.size(); ++index) {
    const auto value = whole_number(names_[index]);
    if (!value || *value >= kExactInFloatingPoint || names_[index].find_first_of(".+") == std::string::npos)
      return;
    values.push_back(*value);
  }
  if (values.empty()) return;
  for (TokenEdge& record : records) {
    if (is_name(record.u)) record.u = values[record.u ^ kNameBit];
    if (is_name(record.v)) record.v = values[record.v ^ kNameBit];
  }
  names_ = {};
}

NumberedEdges VertexLabels::finish(std::vector<TokenEdge> records) {
  const usize edge_count = records.size();
  records.insert(records.end(), kept_.begin(), kept_.end());
  respell_whole_numbers(records);
  require_memory(records.size() * (sizeof(Edge) + sizeof(TokenEdge)), "numbering the vertices");
  const NumberIndex index(records);
  const usize number_count = index.numbers.size();
  const std::vector<u32> sorted_names = in_order(names_);
  std::vector<u32> vertex_of_name(names_.size());
  for (usize place = 0; place < sorted_names.size(); ++place)
    vertex_of_name[sorted_names[place]] = static_cast<u32>(number_count + place);

  const auto vertex_of = [&](Token token) {
    return is_name(token) ? vertex_of_name[token ^ kNameBit] : index.place_of(token);
  };
  std::vector<Edge> edges;
  edges.reserve(edge_count);
  for (const TokenEdge& record : std::span(records).first(edge_count))
    edges.push_back({vertex_of(record.u), vertex_of(record.v)});
  std::vector<TokenEdge>().swap(records);

  std::vector<std::string> labels;
  if (names_.size() > 0 || (number_count > 0 && index.numbers.back() != number_count - 1)) {
    require_memory((number_count + names_.size()) * sizeof(std::string), "the labels");
    labels.reserve(number_count + names_.size());
    for (const u64 number : index.numbers) labels.push_back(std::to_string(number));
    for (const u32 name : sorted_names) labels.push_back(names_[name]);
  }
  return {std::move(edges), std::move(labels), number_count + names_.size()};
}

}  // namespace jdmix
