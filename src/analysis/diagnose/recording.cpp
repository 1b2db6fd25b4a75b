#include "analysis/diagnose/recording.hpp"

#include <algorithm>
#include <bit>

#include "analysis/measuring.hpp"
#include "jdmix/limits.hpp"
#include "sampling/driver.hpp"
#include "sampling/resident.hpp"
#include "support/fail.hpp"

namespace jdmix {
namespace {

constexpr u32 kUsualReplicas = 2048;

void append_rows(Snapshot& snapshot, std::span<const double> rows) {
  for (usize at = 0; at < rows.size(); ++at) snapshot[at % snapshot.size()].push_back(rows[at]);
}

u32 replicas_per_start(const Job& job, const Devices& devices, u32 wanted, u32 starts) {
  constexpr u32 kFewestPerStart = 6;
  constexpr u64 kEdgesOnCpu = u64{1} << 24;
  constexpr u64 kEdgesOnGpu = u64{1} << 28;
  if (wanted == 0) {
    const u64 fitting = (devices.front()->gpu() ? kEdgesOnGpu : kEdgesOnCpu) / (job.stubs().edge_count() + 1);
    wanted = static_cast<u32>(std::clamp<u64>(std::bit_floor(fitting), 64, kUsualReplicas));
  }
  if (wanted < kFewestPerStart * starts)
    fail("a diagnosis from {} starts needs at least {} replicas", starts, kFewestPerStart * starts);
  return wanted / starts;
}

void load_starts(const NullModel& null, const Job& job, const std::vector<Start>& starts, Resident& resident,
                 Monitor& monitor) {
  const u32 each = resident.size() / static_cast<u32>(starts.size());
  u32 loaded = 0;
  const auto load = [&](std::span<const LocalEdge> local_edges, u32 copies) {
    resident.load(std::exchange(loaded, loaded + copies), copies, job.chain().layout->state_of(local_edges));
  };
  const auto load_each = [&](const Batch& batch) {
    for (u64 index = 0; index < batch.samples.count; ++index) load(null.local_edges(batch.edges_of(index)), 1);
  };
  for (const Start& start : starts) {
    if (const auto& sampler = start.sampler) {
      // These samples must not share their random numbers with any replica.
      Observer observer = monitor.as_stage({"making starts", 0, 0});
      observer.note = nullptr;
      sampler->run({{kMaxSamples - each, each}}, {}, load_each, observer);
    } else {
      load(start.local_edges, each);
    }
  }
}

void record_chain(const Job& job, Resident& resident, Diagnosis& diagnosis,
                  const std::function<void(usize, Snapshot)>& keep, Monitor& monitor) {
  const StatisticsLayout& statistics = *job.statistics;
  std::vector<u64> tallies(usize{diagnosis.replicas} * statistics.tally_count());
  std::vector<Counters> counters(diagnosis.replicas);
  std::vector<double> rows(diagnosis.replicas * statistics.columns().size());
  Steps elapsed = 0;
  for (usize checkpoint = 0; checkpoint < diagnosis.times.size(); ++checkpoint) {
    Monitor inner(monitor.as_stage({"diagnosing", checkpoint, diagnosis.times.size()}));
    constexpr u32 kTicks = 64;  // Every time is a multiple of 1 / 64.
    const auto ticks = static_cast<u64>(diagnosis.times[checkpoint] * kTicks);
    const Steps target = job.chain().steps / kTicks * ticks + job.chain().steps % kTicks * ticks / kTicks;
    resident.advance(target - std::exchange(elapsed, target), inner);
    resident.measure(inner);
    resident.fetch(0, diagnosis.replicas, job, {.counters = counters.data(), .tallies = tallies.data()});
    statistics.evaluate(tallies.data(), diagnosis.replicas, rows.data());
    Snapshot snapshot(statistics.columns().size());
    append_rows(snapshot, rows);
    keep(checkpoint, std::move(snapshot));
    if (checkpoint != diagnosis.first_draw) continue;
    for (const Counters& own : counters) diagnosis.counters += own;
  }
}

/// `factor` has no state to come back to, so each checkpoint is a run of its own, cut short or drawn out.
void record_factor(Job job, const Execution& execution, const std::vector<Start>& starts,
                   const Diagnosis& diagnosis, const std::function<void(usize, Snapshot)>& keep,
                   Monitor& monitor) {
  const u64 each = diagnosis.replicas / starts.size();
  for (usize checkpoint = 0; checkpoint < diagnosis.times.size(); ++checkpoint) {
    Monitor inner(monitor.as_stage({"diagnosing", checkpoint, diagnosis.times.size()}));
    Snapshot snapshot(job.statistics->columns().size());
    for (usize group = 0; group < starts.size(); ++group) {
      if (checkpoint == 0) {
        const std::vector<double> row = measure_graph(job, starts[group].local_edges);
        for (u64 copy = 0; copy < each; ++copy) append_rows(snapshot, row);
        continue;
      }
      job.run = FactorRun{std::make_shared<FactorLayout>(job.stubs().system, starts[group].local_edges,
                                                         diagnosis.plan.tolerance, Tuning{},
                                                         diagnosis.times[checkpoint])};
      const SampleRange samples{(checkpoint * starts.size() + group) * round_up<u64>(each, kPairingGroup), each};
      drive(
          job, open_devices(job, execution, {}, Monitor()), {{samples}, 0, execution.batch},
          [&](const Batch& batch) { append_rows(snapshot, batch.statistics); }, inner);
    }
    keep(checkpoint, std::move(snapshot));
  }
}

}  // namespace

void record(const Input& input, const PreparedJob& prepared, const std::vector<Start>& starts, u32 replicas_wanted,
            Diagnosis& diagnosis, const std::function<void(usize, Snapshot)>& keep, Monitor& monitor) {
  const Job& job = prepared.job;
  const Workload work{static_cast<double>(replicas_wanted > 0 ? replicas_wanted : kUsualReplicas),
                      job.work() * static_cast<double>(diagnosis.times.size()) / 2};
  Devices devices = open_devices(job, prepared.execution, work, monitor);
  const auto groups = static_cast<u32>(starts.size());
  diagnosis.device = describe(devices);
  diagnosis.replicas = replicas_per_start(job, devices, replicas_wanted, groups) * groups;
  if (diagnosis.plan.method != Method::kFactor) {
    const double last_step = static_cast<double>(job.chain().steps) * diagnosis.times.back();
    std::ignore = job.chain().proposals_in(static_cast<Steps>(std::min(3e38, last_step)));
    Resident resident(std::move(devices), diagnosis.replicas);
    load_starts(*null_model_of(input, prepared.plan.space, prepared.plan.model), job, starts, resident, monitor);
    return record_chain(job, resident, diagnosis, keep, monitor);
  }
  Execution execution = prepared.execution;
  if (execution.device == "auto") execution.device = devices.front()->gpu() ? "cuda" : "cpu";
  record_factor(job, execution, starts, diagnosis, keep, monitor);
}

}  // namespace jdmix
