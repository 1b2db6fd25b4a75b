#include "sampling/driver.hpp"

#include <algorithm>
#include <array>
#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>
#include <numeric>
#include <optional>
#include <thread>

namespace jdmix {
namespace {

/// Consecutive samples, and how many samples of the order come before them.
struct Task {
  SampleRange samples;
  u64 position = 0;
};

struct Buffer {
  std::shared_ptr<void> edges;
  std::vector<Counters> counters;
  std::vector<u64> tallies;
  std::vector<double> statistics;
  Batch batch;
  bool is_full = false;
};

/// What the workers and the receiver share.
class Conveyor {
 public:
  explicit Conveyor(std::vector<SampleRange> ranges) : ranges_(std::move(ranges)) {}

  std::optional<Task> take(u32 slots) {
    const std::scoped_lock lock(mutex_);
    while (next_range_ < ranges_.size() && ranges_[next_range_].count == 0) ++next_range_;
    if (next_range_ == ranges_.size()) return std::nullopt;
    SampleRange& rest = ranges_[next_range_];
    // A short first task lets all later ones start on a whole group of lanes.
    const u64 count = std::min<u64>(rest.count, slots - rest.first % std::gcd(slots, kPairingGroup));
    const Task task{{rest.first, count}, taken_};
    rest = {rest.first + count, rest.count - count};
    taken_ += count;
    return task;
  }

  void wait_until_empty(const Buffer& buffer, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    if (!emptied_.wait(lock, stop, [&] { return !buffer.is_full; })) throw Cancelled();
  }

  void publish(u64 position, Buffer& buffer) {
    const std::scoped_lock lock(mutex_);
    buffer.is_full = true;
    ready_[position] = &buffer;
    filled_.notify_one();
  }

  void abort(std::exception_ptr failure) {
    const std::scoped_lock lock(mutex_);
    if (!failure_) failure_ = std::move(failure);
    filled_.notify_one();
  }

  /// Null if it is not ready in time for the next progress report.
  Buffer* claim(u64 position) {
    std::unique_lock lock(mutex_);
    filled_.wait_for(lock, kReportInterval, [&] { return failure_ || ready_.contains(position); });
    if (auto node = ready_.extract(position)) return node.mapped();
    if (failure_) std::rethrow_exception(failure_);
    return nullptr;
  }

  void release(Buffer& buffer) {
    const std::scoped_lock lock(mutex_);
    buffer.is_full = false;
    emptied_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable filled_;
  std::condition_variable_any emptied_;
  std::vector<SampleRange> ranges_;
  usize next_range_ = 0;
  u64 taken_ = 0;
  std::map<u64, Buffer*> ready_;
  std::exception_ptr failure_;
};

class Worker {
 public:
  Worker(const Job& job, const Device& device, Device::Sizes sizes, const Order& order)
      : job_(job), device_(device), sizes_(sizes), order_(order) {}

  /// `receive` may be empty.
  void run(Conveyor& conveyor, const std::function<void(const Batch&)>& receive, const std::stop_token& stop) {
    const auto executor = device_.executor(sizes_.slots);
    for (u64 turn = 0; const auto task = conveyor.take(sizes_.slots);) {
      throw_if_stopped(stop);
      const auto count = static_cast<u32>(task->samples.count);
      executor->make(task->samples.first, count, stop);
      if (job_.statistics) executor->measure(count);
      if (order_.index_bytes > 0) executor->stage_edges(count, order_.index_bytes == 4);
      for (u32 slot = 0; slot < count; slot += sizes_.piece) {
        Buffer& buffer = buffers_[turn++ % buffers_.size()];
        conveyor.wait_until_empty(buffer, stop);
        fill(buffer, *executor, slot, {task->samples.first + slot, std::min(sizes_.piece, count - slot)});
        if (receive) receive(buffer.batch);
        conveyor.publish(task->position + slot, buffer);
      }
    }
  }

