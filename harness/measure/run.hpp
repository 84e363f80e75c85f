#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "harness/measure/timeline.hpp"
#include "harness/memory/feed.hpp"

namespace opsweep {

/// What a Workload works with while the clock runs.
class Run {
 public:
  struct PlacedInput {
    std::vector<PlacedColumn> columns;
    std::unique_ptr<Feed> feed;  ///< Null for a CPU variant.
  };

  Run(const Stream* stream, Timeline& timeline, std::map<std::string, PlacedInput> inputs)
      : stream_(stream), timeline_(timeline), inputs_(std::move(inputs)) {}

  /// Where a GPU variant queues its work.
  [[nodiscard]] const Stream& stream() const { return *stream_; }

  /// Work queued from here on counts as the phase `name`, a string literal.
  void phase(std::string_view name) { timeline_.begin_phase(name); }

  void for_each_chunk(const std::string& role, const std::function<void(const Chunk&)>& consume) {
    inputs_.at(role).feed->for_each_chunk(*stream_, consume);
  }

  /// Needs `Workspace::whole_input`. The chunk stays valid for the rest of the run.
  Chunk whole_input(const std::string& role) {
    Chunk whole;
    for_each_chunk(role, [&](const Chunk& chunk) {
      if (chunk.first_row != 0) throw std::logic_error("the input was not asked for whole: " + role);
      whole = chunk;
    });
    return whole;
  }

  /// For a CPU variant.
  template <class T>
  [[nodiscard]] std::span<const T> host_column(const std::string& role, std::size_t index) const {
    const Allocation& memory = *inputs_.at(role).columns.at(index).memory;
    return {reinterpret_cast<const T*>(memory.data()), memory.bytes() / sizeof(T)};
  }

 private:
  const Stream* stream_;
  Timeline& timeline_;
  std::map<std::string, PlacedInput> inputs_;
};

}  // namespace opsweep
