#pragma once

#include "io/formats/graph_builder.hpp"
#include "io/text/words.hpp"

namespace jdmix {

/// The vertices of a format that declares each with an id, perhaps after an edge has named it.
class DeclaredVertices {
 public:
  explicit DeclaredVertices(const TextSource& source) : source_(source) {}

  u32 mention(std::string_view id) {
    // Most files number their vertices in order, as "7" or "n7", which spares a look-up in the table.
    const auto number = plain_number(id.substr(id.starts_with('n') ? 1 : 0));
    if (number && *number < ids_.size() && ids_[*number] == id) return static_cast<u32>(*number);
    const u32 index = ids_.index_of(id, source_);
    names_.resize(ids_.size());
    is_declared_.resize(ids_.size());
    return index;
  }

  u32 declare(std::string_view id) {
    const u32 index = mention(id);
    if (is_declared_[index]) source_.fail_here("two nodes have the id {}", excerpt(id));
    is_declared_[index] = true;
    return index;
  }

  void set_name(u32 index, std::string name) { names_[index] = std::move(name); }

  Input finish(GraphBuilder& builder) {
    std::vector<std::string> ids;
    for (usize index = 0; index < ids_.size(); ++index) {
      if (!is_declared_[index])
        fail("{}: an edge ends at {}, but no node has that id", source_.name(), excerpt(ids_[index]));
      ids.push_back(ids_[index]);
    }
    return builder.finish_with_names(std::move(ids), std::move(names_));
  }

 private:
  const TextSource& source_;
  NameTable ids_;
  std::vector<std::string> names_;
  std::vector<bool> is_declared_;
};

}  // namespace jdmix
