#include "io/text/column_names.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "io/text/words.hpp"

namespace jdmix {
namespace {

using Words = std::vector<std::string>;

/// Any word of `first` goes with any of `second`.
struct WordPair {
  std::string_view first;
  std::string_view second;
};

constexpr std::array kDirections{
    WordPair{"source src origin orig from", "target tgt trg dst dest destination sink to"},
    WordPair{"sender", "receiver recipient"},
    WordPair{"tail", "head"},
    WordPair{"ego", "alter"},
    WordPair{"parent", "child"},
    WordPair{"follower", "followee followed"},
    WordPair{"citing", "cited"},
    WordPair{"caller", "callee"},
    WordPair{"exporter", "importer"},
    WordPair{"pre presynaptic", "post postsynaptic"},
    WordPair{"regulator tf", "target"},
    WordPair{"predator bait", "prey"},
    WordPair{"consumer", "resource"}};
constexpr std::array kSeries{WordPair{"1", "2"},          WordPair{"a", "b"},       WordPair{"i", "j"},
                             WordPair{"u", "v"},          WordPair{"x", "y"},       WordPair{"one", "two"},
                             WordPair{"first", "second"}, WordPair{"start", "end"}, WordPair{"left", "right"}};
constexpr std::string_view kVertexWords =
    "id name label node vertex gene protein interactor symbol user person friend neighbor neighbour partner "
    "member "
    "author actor character student species site plant pollinator host parasite item country city";
constexpr std::string_view kWeightWords =
    "weight weights w wt value count counts freq frequency n strength tie score amount sign";
constexpr std::string_view kAttributeWords =
    "type kind class category layer key index t time timestamp date year month day wave period port color colour";
constexpr usize kMostColumns = 64;
constexpr usize kLongestName = 100;

/// Splits where the kind of letter changes, and at a capital: "FromNode_2" has "from", "node" and "2".
Words words_of(std::string_view name) {
  const auto is_upper = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  Words words;
  char last = ' ';
  for (const char letter : name.substr(0, kLongestName)) {
    const bool starts_word =
        !is_letter_or_digit(last) || is_digit(letter) != is_digit(last) || (is_upper(letter) && !is_upper(last));
    last = letter;
    if (!is_letter_or_digit(letter)) continue;
    if (starts_word) words.emplace_back();
    words.back() += lowercase({&letter, 1});
  }
  // Words that are often run together, as in "sourceid" and "fromnode".
  for (const std::string_view ending : {"id", "node"}) {
    if (words.empty() || !words[0].ends_with(ending)) continue;
    const std::string start = words[0].substr(0, words[0].size() - ending.size());
    const bool is_known = is_among(start, kDirections[0].first) || is_among(start, kDirections[0].second) ||
                          is_among(start, kVertexWords) || is_among(start, "fromnode tonode");
    if (!is_known) continue;
    words[0] = ending;
    words.insert(words.begin(), start);
  }
  return words;
}

bool has_word_among(const Words& words, std::string_view list) {
  return std::ranges::any_of(words, [&](const std::string& word) { return is_among(word, list); });
}

bool are_vertex_words(const Words& words) {
  return std::ranges::all_of(words, [](const std::string& word) { return is_among(word, kVertexWords); });
}

/// The place of the one word in which two names differ.
std::optional<usize> sole_difference(const Words& first, const Words& second) {
  if (first.size() != second.size() || first == second) return std::nullopt;
  const auto [a, b] = std::ranges::mismatch(first, second);
  return std::equal(a + 1, first.end(), b + 1) ? std::optional<usize>(a - first.begin()) : std::nullopt;
}

/// The words that two names share, if they differ only in one of the `pairs`.
std::optional<Words> shared_words(Words first, const Words& second, std::span<const WordPair> pairs) {
  const auto place = sole_difference(first, second);
  const auto fits = [&](const WordPair& pair) {
    return place && is_among(first[*place], pair.first) && is_among(second[*place], pair.second);
  };
  if (!place || std::ranges::none_of(pairs, fits)) return std::nullopt;
  first.erase(first.begin() + static_cast<std::ptrdiff_t>(*place));
  return first;
}

/// Calls `take(columns, shared words)` for each two names that differ only in one of the `pairs`.
void for_each_pair(const OwnedRow& names, std::span<const WordPair> pairs,
                   const std::function<void(EndColumns, const Words&)>& take) {
  std::vector<Words> words;
  for (usize column = 0; column < std::min(names.size(), kMostColumns); ++column)
    words.push_back(words_of(names[column]));
  for (usize source = 0; source < words.size(); ++source) {
    for (usize target = 0; target < words.size(); ++target) {
      if (const auto shared = shared_words(words[source], words[target], pairs)) take({source, target}, *shared);
    }
  }
}

}  // namespace

std::optional<EndColumns> named_ends(const OwnedRow& names) {
  // The claims, from the strongest kind to the weakest.
  std::vector<EndColumns> source_and_target;
  std::vector<EndColumns> of_vertices;
  std::vector<EndColumns> of_anything;
  for_each_pair(names, kDirections, [&](EndColumns ends, const Words& shared) {
    if (lowercase(names[ends.source]) == "source" && lowercase(names[ends.target]) == "target")
      source_and_target.push_back(ends);
    if (are_vertex_words(shared)) of_vertices.push_back(ends);
    if (!has_word_among(shared, kAttributeWords)) of_anything.push_back(ends);
  });
  for_each_pair(names, kSeries, [&](EndColumns ends, const Words& shared) {
    const auto is_sibling = [&](const std::string& name) { return are_of_one_series(name, names[ends.source]); };
    const bool is_claim =
        shared.empty() ? is_among(names[ends.source], "u i")
                       : are_vertex_words(shared) &&
                             std::ranges::count_if(std::span(names).first(std::min(names.size(), kMostColumns)),
                                                   is_sibling) <= 2;
    if (is_claim) of_vertices.push_back(ends);
  });
  for (const auto* claims : {&source_and_target, &of_vertices, &of_anything}) {
    if (!claims->empty()) return claims->size() == 1 ? std::optional(claims->front()) : std::nullopt;
  }
  return std::nullopt;
}

bool names_a_direction(const OwnedRow& names) {
  bool is_found = false;
  for_each_pair(names, kDirections, [&](EndColumns /*ends*/, const Words& /*shared*/) { is_found = true; });
  return is_found;
}

bool are_paired(std::string_view first, std::string_view second) {
  const Words a = words_of(first);
  const Words b = words_of(second);
  return shared_words(a, b, kSeries) || shared_words(a, b, kDirections) || shared_words(b, a, kDirections);
}

bool are_of_one_series(std::string_view first, std::string_view second) {
  const Words a = words_of(first);
  const Words b = words_of(second);
  const auto counts = [](const std::string& word) { return word.size() == 1 || is_digit(word.front()); };
  const auto place = sole_difference(a, b);
  return a == b || (place && *place + 1 == a.size() && counts(a[*place]) && counts(b[*place]));
}

bool names_vertices(std::string_view name) {
  const Words words = words_of(name);
  return !words.empty() && are_vertex_words(words);
}

bool names_ids(std::string_view name) { return has_word_among(words_of(name), "id"); }

bool names_weights(std::string_view name) {
  return is_among(lowercase(name), kWeightWords) || has_word_among(words_of(name), "weight");
}

bool names_total(std::string_view name) {
  // pandas calls its margins "All".
  return name == "All" || lowercase(name) == "grand total" || is_among(lowercase(name), "total totals sum");
}

bool names_other_attribute(std::string_view name) { return has_word_among(words_of(name), kAttributeWords); }

}  // namespace jdmix
