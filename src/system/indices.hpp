// A type for each kind of index. Each converts to an integer, so arithmetic needs no cast. But none converts to
// another, and the compiler refuses to compare two of different kinds.
#pragma once

#include <vector>

#include "support/types.hpp"

namespace jdmix {

/// A vertex's place when the vertices are ordered group by group. A `Vertex` is the user's number for it.
enum Rank : u32 {};
/// A vertex's place within its group.
enum Member : u32 {};
/// A vertex as one pool sees it. The pool's own members keep their places, and all other vertices follow.
enum Name : u32 {};

enum GroupId : u32 {};
enum PoolId : u32 {};
enum BlockId : u32 {};
/// The stubs that a block has in one of its pools. A block within one pool has both its sides there.
enum SideId : u32 {};

JDMIX_HD Name name_of(Member member) { return static_cast<Name>(member); }

JDMIX_HD SideId side_a(BlockId block) { return SideId{2 * block}; }
JDMIX_HD SideId side_b(BlockId block) { return SideId{2 * block + 1}; }
JDMIX_HD SideId twin_of(SideId side) { return SideId{side ^ 1U}; }
JDMIX_HD BlockId block_of(SideId side) { return BlockId{side / 2}; }
JDMIX_HD bool is_side_a(SideId side) { return side % 2 == 0; }

/// An edge of a known block, by its ends in the block's pools a and b. A realization is a list of them, block by
/// block.
struct LocalEdge {
  Member u;
  Member v;
};

/// The indices from `first` up to `last`, for a range-based loop.
template <class Id>
struct IdRange {
  struct Iterator {
    u32 value;

    Id operator*() const { return Id{value}; }
    void operator++() { ++value; }
    bool operator!=(Iterator other) const { return value != other.value; }
  };

  u32 first;
  u32 last;

  [[nodiscard]] Iterator begin() const { return {first}; }
  [[nodiscard]] Iterator end() const { return {last}; }
};

/// A vector that takes one kind of index only.
template <class Id, class T>
class IdVector : public std::vector<T> {
 public:
  using std::vector<T>::vector;

  T& operator[](Id id) { return std::vector<T>::operator[](id); }
  const T& operator[](Id id) const { return std::vector<T>::operator[](id); }

  [[nodiscard]] IdRange<Id> ids() const { return {0, static_cast<u32>(this->size())}; }

  Id add(const T& item) {
    this->push_back(item);
    return static_cast<Id>(this->size() - 1);
  }
};

}  // namespace jdmix
