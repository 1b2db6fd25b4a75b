// Messages name options in the words of the front end that the user called.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace jdmix {

enum class FrontEnd : std::uint8_t { kLibrary, kCommand, kPython };

/// The command and the Python module each link their own copy of the library, and call this before all else.
void word_messages_for(FrontEnd front_end);

/// Respells the options in a message that `worded` did not make. It must hold none of a user's text.
std::string with_options_spelled(std::string_view message);

std::string format_worded(fmt::string_view message, fmt::format_args arguments);

/// Like `fmt::format`. The message has each option between backquotes, as the command spells it, such as
/// "use `--method {}`". The arguments may be a user's text, and are left as they are.
template <class... Args>
std::string worded(fmt::format_string<Args...> message, Args&&... args) {  // NOLINT(*-missing-std-forward)
  return format_worded(message, fmt::make_format_args(args...));
}

}  // namespace jdmix