 private:
  void fill(Buffer& buffer, Executor& executor, u32 slot, SampleRange samples) const {
    const u64 sample_bytes = u64{job_.stubs().stub_count()} * order_.index_bytes;
    if (!buffer.edges && sample_bytes > 0) buffer.edges = device_.host_memory(sizes_.piece * sample_bytes);
    buffer.counters.resize(job_.counts_proposals() ? samples.count : 0);
    const StatisticsLayout* statistics = job_.statistics.get();
    if (statistics != nullptr) buffer.tallies.resize(samples.count * statistics->tally_count());
    executor.fetch(
        slot, static_cast<u32>(samples.count),
        {buffer.edges.get(), order_.index_bytes == 4, buffer.counters.data(), false, buffer.tallies.data(), true});
    if (statistics != nullptr) {
      buffer.statistics.resize(samples.count * statistics->columns().size());
      statistics->evaluate(buffer.tallies.data(), samples.count, buffer.statistics.data());
    }
    const std::span edges(static_cast<const std::byte*>(buffer.edges.get()), samples.count * sample_bytes);
    buffer.batch = {samples, job_.stubs().edge_count(), order_.index_bytes,
                    edges,   buffer.statistics,         buffer.counters};
  }

  const Job& job_;
  const Device& device_;
  Device::Sizes sizes_;
  const Order& order_;
  std::array<Buffer, 2> buffers_;
};

}  // namespace

void drive(const Job& job, const Devices& devices, const Order& order,
           const std::function<void(const Batch&)>& receive, Monitor& monitor) {
  u64 total = 0;
  for (const SampleRange& range : order.ranges) total += range.count;
  if (total == 0) return;

  u64 output_bytes = u64{job.stubs().stub_count()} * order.index_bytes + sizeof(Counters);
  if (job.statistics)
    output_bytes += sizeof(u64) * (job.statistics->tally_count() + job.statistics->columns().size());
  std::vector<Worker> workers;
  for (const auto& device : devices) {
    Device::Sizes sizes = device->sizes(ceil_div<u64>(total, devices.size()), output_bytes);
    if (order.batch > 0) {
      sizes.slots = static_cast<u32>(std::min<u64>(order.batch, total));
      sizes.piece = std::min(sizes.piece, sizes.slots);
    }
    for (u32 index = 0; index < sizes.workers; ++index) workers.emplace_back(job, *device, sizes, order);
  }

  // A single worker does better to leave the receiving to this thread.
  const bool workers_receive = !order.in_order && workers.size() > 1;
  Conveyor conveyor(order.ranges);
  std::vector<std::jthread> threads;  // Declared last, so that they stop before what they use is destroyed.
  threads.reserve(workers.size());
  for (Worker& worker : workers) {
    threads.emplace_back([&](const std::stop_token& stop) {
      try {
        worker.run(conveyor, workers_receive ? receive : nullptr, stop);
      } catch (...) {
        conveyor.abort(std::current_exception());
      }
    });
  }
  for (u64 delivered = 0; delivered < total;) {
    if (Buffer* buffer = conveyor.claim(delivered)) {
      if (!workers_receive) receive(buffer->batch);
      delivered += buffer->batch.samples.count;
      conveyor.release(*buffer);
    }
    monitor.report({"sampling", delivered, total});
  }
}

std::shared_ptr<void> drive_in_place(const Job& job, const Device& device, SampleRange range, Monitor& monitor) {
  const u64 edges = job.stubs().edge_count();
  std::shared_ptr<void> memory = device.own_memory(
      static_cast<usize>(std::min<Steps>(Steps{range.count} * edges * sizeof(Edge), ~usize{0} / 2)));
  if (range.count == 0) return memory;
  const Device::Sizes sizes = device.sizes(range.count, 1);
  Conveyor conveyor({range});
  parallel_for(sizes.workers, sizes.workers, monitor, "sampling",
               [&](u64 /*worker*/, const std::stop_token& stop) {
                 const auto executor = device.executor(sizes.slots);
                 while (const auto task = conveyor.take(sizes.slots)) {
                   throw_if_stopped(stop);
                   const auto count = static_cast<u32>(task->samples.count);
                   executor->make(task->samples.first, count, stop);
                   executor->fetch(0, count,
                                   {.edges = static_cast<Edge*>(memory.get()) + task->position * edges,
                                    .wide_edges = true,
                                    .edges_on_device = true});
                 }
               });
  return memory;
}

}  // namespace jdmix
