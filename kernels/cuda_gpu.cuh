// The only code that calls CUDA: memory, streams, and three shapes of launch.
#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <thrust/device_free.h>
#include <thrust/device_malloc.h>

#include <algorithm>
#include <memory>
#include <string>

#include "jdmix/error.hpp"
#include "moves/bits.hpp"
#include "support/machine.hpp"

namespace jdmix {

inline void check(cudaError_t status, const char* action) {
  if (status != cudaSuccess)
    throw MachineError(std::string("CUDA failed to ") + action + ": " + cudaGetErrorString(status));
}

/// A thread block, as its kernel sees it. Each call is a phase that all threads finish before the next begins.
template <bool kIsWarp>
struct CudaTeam {
  using Access = InTeam;
  static constexpr u32 kLoadsInFlight = 8;

  template <class T>
  struct PerThread {
    T value;
    __device__ T& operator[](u32 /*id*/) { return value; }
  };

  [[nodiscard]] static __device__ u32 size() { return kIsWarp ? 32 : blockDim.x; }

  template <class Phase>
  __device__ __forceinline__ void each(const Phase& phase) const {
    phase(threadIdx.x);
    kIsWarp ? __syncwarp() : __syncthreads();
  }

  // The rest is for a team of one warp.

  template <class Test>
  [[nodiscard]] __device__ __forceinline__ u32 ballot(const Test& test) const {
    const u32 votes = __ballot_sync(~0U, test(threadIdx.x));
    __syncwarp();
    return votes;
  }

  /// Adds every lane's term to `*total`.
  template <class Term>
  __device__ __forceinline__ void add_up(u64* total, const Term& term) const {
    const auto warp = cooperative_groups::tiled_partition<32>(cooperative_groups::this_thread_block());
    const u32 sum = cooperative_groups::reduce(warp, term(threadIdx.x), cooperative_groups::plus<u32>());
    each([&](u32 id) {
      if (id == 0) *total += sum;
    });
  }
};

inline constexpr u32 kBlockThreads = 128;
inline constexpr u32 kUnaskedSharedWords = (48U << 10) / sizeof(u32);

template <class Kernel>
__global__ void __launch_bounds__(kBlockThreads) run_threads(u64 count, const __grid_constant__ Kernel kernel) {
  const u64 index = u64{blockIdx.x} * kBlockThreads + threadIdx.x;
  if (index < count) kernel(index);
}

template <class Kernel>
__global__ void __launch_bounds__(kBlockThreads)
    run_cells(u32 rows, u32 columns, const __grid_constant__ Kernel kernel) {
  const u32 row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row >= rows) return;
  for (u32 column = blockIdx.y * blockDim.x + threadIdx.x; column < columns; column += gridDim.y * blockDim.x) {
    kernel(row, column);
  }
}

/// A kernel that wants `kTeams` teams on a multiprocessor gets no more registers than leave room for them.
template <class Kernel>
constexpr u32 threads_to_fit() {
  if constexpr (requires { Kernel::kTeams; }) return Kernel::kTeams * Kernel::kMostThreads;
  return Kernel::kMostThreads;
}

template <class Kernel>
__global__ void __launch_bounds__(threads_to_fit<Kernel>()) run_teams(const __grid_constant__ Kernel kernel) {
  extern __shared__ __align__(64) u32 shared[];
  kernel(CudaTeam<Kernel::kMostThreads == 32>{}, blockIdx.x, shared);
}

class CudaGpu {
 public:
  explicit CudaGpu(int ordinal) : ordinal_(ordinal) {
    check(cudaGetDeviceProperties(&properties_, ordinal), "describe the GPU");
  }

  [[nodiscard]] std::string description() const {
    return "cuda:" + std::to_string(ordinal_) + ", " + properties_.name;
  }
  [[nodiscard]] int ordinal() const { return ordinal_; }
  [[nodiscard]] u64 resident_warps() const {
    return static_cast<u64>(properties_.multiProcessorCount) * properties_.maxBlocksPerMultiProcessor;
  }

  /// The most shared memory that a block can have.
  [[nodiscard]] u32 shared_words() const {
    return static_cast<u32>(properties_.sharedMemPerBlockOptin / sizeof(u32));
  }

  [[nodiscard]] u64 free_bytes() const {
    usize free = 0;
    usize total = 0;
    select(ordinal_);
    check(cudaMemGetInfo(&free, &total), "measure its free memory");
    return free;
  }

