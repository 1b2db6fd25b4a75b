#include "support/monitor.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "support/machine.hpp"

namespace jdmix {

void throw_if_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Cancelled();
}

void Monitor::report(const Progress& progress) {
  throw_if_stopped(observer_.stop);
  const auto now = std::chrono::steady_clock::now();
  const bool finished = progress.total > 0 && progress.done == progress.total;
  if (!observer_.progress || (!finished && now - last_report_ < kReportInterval)) return;
  last_report_ = now;
  observer_.progress(progress);
}

void parallel_for(u64 count, u32 threads, Monitor& monitor, std::string_view stage,
                  const std::function<void(u64, const std::stop_token&)>& task) {
  std::atomic<u64> next = 0;
  std::mutex mutex;
  std::condition_variable changed;
  u64 done = 0;
  std::exception_ptr failure;

  const auto work = [&](const std::stop_token& stop) {
    try {
      for (u64 index = next++; index < count && !stop.stop_requested(); index = next++) {
        task(index, stop);
        const std::scoped_lock lock(mutex);
        if (++done == count) changed.notify_one();
      }
    } catch (...) {
      const std::scoped_lock lock(mutex);
      if (!failure) failure = std::current_exception();
      changed.notify_one();
    }
  };
  std::vector<std::jthread> workers(std::min<u64>(count, threads > 0 ? threads : usable_cores()));
  for (auto& worker : workers) worker = std::jthread(work);

  for (u64 seen = 0; seen < count;) {
    {
      std::unique_lock lock(mutex);
      changed.wait_for(lock, kReportInterval, [&] { return done == count || failure; });
      if (failure) std::rethrow_exception(failure);
      seen = done;
    }
    monitor.report({stage, seen, count});
  }
}

}  // namespace jdmix
