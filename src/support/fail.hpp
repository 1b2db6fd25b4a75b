#pragma once

#include <fmt/format.h>

#include <utility>

#include "jdmix/error.hpp"
#include "support/wording.hpp"

namespace jdmix {

/// The message names options as for `worded`.
template <class Kind = InputError, class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
  throw Kind(worded(message, std::forward<Args>(args)...));
}

}  // namespace jdmix