  [[nodiscard]] std::shared_ptr<void> pinned_memory(usize bytes) const {
    void* memory = nullptr;
    select(ordinal_);
    check(cudaMallocHost(&memory, std::max<usize>(bytes, 1)), "pin host memory");
    return {memory, cudaFreeHost};
  }

  /// Work on a stream runs in order. Copies return when they are done; launches return at once.
  class Stream {
   public:
    explicit Stream(const CudaGpu& gpu)
        : ordinal_(gpu.ordinal_), shared_bytes_(static_cast<int>(gpu.properties_.sharedMemPerBlockOptin)) {
      cudaStream_t stream = nullptr;
      select(ordinal_);
      check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
      stream_.reset(stream, cudaStreamDestroy);
      cudaEvent_t event = nullptr;
      check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "create an event");
      event_.reset(event, cudaEventDestroy);
    }

    [[nodiscard]] std::shared_ptr<void> allocate(usize bytes) const {
      select(ordinal_);
      try {
        return {thrust::device_malloc(std::max<usize>(bytes, 1)).get(), cudaFree};
      } catch (const std::bad_alloc&) {
        throw MachineError("the GPU has no room for another " + format_bytes(static_cast<double>(bytes)));
      }
    }

    void upload(void* target, const void* source, usize bytes) const {
      copy(target, source, bytes, cudaMemcpyHostToDevice);
    }
    void download(void* target, const void* source, usize bytes) const {
      copy(target, source, bytes, cudaMemcpyDeviceToHost);
    }
    void zero(void* target, usize bytes) const {
      check(cudaMemsetAsync(target, 0, bytes, current()), "clear memory");
    }
    void wait() const { check(cudaStreamSynchronize(current()), "finish its work"); }

    /// Holds later work back until another stream has done what it has been given so far.
    void follow(const Stream& other) const {
      check(cudaEventRecord(other.event_.get(), other.current()), "order its work");
      check(cudaStreamWaitEvent(current(), other.event_.get()), "order its work");
    }

    /// Calls `kernel(index)`.
    template <class Kernel>
    void for_each(u64 count, const Kernel& kernel) const {
      if (count == 0) return;
      run_threads<<<static_cast<u32>(ceil_div<u64>(count, kBlockThreads)), kBlockThreads, 0, current()>>>(count,
                                                                                                          kernel);
      check(cudaGetLastError(), "launch a kernel");
    }

    /// Calls `kernel(row, column)`, with neighbouring columns on neighbouring threads.
    template <class Kernel>
    void for_each_cell(u32 rows, u32 columns, const Kernel& kernel) const {
      if (rows == 0 || columns == 0) return;
      constexpr u32 kCellsPerThread = 8;
      constexpr u32 kMostGridRows = 65'535;
      dim3 block(kBlockThreads, 1);
      while (block.x >= 2 * columns) block = dim3(block.x / 2, block.y * 2);
      const dim3 grid(ceil_div(rows, block.y),
                      std::min(ceil_div(columns, block.x * kCellsPerThread), kMostGridRows));
      run_cells<<<grid, block, 0, current()>>>(rows, columns, kernel);
      check(cudaGetLastError(), "launch a kernel");
    }

    /// Calls `kernel(team, index, shared memory)`.
    template <class Kernel>
    void for_each_team(u64 count, u32 threads, const Kernel& kernel, u32 shared_words = 0) const {
      if (count == 0) return;
      cudaStream_t stream = current();
      // Always the same limit, since other threads launch the same kernel.
      if (shared_words > kUnaskedSharedWords) {
        check(cudaFuncSetAttribute(run_teams<Kernel>, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes_),
              "reserve shared memory");
      }
      run_teams<<<static_cast<u32>(count), threads, shared_words * sizeof(u32), stream>>>(kernel);
      check(cudaGetLastError(), "launch a kernel");
    }

   private:
    /// The current device belongs to the host thread, and an executor may change threads between calls.
    [[nodiscard]] cudaStream_t current() const {
      select(ordinal_);
      return stream_.get();
    }

    void copy(void* target, const void* source, usize bytes, cudaMemcpyKind direction) const {
      if (bytes > 0) check(cudaMemcpyAsync(target, source, bytes, direction, current()), "copy memory");
      wait();
    }

    int ordinal_;
    int shared_bytes_;
    std::shared_ptr<CUstream_st> stream_;
    std::shared_ptr<CUevent_st> event_;
  };

 private:
  static void select(int ordinal) { check(cudaSetDevice(ordinal), "open the GPU"); }

  int ordinal_;
  cudaDeviceProp properties_{};
};

}  // namespace jdmix
