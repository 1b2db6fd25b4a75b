// The library's side of an Observer, and the parallel loop that keeps it informed.
#pragma once

#include <chrono>
#include <functional>
#include <stop_token>
#include <string>
#include <utility>

#include "jdmix/error.hpp"
#include "jdmix/observer.hpp"
#include "support/types.hpp"

namespace jdmix {

inline constexpr std::chrono::milliseconds kReportInterval{50};

void throw_if_stopped(const std::stop_token& stop);

/// Used on the calling thread only.
class Monitor {
 public:
  explicit Monitor(Observer observer = {}) : observer_(std::move(observer)) {}

  void note(std::string text, Note::Level level = Note::Level::kRoutine) const {
    if (observer_.note) observer_.note({std::move(text), level});
  }
  void warn(std::string text) const { note(std::move(text), Note::Level::kWarning); }

  /// Throws if the caller wants to stop. Cheap enough to call for every batch.
  void report(const Progress& progress);

  /// For an inner part of the work, whose own progress is reported as this.
  [[nodiscard]] Observer as_stage(Progress progress) {
    report(progress);
    return {[this, progress](const Progress& /*inner*/) { report(progress); }, observer_.note, observer_.stop};
  }

 private:
  Observer observer_;
  std::chrono::steady_clock::time_point last_report_ = std::chrono::steady_clock::now();
};

/// Calls `task(i, stop)` for every i below `count`, on up to `threads` threads (0 for every usable core), while
/// the calling thread reports `stage`. The first exception stops the others and is passed on.
void parallel_for(u64 count, u32 threads, Monitor& monitor, std::string_view stage,
                  const std::function<void(u64, const std::stop_token&)>& task);

}  // namespace jdmix
