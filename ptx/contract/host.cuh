// For a module whose work is queued by host code of its own, such as calls of a library. nvcc compiles it.
#pragma once

#include <exception>
#include <new>

#include "ptx/contract/host_calls.hpp"
#include "ptx/contract/kernels.cuh"

namespace opsweep::v2 {

/// A call of the harness has failed, and the harness knows why. It is a bad_alloc for the sake of libraries
/// that answer a lack of memory by asking for less.
struct CallFailed : std::bad_alloc {};

/// It gives memory that the budget counts, and that `placement.NAME` places. Thrust and most other libraries
/// take it as it is. Memory is kept from run to run, so allocating is not timed. What is not released comes
/// back when the run ends.
template <class T>
class Allocator {
 public:
  using value_type = T;

  Allocator(const HostCalls* calls, const char* name) : calls_(calls), name_(name) {}
  template <class Other>
  Allocator(const Allocator<Other>& other) : calls_(other.calls_), name_(other.name_) {}

  /// Both ignore a further argument, which some libraries use to name a stream.
  template <class... Stream>
  T* allocate(std::size_t count, Stream... /*stream*/) const {
    void* memory = calls_->allocate(calls_->harness, name_, count * sizeof(T));
    if (memory == nullptr) throw CallFailed();
    return static_cast<T*>(memory);
  }
  template <class... Stream>
  void deallocate(T* memory, std::size_t /*count*/, Stream... /*stream*/) const {
    calls_->release(calls_->harness, memory);
  }

  bool operator==(const Allocator&) const = default;

 private:
  template <class>
  friend class Allocator;
  const HostCalls* calls_;
  const char* name_;
};

class Host {
 public:
  explicit Host(const HostCalls* calls) : calls_(calls) {}

  /// The inputs arrive in the order of this stream, and memory is reused in that order too.
  [[nodiscard]] cudaStream_t stream() const { return static_cast<cudaStream_t>(calls_->stream); }

  /// `name` must outlive the allocator.
  template <class T = char>
  [[nodiscard]] Allocator<T> allocator(const char* name = "scratch") const {
    return {calls_, name};
  }

  /// A count in GPU memory, which starts at zero and becomes the column `counter.NAME`.
  [[nodiscard]] u64* counter(const char* name) const {
    u64* count = calls_->counter(calls_->harness, name);
    if (count == nullptr) throw CallFailed();
    return count;
  }

  /// The work that is queued from here on counts as this phase.
  void phase(const char* name) const {
    if (!calls_->phase(calls_->harness, name)) throw CallFailed();
  }

  /// Calls `visit(chunk)` for each chunk of one of the job's own inputs, in the order of the rows.
  template <u32 kMaxColumns, class Visit>
  void for_each_chunk(const Input<kMaxColumns>& input, Visit visit) const {
    std::exception_ptr thrown;
    auto attempt = [&] {
      try {
        visit(input);
      } catch (...) {
        thrown = std::current_exception();
      }
      return !thrown;
    };
    const auto call = [](void* visitor) { return (*static_cast<decltype(attempt)*>(visitor))(); };
    if (calls_->for_each_chunk(calls_->harness, input.number, call, &attempt)) return;
    if (thrown) std::rethrow_exception(thrown);
    throw CallFailed();
  }

 private:
  const HostCalls* calls_;
};

template <class Job>
Job job_of(void (*entry)(const Job&, const Host&));

template <class Job>
void enter(void (*entry)(const Job&, const Host&), const void* job, const HostCalls* calls) {
  try {
    entry(*static_cast<const Job*>(job), Host(calls));
    // This library has a CUDA runtime of its own, so the harness would not hear of a launch that was refused.
    if (const cudaError_t error = cudaGetLastError(); error != cudaSuccess)
      calls->fail(calls->harness, cudaGetErrorString(error));
  } catch (const CallFailed&) {
    calls->fail(calls->harness, nullptr);
  } catch (const std::exception& error) {
    calls->fail(calls->harness, error.what());
  } catch (...) {
    calls->fail(calls->harness, "an exception of an unknown type");
  }
}

}  // namespace opsweep::v2

/// Makes `void function(const JOB&, const Host&)` the module's entry point. The marker's size tells JOB.
#define OPSWEEP_HOST_ENTRY(function)                                                         \
  extern "C" void opsweep_host_entry(const void* job, const opsweep::v2::HostCalls* calls) { \
    opsweep::v2::enter(function, job, calls);                                                \
  }                                                                                          \
  __device__ char opsweep_host_code[sizeof(opsweep::v2::job_of(function))]
