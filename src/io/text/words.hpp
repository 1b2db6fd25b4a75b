// Small questions about pieces of text.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "support/types.hpp"

namespace jdmix {

inline bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
/// All that lies outside ASCII counts as a letter.
inline bool is_letter_or_digit(char letter) {
  return is_digit(letter) || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         static_cast<unsigned char>(letter) > 0x7F;
}

inline std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Removes and returns the first run of letters that are not blank.
inline std::string_view take_word(std::string_view& text) {
  usize begin = 0;
  while (begin < text.size() && is_blank(text[begin])) ++begin;
  usize end = begin;
  while (end < text.size() && !is_blank(text[end])) ++end;
  const std::string_view word = text.substr(begin, end - begin);
  text.remove_prefix(end);
  return word;
}

/// The value of up to 18 digits with no leading zero, which is the only spelling that a number prints as.
inline std::optional<u64> plain_number(std::string_view text) {
  if (text.empty() || text.size() > 18 || (text.front() == '0' && text.size() > 1)) return std::nullopt;
  u64 value = 0;
  for (const char letter : text) {
    const auto digit = static_cast<unsigned>(letter - '0');
    if (digit > 9) return std::nullopt;
    value = 10 * value + digit;
  }
  return value;
}

/// A whole number however it is spelled, or the largest u64 if it is larger than that.
std::optional<u64> whole_number(std::string_view text);
/// With a point or a comma before the fraction.
std::optional<double> real_number(std::string_view text);

/// However it is spelled, such as "0.0" or "0.000e+00".
inline bool is_zero(std::string_view text) {
  for (const char letter : text) {
    if (letter == 'e' || letter == 'E') break;
    if (letter > '0') return false;
  }
  return real_number(text) == 0.0;
}

/// Whether `word` is one of those in `list`, which blanks separate.
bool is_among(std::string_view word, std::string_view list);
/// Such as "NA": what R, pandas, databases and spreadsheets write where they have no value.
bool is_missing_value(std::string_view text);
/// The same, or the dashes, dots and question marks that people type in place of a vertex.
bool is_missing_end(std::string_view text);

std::string lowercase(std::string_view text);
bool is_utf8(std::string_view text);
/// Replaces "&amp;", "&eacute;", "&#233;" and their like, as GML and Pajek files have them.
std::string decode_entities(std::string_view text);

/// The start of a user's text, safe to show on a terminal.
std::string excerpt(std::string_view text);

}  // namespace jdmix
