#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "harness/memory/feed.hpp"
#include "harness/results/outcome.hpp"
#include "harness/timing/timeline.hpp"
#include "ptx/tile.hpp"

namespace opsweep {

/// What a Workload works with while the clock runs.
class Run {
 public:
  struct PlacedInput {
    FeedShape shape;
    std::vector<const Allocation*> columns;
    std::unique_ptr<Feed> feed;  ///< Null for a CPU variant.
    /// By their indexes: the plain values of the packed columns, if CPU threads read them.
    std::map<std::size_t, Allocation> unpacked{};
  };

  Run(const Stream* stream, Timeline& timeline, const std::map<std::string, PlacedInput>& inputs)
      : stream_(stream), timeline_(timeline), inputs_(inputs) {}

  /// Where a GPU variant queues its work.
  [[nodiscard]] const Stream& stream() const { return *stream_; }

  /// Work queued from here on counts as the phase `name`, which must outlive the run.
  void phase(std::string_view name) { timeline_.begin_phase(name); }

  /// Whether kernels must wait while the input is moved or unpacked.
  [[nodiscard]] bool waits_for(const std::string& role) const {
    const FeedShape& shape = inputs_.at(role).shape;
    return shape.is_moved() || shape.is_decoded();
  }

  void for_each_chunk(const std::string& role, const Feed::Consume& consume) {
    inputs_.at(role).feed->for_each_chunk(*stream_, consume);
  }

  /// Within `for_each_chunk`: this chunk is the last that is wanted.
  void stop_input(const std::string& role) { inputs_.at(role).feed->stop(); }

  /// Needs `Workspace::whole_input`. The chunk stays valid for the rest of the run, and lies in the same
  /// place in every run.
  Chunk whole_input(const std::string& role);

  /// Brings ranges of a spill from `Workspace::allocate_fetchable_spill`, packed into as few chunks as hold
  /// them. Whatever writes the spill must have finished.
  void fetch(const std::string& spill, std::span<const RowRange> ranges, const Feed::Consume& consume);

  /// Work on `rows` items that CPU threads do in morsels. `take` must not throw.
  struct CpuStep {
    u64 rows;
    std::function<void(RowRange)> take;
  };

  /// Has the GPU and `threads` CPU threads draw morsels of an input from one queue. One of the threads
  /// drives the GPU. The others first go through `preparations`, one after another, and give up if the GPU is
  /// set to finish the input before they are ready. Needs `Workspace::host_input`.
  void share_input(const std::string& role, int threads, const Feed::Consume& on_gpu,
                   const std::function<void(RowRange)>& on_cpu,
                   const std::vector<CpuStep>& preparations = {});

  [[nodiscard]] std::size_t column_count(const std::string& role) const {
    return inputs_.at(role).columns.size();
  }

  /// For a CPU variant, or after `Workspace::host_input`.
  template <class T>
  [[nodiscard]] std::span<const T> host_column(const std::string& role, std::size_t index) const {
    const PlacedInput& input = inputs_.at(role);
    const Allocation& memory =
        input.unpacked.contains(index) ? input.unpacked.at(index) : *input.columns.at(index);
    return {reinterpret_cast<const T*>(memory.data()), memory.bytes() / sizeof(T)};
  }

  /// What the last run observed, for the `detail.NAME` columns.
  Details details;

 private:
  const Stream* stream_;
  Timeline& timeline_;
  const std::map<std::string, PlacedInput>& inputs_;
  std::vector<Event> morsels_done_;
};

}  // namespace opsweep
