// What the code of any variant needs.
#pragma once

#include <memory>
#include <string>

#include "harness/measure/operator.hpp"
#include "harness/measure/run.hpp"
#include "harness/measure/workspace.hpp"
#include "operators/common/observe.hpp"
#include "operators/common/pairs.hpp"

namespace opsweep {

/// Calls `make` with a zero of the signed type of 4 or 8 bytes.
template <class Make>
std::unique_ptr<Workload> with_width(int bytes, Make make) {
  if (bytes == 4) return make(i32{});
  return make(i64{});
}

/// A Variant's factory for `Made<T>(job)`, where T is as wide as the first column of the first input.
template <template <class> class Made>
std::unique_ptr<Workload> make_for_width(const Job& job) {
  return with_width(job.inputs.front().columns.front().value_bytes(),
                    [&]<class T>(T) { return std::make_unique<Made<T>>(job); });
}

/// A Variant's factory for a workload that needs only the case and the workspace.
template <class Made>
std::unique_ptr<Workload> make_workload(const Job& job) {
  return std::make_unique<Made>(job.settings, job.workspace);
}

/// Tables are plain structs that CPU threads use too, so they hold plain addresses.
template <class T>
T* address_of(LaunchableSpan<T> memory) {
  return static_cast<T*>(memory.data().address());
}

template <class T>
T* address_of(std::span<T> memory) {
  return memory.data();
}

/// The name that OPSWEEP_ENTRIES gives the entry for T.
template <class T>
std::string entry_for(const std::string& name) {
  return name + "_" + std::to_string(sizeof(T));
}

/// The same for rows of a key and a payload. The payload's width is named only if it is another.
template <class T, class P>
std::string entry_for(const std::string& name) {
  if constexpr (std::is_same_v<T, P>) return entry_for<T>(name);
  return entry_for<T>(name) + "_" + std::to_string(kPayloadBytes<P>);
}

}  // namespace opsweep
