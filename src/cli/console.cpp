#include "cli/console.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <utility>

#include "jdmix/error.hpp"

namespace jdmix::cli {
namespace {

std::atomic<int> received_signal = 0;

extern "C" void remember_signal(int number) { received_signal = number; }

}  // namespace

void tell(std::string_view text) {
  // A pipe whose reader has gone would otherwise kill the process.
  const auto handler = std::signal(SIGPIPE, SIG_IGN);
  std::fwrite(text.data(), 1, text.size(), stderr);
  std::signal(SIGPIPE, handler);
}

void occupy_closed_streams() {
  // Opened the wrong way round, each still fails as a closed stream does.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) == -1) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

std::string format_duration(double seconds) {
  const auto whole = static_cast<std::uint64_t>(seconds);
  if (seconds < 10) return fmt::format("{:.2f} s", seconds);
  if (whole < 120) return fmt::format("{} s", whole);
  if (whole < 7200) return fmt::format("{} min", whole / 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

int Console::stop_signal() { return received_signal; }

Observer Console::observer() {
  struct sigaction action{};
  action.sa_handler = remember_signal;
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);  // A second signal kills at once.
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  const auto progress = [this](const Progress& now) {
    if (received_signal != 0) throw Cancelled();
    show(now);
  };
  return {progress, [this](const std::string& text) { note(text); }, {}};
}

void Console::note(const std::string& text) {
  if (quiet) return;
  clear_bar();
  tell(fmt::format("jdmix: {}\n", text));
}

void Console::clear_bar() {
  if (std::exchange(has_bar_, false)) tell("\r\033[K");
}

void Console::show(const Progress& progress) {
  using namespace std::chrono_literals;
  const auto now = Clock::now();
  if (stage_ != progress.stage || progress.done < done_at_start_) {
    stage_ = progress.stage;
    stage_start_ = now;
    done_at_start_ = progress.done;
  }
  if (progress.done == progress.total) return clear_bar();
  const bool is_terminal = isatty(STDERR_FILENO) != 0;
  if (quiet || now - last_shown_ < (is_terminal ? 200ms : 60'000ms)) return;
  last_shown_ = now;

  std::string text = fmt::format("{} of {}", progress.done, progress.total);
  if (progress.done > done_at_start_) {
    const double rate = static_cast<double>(progress.done - done_at_start_) /
                        std::chrono::duration<double>(now - stage_start_).count();
    text += fmt::format(", {:.{}f}/s, {} left", rate, rate < 100 ? 2 : 0,
                        format_duration(static_cast<double>(progress.total - progress.done) / rate));
  }
  if (!is_terminal) return tell(fmt::format("jdmix: {}: {}\n", stage_, text));
  constexpr std::uint64_t kWidth = 20;
  tell(fmt::format("\r{} [{:<{}}] {}\033[K", stage_, std::string(kWidth * progress.done / progress.total, '#'),
                   kWidth, text));
  has_bar_ = true;
}

}  // namespace jdmix::cli
