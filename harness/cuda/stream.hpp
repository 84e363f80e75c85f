#pragma once

#include <cuda_runtime_api.h>

#include <memory>

namespace opsweep {

class Stream;

class Event {
 public:
  enum class Use : bool { ordering, timing };
  explicit Event(Use use);

  void record(const Stream& stream) const;
  /// Returns at once if it was never recorded.
  void synchronize() const;
  /// Both must have completed.
  [[nodiscard]] double ms_since(const Event& earlier) const;
  [[nodiscard]] cudaEvent_t get() const { return event_.get(); }

 private:
  std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)> event_{nullptr, cudaEventDestroy};
};

/// A stream that does not synchronise with the default one.
class Stream {
 public:
  Stream();

  void wait_for(const Event& event) const;
  void synchronize() const;
  [[nodiscard]] cudaStream_t get() const { return stream_.get(); }

 private:
  std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)> stream_{nullptr, cudaStreamDestroy};
};

}  // namespace opsweep
