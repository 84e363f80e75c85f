#pragma once

#include <map>
#include <vector>

#include "harness/measure/operator.hpp"
#include "harness/measure/resources.hpp"
#include "harness/memory/allocation.hpp"
#include "harness/timing/gpu.hpp"

namespace opsweep {

/// Columns placed in memory, kept for as long as the cases in a row share them.
class ColumnStore {
 public:
  enum class Keep : bool {
    only_as_placed,
    /// Also copies in other kinds of memory, as the next case may only change the placement. Unified
    /// copies go all the same: they would count against the GPU's memory.
    other_placements_too,
  };

  /// Frees what the case does not need, and returns the bytes of what it needs and is here already.
  MemoryNeeds keep_for(const Case& c, const Inputs& inputs, const Resources& resources, Keep keep);

  /// Fills new memory with the column unless that is already done. `gpu` may be null for host memory.
  const Allocation& place(const Column& column, const MemorySpec& spec, Gpu* gpu);

  /// The memory that all the columns here take.
  [[nodiscard]] MemoryNeeds bytes() const;
  void clear() { columns_.clear(); }

 private:
  using Key = std::pair<Column::Identity, MemorySpec>;
  std::map<Key, Allocation> columns_;
};

}  // namespace opsweep
