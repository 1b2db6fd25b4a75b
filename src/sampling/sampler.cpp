#include "jdmix/sampler.hpp"

#include <mutex>
#include <utility>

#include "sampling/driver.hpp"
#include "sampling/planning.hpp"
#include "support/fail.hpp"
#include "support/machine.hpp"

namespace jdmix {

struct Sampler::State : PreparedJob {};

std::vector<Edge> Batch::edges_of(u64 index) const {
  if (index >= samples.count || index_bytes == 0) fail("this batch holds no edges of a sample {}", index);
  std::vector<Edge> copy(edge_count);
  with_index_type(index_bytes == 4, [&]<class Index>(Index) {
    const Index* ends = reinterpret_cast<const Index*>(edges.data()) + 2 * edge_count * index;
    for (u64 edge = 0; edge < edge_count; ++edge) copy[edge] = {ends[2 * edge], ends[2 * edge + 1]};
  });
  return copy;
}

Sampler::Sampler(const Input& input, const Options& options, const Observer& observer,
                 const std::optional<RunLength>& known) {
  const Monitor monitor(observer);
  state_ = std::make_shared<State>(State{prepare(input, options, monitor, {.known = known})});
  monitor.note(describe(*state_));
}

Sampler::Sampler(std::shared_ptr<const State> state) : state_(std::move(state)) {}

Sampler SamplerFactory::of(PreparedJob prepared) {
  return Sampler(std::make_shared<Sampler::State>(Sampler::State{std::move(prepared)}));
}

const Plan& Sampler::plan() const { return state_->plan; }

u32 Sampler::index_bytes(const Request& request) const {
  return request.wide_indices || state_->vertex_count > 65'536 ? 4 : 2;
}

std::vector<std::string> Sampler::statistic_columns() const {
  std::vector<std::string> names;
  if (const auto& statistics = state_->job.statistics) {
    for (const auto& entry : statistics->columns()) names.push_back(entry.column.name);
  }
  return names;
}

u64 Sampler::replica_bytes() const { return state_->job.replica_bytes(); }

RunSummary Sampler::run(const std::vector<SampleRange>& ranges, const Request& request,
                        const std::function<void(const Batch&)>& receive, const Observer& observer) const {
  const Job& job = state_->job;
  double samples = 0;
  for (const SampleRange& range : ranges) {
    check_samples(range);
    samples += static_cast<double>(range.count);
  }
  Monitor monitor(observer);
  const Devices devices = open_devices(job, state_->execution, {samples, job.work()}, monitor);
  RunSummary summary{describe(devices), {}};
  const Order order{ranges, request.edges ? index_bytes(request) : 0, state_->execution.batch, request.in_order};
  std::mutex mutex;
  const auto count_and_receive = [&](Batch batch) {
    batch.device = summary.device;
    receive(batch);
    const std::scoped_lock lock(mutex);
    for (const Counters& counters : batch.counters) summary.counters += counters;
  };
  drive(job, devices, order, count_and_receive, monitor);
  return summary;
}

std::vector<std::vector<Edge>> Sampler::sample(SampleRange range, const Observer& observer) const {
  const u64 sample_bytes = sizeof(Edge) * (u64{state_->job.stubs().edge_count()} + 4);
  require_memory(std::min(range.count, ~u64{0} / sample_bytes) * sample_bytes, "holding the samples");
  std::vector<std::vector<Edge>> samples;
  const auto keep = [&](const Batch& batch) {
    for (u64 index = 0; index < batch.samples.count; ++index) samples.push_back(batch.edges_of(index));
  };
  run({range}, {}, keep, observer);
  return samples;
}

GpuSamples Sampler::sample_on_gpu(SampleRange range, const Observer& observer) const {
  check_samples(range);
  Execution execution = state_->execution;
  if (execution.device == "cpu") fail("samples cannot stay on a GPU when the device is cpu");
  if (execution.device == "auto") execution.device = "cuda";
  check_execution(execution);
  Monitor monitor(observer);
  const Job& job = state_->job;
  const Devices devices = open_devices(job, execution, {}, monitor);
  return {drive_in_place(job, *devices.front(), range, monitor), job.stubs().edge_count(),
          devices.front()->gpu().value_or(0)};
}

}  // namespace jdmix
