#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>

namespace jdmix {

struct Progress {
  std::string_view stage;
  std::uint64_t done = 0;
  std::uint64_t total = 0;  ///< 0 when the end is not known in advance.
};

/// A sentence for the user.
struct Note : std::string {
  enum class Level : std::uint8_t {
    kRoutine,  ///< What every run says, such as its plan and its device.
    kWarning,  ///< Something that the user may not expect.
  };

  Level level = Level::kRoutine;
};

/// Follows a long call. Both callbacks run on the calling thread, and may throw to end the call.
struct Observer {
  std::function<void(const Progress&)> progress;  ///< Called about twenty times a second.
  std::function<void(const Note&)> note;          ///< Choices that the user should hear of.
  std::stop_token stop;                           ///< A request ends the call with `Cancelled`.
};

}  // namespace jdmix
