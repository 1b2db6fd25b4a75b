#include "io/formats/xml_reader.hpp"

#include <expat.h>

#include "io/text/words.hpp"

namespace jdmix {

/// Exceptions must not cross expat's C frames.
template <auto kMethod, class... Args>
void XmlReader::guarded(void* self, Args... args) {
  auto& reader = *static_cast<XmlReader*>(self);
  if (reader.failure_) return;
  reader.bytes_since_event_ = 0;
  try {
    (reader.*kMethod)(args...);
  } catch (...) {
    reader.failure_ = std::current_exception();
    XML_StopParser(reader.parser_.get(), 0);
  }
}

// Text that has been converted no longer has the encoding that it declares.
XmlReader::XmlReader(TextSource& source, std::string_view root)
    : source_(source),
      root_(root),
      parser_(XML_ParserCreate(source.is_converted() ? "UTF-8" : nullptr), XML_ParserFree) {
  XML_SetUserData(parser_.get(), this);
  XML_SetElementHandler(parser_.get(), guarded<&XmlReader::on_open, const char*, const char**>,
                        guarded<&XmlReader::on_close, const char*>);
  XML_SetCharacterDataHandler(parser_.get(), guarded<&XmlReader::on_text, const char*, int>);
  // Entities could make a small file expand without bound, and no graph needs them.
  XML_SetEntityDeclHandler(parser_.get(), guarded<&XmlReader::on_entity, const char*, int, const char*, int,
                                                  const char*, const char*, const char*, const char*>);
}

void XmlReader::parse() {
  for (bool is_last = false; !is_last;) {
    // expat parses an unfinished tag again with each piece, so pieces grow with it.
    source_.peek(2 * bytes_since_event_);
    const std::string_view piece = source_.next_piece();
    is_last = piece.empty();
    bytes_since_event_ += piece.size();
    const XML_Status status =
        XML_Parse(parser_.get(), piece.data(), static_cast<int>(piece.size()), is_last ? 1 : 0);
    if (failure_) std::rethrow_exception(failure_);
    source_.set_line_number(XML_GetCurrentLineNumber(parser_.get()));
    if (status != XML_STATUS_OK) {
      const XML_Error error = XML_GetErrorCode(parser_.get());
      const bool may_be_encoding = error == XML_ERROR_INVALID_TOKEN || error == XML_ERROR_UNKNOWN_ENCODING ||
                                   error == XML_ERROR_INCORRECT_ENCODING;
      source_.fail_here("this is not whole XML: {}{}{}", XML_ErrorString(error),
                        may_be_encoding ? "; if it is not UTF-8, " : "", may_be_encoding ? encoding_advice() : "");
    }
    if (bytes_since_event_ > source_.limits().line_bytes / 4) source_.fail_here("a tag is longer than the limit");
  }
}

std::string_view XmlReader::attribute(std::string_view name) const {
  for (const char* const* pair = attributes_; *pair != nullptr; pair += 2) {
    if (name == *pair) return pair[1];
  }
  return {};
}

std::string_view XmlReader::required(std::string_view name) const {
  const std::string_view value = attribute(name);
  if (value.empty()) source_.fail_here("an element lacks its attribute '{}'", name);
  return value;
}

void XmlReader::on_open(const char* qualified_name, const char** attributes) {
  source_.set_line_number(XML_GetCurrentLineNumber(parser_.get()));
  if (++depth_ > source_.limits().nesting)
    source_.fail_here("elements are nested past the limit of {}", source_.limits().nesting);
  std::string_view name = qualified_name;
  name.remove_prefix(name.find(':') + 1);
  if (depth_ == 1 && name != root_) {
    source_.fail_here("this XML opens with {}, not '{}'; of the XML formats, jdmix reads GraphML and GEXF",
                      excerpt(name), root_);
  }
  attributes_ = attributes;
  open(name);
}

void XmlReader::on_close(const char* /*name*/) {
  close();
  --depth_;
}

void XmlReader::on_text(const char* text, int length) { take_text({text, static_cast<usize>(length)}); }

void XmlReader::on_entity(const char* name, int, const char*, int, const char*, const char*, const char*,
                          const char*) {
  fail("{} declares the XML entity {}; entities are not read", source_.name(), excerpt(name));
}

}  // namespace jdmix
