#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "common.hpp"

namespace jdmix::python {

/// Arrays of Python's with a row for each of some samples. `edges` may have no rows.
struct Destination {
  Destination(Count first, const EdgesOut& edge_rows, const ValuesOut& value_rows);

  /// Copies those samples of the batch that have a row here, and returns the number after the last of them.
  Count store(const Batch& batch) const;  // NOLINT(modernize-use-nodiscard)

  SampleRange samples;
  const EdgesOut& edges;
  const ValuesOut& values;
};

/// Copies the edges of `samples`, which the batch has, to their rows in an array that starts at the sample
/// `first`.
void store_edges(const Batch& batch, SampleRange samples, Count first, const EdgesOut& edges);

/// One run of a sampler that Python takes a part at a time. The device stays open between the parts, and works a
/// little ahead. The run has a thread of its own, which never calls Python.
class Stream {
 public:
  Stream(const Sampler& sampler, Count first, Count count);

  /// Fills the arrays with the next samples, which start at `first`, and returns the device.
  std::string fill(Count first, const EdgesOut& edges, const ValuesOut& values, const Observer& observer);

 private:
  void receive(const Batch& batch, const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  const Destination* destination_ = nullptr;  ///< Set while `fill` waits.
  Count next_;
  std::vector<Note> notes_;
  std::string device_;
  std::exception_ptr failure_;
  std::jthread thread_;  ///< Last, so that it stops before what it uses is destroyed.
};

}  // namespace jdmix::python
