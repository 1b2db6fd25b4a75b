#include "io/text/words.hpp"

#include <algorithm>
#include <array>
#include <boost/locale/utf.hpp>
#include <charconv>

#include "support/whole_number.hpp"

namespace jdmix {
namespace {

/// The entities of ISO 8859-1, which GML prescribes, in the order of their code points.
constexpr u32 kFirstLatinEntity = 0xA0;
constexpr std::string_view kLatinEntities =
    "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg plusmn sup2 sup3 acute "
    "micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest Agrave Aacute Acirc Atilde Auml Aring "
    "AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml "
    "times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil "
    "egrave eacute ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide oslash "
    "ugrave uacute ucirc uuml yacute thorn yuml";

/// The place of `word` among those of `list`.
std::optional<u32> place_among(std::string_view word, std::string_view list) {
  for (u32 place = 0; !list.empty(); ++place) {
    if (take_word(list) == word) return place;
  }
  return std::nullopt;
}

/// The code point of a character entity's body, such as "amp" or "#38".
std::optional<u32> entity_value(std::string_view body) {
  using Entity = std::pair<std::string_view, u32>;
  for (const auto& [name, code] : std::array{Entity{"amp", '&'}, Entity{"lt", '<'}, Entity{"gt", '>'},
                                             Entity{"quot", '"'}, Entity{"apos", '\''}}) {
    if (body == name) return code;
  }
  if (!body.starts_with('#')) {
    const auto place = place_among(body, kLatinEntities);
    return place ? std::optional(kFirstLatinEntity + *place) : std::nullopt;
  }
  const bool is_hex = body.starts_with("#x") || body.starts_with("#X");
  body.remove_prefix(is_hex ? 2 : 1);
  u32 code = 0;
  const auto [end, error] = std::from_chars(body.data(), body.data() + body.size(), code, is_hex ? 16 : 10);
  const bool is_valid =
      error == std::errc() && end == body.data() + body.size() && boost::locale::utf::is_valid_codepoint(code);
  return is_valid ? std::optional(code) : std::nullopt;
}

}  // namespace

std::string decode_entities(std::string_view text) {
  constexpr usize kLongestEntity = 10;
  std::string decoded;
  for (usize at = 0; at < text.size(); ++at) {
    const usize length = text[at] == '&' ? text.substr(at, kLongestEntity).find(';') : std::string_view::npos;
    const auto code =
        length == std::string_view::npos ? std::nullopt : entity_value(text.substr(at + 1, length - 1));
    if (code) {
      boost::locale::utf::utf_traits<char>::encode(*code, std::back_inserter(decoded));
      at += length;
    } else {
      decoded += text[at];
    }
  }
  return decoded;
}

std::optional<u64> whole_number(std::string_view text) {
  if (const auto plain = plain_number(text)) return plain;
  const auto value = parse_whole_number(text);
  if (!value) return std::nullopt;
  return static_cast<u64>(std::min<u128>(*value, ~u64{0}));
}

std::optional<double> real_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  if (std::ranges::none_of(text, is_digit)) return std::nullopt;  // "nan" may be a name.
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (end == text.data() + text.size()) return error == std::errc() ? std::optional(value) : std::nullopt;
  if (*end != ',' || std::ranges::count(text, ',') > 1) return std::nullopt;
  std::string with_point(text);
  std::ranges::replace(with_point, ',', '.');
  return real_number(with_point);
}

bool is_among(std::string_view word, std::string_view list) { return place_among(word, list).has_value(); }

bool is_missing_value(std::string_view text) {
  constexpr usize kLongest = 7;
  const char first = text.empty() || text.size() > kLongest ? ' ' : text.front();
  const bool may_be =
      first == '<' || first == '\\' || first == '#' || ((first == 'N' || first == 'n') && !is_digit(text.back()));
  if (!may_be) return false;
  return is_among(text,
                  "NA N/A n/a NaN nan NULL null None <NA> \\N #N/A #REF! #VALUE! #DIV/0! #NAME? #NUM! #NULL!");
}

bool is_missing_end(std::string_view text) {
  const auto is_filler = [](char letter) { return letter == '-' || letter == '.' || letter == '?'; };
  return is_missing_value(text) || std::ranges::all_of(text, is_filler);
}

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower)
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  return lower;
}

bool is_utf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (const char* at = text.data(); at != text.data() + text.size();) {
    const utf::code_point letter = utf::utf_traits<char>::decode(at, text.data() + text.size());
    if (letter == utf::illegal || letter == utf::incomplete) return false;
  }
  return true;
}

std::string excerpt(std::string_view text) {
  constexpr usize kMostBytes = 60;
  std::string shown(text.substr(0, kMostBytes));
  const bool keeps_accents = is_utf8(shown);
  for (char& letter : shown) {
    const auto code = static_cast<unsigned char>(letter);
    if (code < 0x20 || code == 0x7F || (code > 0x7F && !keeps_accents)) letter = letter == '\t' ? ' ' : '?';
  }
  return "'" + shown + (text.size() > kMostBytes ? "...'" : "'");
}

}  // namespace jdmix
