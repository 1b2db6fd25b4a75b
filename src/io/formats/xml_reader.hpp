#pragma once

#include <exception>

#include "io/text/text_source.hpp"

struct XML_ParserStruct;

namespace jdmix {

/// Streams XML through expat, within the limits, for a format that handles the elements.
class XmlReader {
 public:
  XmlReader(const XmlReader&) = delete;  // expat holds its address.
  XmlReader& operator=(const XmlReader&) = delete;
  virtual ~XmlReader() = default;

 protected:
  /// `root` is the element that the format starts with.
  XmlReader(TextSource& source, std::string_view root);

  void parse();

  /// Of the element that is being opened. Empty if it has none of that name.
  [[nodiscard]] std::string_view attribute(std::string_view name) const;
  [[nodiscard]] std::string_view required(std::string_view name) const;
  /// 1 for the root.
  [[nodiscard]] u32 depth() const { return depth_; }
  [[nodiscard]] const TextSource& source() const { return source_; }

 private:
  /// `name` has no prefix of a namespace.
  virtual void open(std::string_view name) = 0;
  virtual void close() {}
  virtual void take_text(std::string_view /*text*/) {}

  template <auto kMethod, class... Args>
  static void guarded(void* self, Args... args);
  void on_open(const char* qualified_name, const char** attributes);
  void on_close(const char* name);
  void on_text(const char* text, int length);
  void on_entity(const char* name, int, const char*, int, const char*, const char*, const char*, const char*);

  TextSource& source_;
  std::string_view root_;
  std::shared_ptr<XML_ParserStruct> parser_;
  std::exception_ptr failure_;
  const char** attributes_ = nullptr;
  u64 bytes_since_event_ = 0;
  u32 depth_ = 0;
};

}  // namespace jdmix
