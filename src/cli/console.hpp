#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "jdmix/observer.hpp"

namespace jdmix::cli {

/// Notes and progress on standard error: a bar on a terminal, and one line a minute elsewhere.
class Console {
 public:
  /// From the first call on, SIGINT and SIGTERM end a long call at its next report, so that it can tidy up.
  Observer observer();

  void note(const std::string& text);
  void clear_bar();

  /// The signal that asked for a stop, or 0.
  static int stop_signal();

  bool quiet = false;

 private:
  using Clock = std::chrono::steady_clock;

  void show(const Progress& progress);

  std::string stage_;
  Clock::time_point stage_start_;
  Clock::time_point last_shown_ = Clock::now();
  std::uint64_t done_at_start_ = 0;
  bool has_bar_ = false;
};

/// Writes to standard error. That it cannot be written is no reason to stop a run.
void tell(std::string_view text);

/// Without this, the next file to be opened would take the number of a closed stream, and get its text.
void occupy_closed_streams();

/// Such as "45 s" or "2 h 05 min".
std::string format_duration(double seconds);

}  // namespace jdmix::cli
