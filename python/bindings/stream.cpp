#include "stream.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "support/monitor.hpp"

namespace jdmix::python {

void store_edges(const Batch& batch, SampleRange samples, Count first, const EdgesOut& edges) {
  if (batch.edges.empty()) return;
  if (samples.end() - first > edges.shape(0) || batch.edge_count != edges.shape(1))
    throw nb::value_error("the array has another shape");
  const Count ends = 2 * batch.edge_count;
  std::int32_t* target = edges.data() + (samples.first - first) * ends;
  const std::byte* source = batch.edges.data() + (samples.first - batch.samples.first) * ends * batch.index_bytes;
  if (batch.index_bytes == 4) {
    std::memcpy(target, source, samples.count * ends * sizeof(std::int32_t));
  } else {
    std::copy_n(reinterpret_cast<const std::uint16_t*>(source), samples.count * ends, target);
  }
}

Destination::Destination(Count first, const EdgesOut& edge_rows, const ValuesOut& value_rows)
    : samples{first, value_rows.shape(0)}, edges(edge_rows), values(value_rows) {}

Count Destination::store(const Batch& batch) const {
  const Count columns = values.shape(1);
  if (batch.statistics.size() != batch.samples.count * columns)
    throw nb::value_error("the array has another shape");
  const Count begin = std::max(batch.samples.first, samples.first);
  const Count end = std::min(batch.samples.end(), samples.end());
  store_edges(batch, {begin, end - begin}, samples.first, edges);
  std::ranges::copy(batch.statistics.subspan((begin - batch.samples.first) * columns, (end - begin) * columns),
                    values.data() + (begin - samples.first) * columns);
  return end;
}

Stream::Stream(const Sampler& sampler, Count first, Count count)
    : next_(first), thread_([this, sampler, first, count](const std::stop_token& stop) {
        const auto note = [&](const Note& text) {
          const std::scoped_lock lock(mutex_);
          notes_.push_back(text);
        };
        try {
          sampler.run({{first, count}}, {}, [&](const Batch& batch) { receive(batch, stop); }, {{}, note, stop});
        } catch (...) {
          const std::scoped_lock lock(mutex_);
          failure_ = std::current_exception();
          changed_.notify_all();
        }
      }) {}

void Stream::receive(const Batch& batch, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  device_ = batch.device;
  while (next_ < batch.samples.end()) {
    if (!changed_.wait(lock, stop, [&] { return destination_ != nullptr; })) throw Cancelled();
    next_ = destination_->store(batch);
    if (next_ < destination_->samples.end()) continue;
    destination_ = nullptr;
    changed_.notify_all();
  }
}

std::string Stream::fill(Count first, const EdgesOut& edges, const ValuesOut& values, const Observer& observer) {
  const Destination destination(first, edges, values);
  std::unique_lock lock(mutex_);
  if (first != next_) throw nb::value_error("a stream gives its samples in order");
  for (;;) {
    if (next_ < destination.samples.end()) destination_ = &destination;
    changed_.notify_all();
    changed_.wait_for(lock, kReportInterval, [&] { return destination_ == nullptr || failure_; });
    // The observer may throw, and the arrays then go, so nothing is stored while it is called.
    destination_ = nullptr;
    const Count done = next_ - first;
    if (failure_ && done < destination.samples.count) std::rethrow_exception(failure_);
    const std::vector<Note> notes = std::exchange(notes_, {});
    lock.unlock();
    for (const Note& note : notes) observer.note(note);
    observer.progress({"sampling", done, destination.samples.count});
    lock.lock();
    if (done == destination.samples.count) return device_;
  }
}

}  // namespace jdmix::python
