#pragma once

#include <vector>

#include "harness/cuda/error.hpp"
#include "harness/cuda/stream.hpp"
#include "ptx/launchable.hpp"

namespace opsweep {

/// For a decision in the middle of a run: waits once, for the queued work and the copy together.
template <class T>
std::vector<T> read_back(const Stream& stream, LaunchableSpan<T> source) {
  std::vector<T> items(source.size());
  check(cudaMemcpyAsync(items.data(), source.data().address(), source.size_bytes(), cudaMemcpyDeviceToHost,
                        stream.get()),
        "read counters back");
  stream.synchronize();
  return items;
}

}  // namespace opsweep
