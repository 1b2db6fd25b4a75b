// What the bindings share. They only convert; python/jdmix makes the interface that users see.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <memory>

#include "jdmix/sampler.hpp"

namespace jdmix::python {

namespace nb = nanobind;
using Count = std::uint64_t;
using Texts = std::vector<std::string>;
/// For long calls.
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

template <class T>
using Array = nb::ndarray<nb::numpy, T>;
/// Arrays that Python allocates and a call fills.
using EdgesOut = nb::ndarray<std::int32_t, nb::shape<-1, -1, 2>, nb::c_contig, nb::device::cpu>;
using ValuesOut = nb::ndarray<double, nb::shape<-1, -1>, nb::c_contig, nb::device::cpu>;

template <class Owned>
nb::capsule owner_of(std::unique_ptr<Owned> owned) {
  return {owned.release(), [](void* pointer) noexcept { delete static_cast<Owned*>(pointer); }};
}

/// Hands a vector's memory to NumPy.
template <class T, class Element>
Array<T> to_array(std::vector<Element> values, std::initializer_list<std::size_t> shape) {
  values.reserve(1);  // NumPy wants an address even for no elements.
  auto owned = std::make_unique<std::vector<Element>>(std::move(values));
  void* data = owned->data();
  return {data, shape, owner_of(std::move(owned))};
}

inline Array<std::int32_t> edge_array(std::vector<Edge> edges) {
  const std::size_t count = edges.size();
  return to_array<std::int32_t>(std::move(edges), {count, 2});
}

void bind_inputs(nb::module_& module);
void bind_sampling(nb::module_& module);
void bind_analyses(nb::module_& module);

}  // namespace jdmix::python
